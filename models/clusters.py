"""What unlabelled text says about each of its words: the groups of words that are used like it, and its vector."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..text.compiled import Index, find_all, index_of
from ..text.words import Words

_SHORTEST_STEM, _LONGEST_ENDING = 3, 7
_STORED = ("cluster_words", "cluster_numbers", "vector_codes", "vector_centres")


@dataclass(frozen=True)
class Clusters:
    words: np.ndarray  # hashes
    names: tuple[str, ...]  # of the clusterings
    numbers: np.ndarray  # [clustering, word]
    # A vector is cut into parts, and each part is kept as the number of the nearest of 256 centres.
    codes: np.ndarray  # [part, word]
    centres: np.ndarray  # [part, code, dimension]

    @cached_property
    def _index(self) -> Index:
        return index_of(self.words)

    @cached_property
    def properties(self) -> dict[str, np.ndarray]:
        """For each clustering and each part, a number for every word."""
        parts = {part_name(part): codes for part, codes in enumerate(self.codes)}
        return dict(zip(self.names, self.numbers, strict=True)) | parts

    def arrays(self) -> dict[str, np.ndarray]:
        """All but `names`, for a model's file."""
        return dict(zip(_STORED, (self.words, self.numbers, self.codes, self.centres), strict=True))

    @classmethod
    def of(cls, names: Sequence[str], arrays: Mapping[str, np.ndarray]) -> "Clusters":
        words, *others = (arrays[name] for name in _STORED)
        return cls(words, tuple(names), *others)

    def find(self, words: Words) -> np.ndarray:
        """Each word's column, or -1. An unseen word stands in for the longest known word that it starts with."""
        columns = find_all(self._index, words.hashes)
        unseen = np.flatnonzero(columns < 0)
        for ending in range(1, _LONGEST_ENDING + 1):
            unseen = unseen[(columns[unseen] < 0) & (words.lengths[unseen] - ending >= _SHORTEST_STEM)]
            if not len(unseen):
                break
            columns[unseen] = find_all(self._index, words.hash(words.starts[unseen], words.ends[unseen] - ending))
        return columns


def part_name(part: int) -> str:
    return f"part{part}"


NO_CLUSTERS = Clusters(
    np.empty(0, np.uint64), (), np.empty((0, 0), np.uint16), np.empty((0, 0), np.uint8), np.empty((0, 0, 0), np.float32)
)
