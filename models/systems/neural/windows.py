"""Cuts sentences that are too long for a network into overlapping windows, and groups windows into batches."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

START, END, KEEP_FROM, KEEP_TO = range(4)
_MARGIN = 5  # a fifth of a window is only context, at each side where the sentence goes on
_POOL = 50  # batches whose windows are sorted by size together, so that little of a batch is padding


class Windows:
    """`rows` has each one's tokens, and those that it answers for. Exactly one window answers for each token."""

    def __init__(self, bounds: np.ndarray, sizes: np.ndarray, longest: int) -> None:
        before = np.append(0, np.cumsum(sizes))
        rows = [row for first, last in pairwise(bounds.tolist()) for row in _cut(first, last, before, longest)]
        self.rows = np.array(rows, np.int64).reshape(-1, 4)
        self._sizes = before[self.rows[:, END]] - before[self.rows[:, START]]

    def shuffled(self, count: int, rng: np.random.Generator) -> list[np.ndarray]:
        """One epoch, in batches of `count` windows."""
        order, batches = rng.permutation(len(self.rows)), []
        for at in range(0, len(order), count * _POOL):
            pool = order[at : at + count * _POOL]
            batches += np.split(
                self.rows[pool[np.argsort(self._sizes[pool], kind="stable")]], range(count, len(pool), count)
            )
        return [batches[each] for each in rng.permutation(len(batches))]

    def by_size(self, room: int) -> Iterator[np.ndarray]:
        """Batches that are about as large as `room` once padded."""
        order, at = np.argsort(-self._sizes, kind="stable"), 0
        while at < len(order):
            count = max(1, room // int(self._sizes[order[at]]))
            yield self.rows[order[at : at + count]]
            at += count


def positions(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[window, place]: the token there, and whether it is real. Padding repeats the last token."""
    tokens = rows[:, START, None] + np.arange((rows[:, END] - rows[:, START]).max())
    return np.minimum(tokens, rows[:, END, None] - 1), tokens < rows[:, END, None]


def _cut(first: int, last: int, before: np.ndarray, longest: int) -> Iterator[tuple[int, int, int, int]]:
    start = kept = first
    while before[last] - before[start] > longest:
        end = int(np.searchsorted(before, before[start] + longest, "right")) - 1
        if end <= kept:  # the context leaves no room for a new token
            start += 1
            continue
        margin = (end - kept) // _MARGIN
        yield start, end, kept, end - margin
        start, kept = end - 2 * margin, end - margin
    yield start, last, kept, last
