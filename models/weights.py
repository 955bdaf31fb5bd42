"""A model's weights laid out for look-up, and summed once for each distinct word."""

from typing import NamedTuple

import numpy as np

from ..text.compiled import Index, find, index_of, kernel, part
from .features import WINDOW
from .lanes import LANES, aligned, load, store

_BLOCK = 128  # words whose scores stay in the processor's cache while each feature is added


class Weights(NamedTuple):
    """A row of weights for each feature, sorted by key so that a word's window positions are neighbours."""

    lookup: Index
    sieve: np.ndarray  # one bit for each key, in few enough bytes to stay in the processor's cache
    positions: np.ndarray  # in the window
    rows: np.ndarray


def weights_of(keys: np.ndarray, positions: np.ndarray, tags: np.ndarray, values: np.ndarray, width: int) -> Weights:
    first = np.ones(len(keys), bool)
    first[1:] = (keys[1:] != keys[:-1]) | (positions[1:] != positions[:-1])
    rows = aligned(int(first.sum()), width)
    rows[np.cumsum(first) - 1, tags] = values
    bits = np.zeros(16 << len(rows).bit_length(), bool)
    bits[keys[first] & np.uint64(len(bits) - 1)] = True
    return Weights(index_of(keys[first]), np.packbits(bits, bitorder="little"), positions[first].clip(0), rows)


@part
def may_have(weights: Weights, key: np.uint64) -> int:
    """0 for most keys that have no weights. Callers count with it, since a branch on it would be mispredicted."""
    byte = weights.sieve[key >> np.uint64(3) & np.uint64(len(weights.sieve) - 1)]
    return np.int64(byte >> (key & np.uint64(7))) & 1  # pyright: ignore[reportReturnType]


@part
def add_weights(scores: np.ndarray, weights: Weights, keys: np.ndarray, targets: np.ndarray, count: int) -> None:
    """Adds the rows of each key to `scores`, from its target row on. Finding all of them first overlaps the waits."""
    for at in range(np.uint64(count)):
        targets[at, 1] = find(weights.lookup, keys[at])
    for at in range(np.uint64(count)):
        row = np.int64(targets[at, 1])
        while 0 <= row < len(weights.rows) and weights.lookup.keys[np.uint64(row)] == keys[at]:
            target = targets[at, 0] + weights.positions[np.uint64(row)]
            for lane in range(0, scores.shape[1], LANES):
                store(scores, target, lane, load(scores, target, lane) + load(weights.rows, row, lane))
            row += 1


class Table(NamedTuple):
    """The weights of every cluster number, looked up once and for all."""

    scores: np.ndarray  # WINDOW rows for each entry
    positions: np.ndarray  # for each clustering, the first window position that it has weights for, and the end


def table_of(weights: Weights, keys: np.ndarray, positions: np.ndarray) -> Table:
    nothing = Table(weights.rows, positions[:0])
    return Table(score_words(weights, keys[None], nothing, np.empty((0, 0), np.int32)), positions)


def score_words(weights: Weights, keys: np.ndarray, table: Table, entries: np.ndarray) -> np.ndarray:
    """WINDOW rows for each word: the weights of keys[:, word], and the scores in `table` of entries[:, word]."""
    scores = aligned(keys.shape[1] * WINDOW, weights.rows.shape[1])
    _score_words(weights, keys, table, entries, scores)
    return scores


@kernel
def _score_words(weights: Weights, keys: np.ndarray, table: Table, entries: np.ndarray, scores: np.ndarray) -> None:
    likely, targets = np.empty(_BLOCK + 1, np.uint64), np.empty((_BLOCK + 1, 2), np.int64)
    for start in range(0, keys.shape[1], _BLOCK):
        end = min(start + _BLOCK, keys.shape[1])
        for each in range(np.uint64(len(entries))):
            for position in range(table.positions[each, 0], table.positions[each, 1]):
                for lane in range(0, scores.shape[1], LANES):
                    for word in range(start, end):
                        row, entry = word * WINDOW + position, entries[each, np.uint64(word)] * WINDOW + position
                        store(scores, row, lane, load(scores, row, lane) + load(table.scores, entry, lane))
        for feature in range(len(keys)):
            count = 0
            for word in range(start, end):
                key = likely[np.uint64(count)] = keys[feature, np.uint64(word)]
                targets[np.uint64(count), 0] = word * WINDOW
                count += may_have(weights, key)
            add_weights(scores, weights, likely, targets, count)
