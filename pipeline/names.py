"""Finds the names of a list in a batch of tokens, however their words are spaced."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..text.compiled import BASE, Index, find, index_of, kernel
from ..text.tokens import Tokens
from ..text.words import Words

_PARTIAL = -1


@dataclass(frozen=True)
class NameList:
    hashes: np.ndarray  # of each name without its spaces, and of each beginning of one
    values: np.ndarray  # the name's number, or _PARTIAL for a beginning

    @classmethod
    def of(cls, names: Mapping[str, int]) -> "NameList":
        """A name is written with a space wherever one of its tokens may end."""
        table: dict[str, int] = {}
        for name in names:
            pieces = name.split()
            table |= {"".join(pieces[:count]): _PARTIAL for count in range(1, len(pieces))}
        table |= {name.replace(" ", ""): value for name, value in names.items()}
        table.pop("", None)
        return cls(Words.of("".join(f"{name} " for name in table)).hashes, np.array(list(table.values()), np.int32))

    @cached_property
    def _index(self) -> Index:
        return index_of(self.hashes)

    def match(self, tokens: Tokens, words: Words) -> np.ndarray:
        """The first token, end token and number of the longest names, from left to right."""
        shifts = np.power(BASE, words.lengths.astype(np.uint64))
        return _match(self._index, self.values, tokens.word_ids, tokens.bounds, words.hashes, shifts)


@kernel
def _match(index: Index, values: np.ndarray, word_ids: np.ndarray, bounds: np.ndarray, hashes: np.ndarray,
           shifts: np.ndarray) -> np.ndarray:  # fmt: skip
    alone = np.empty(len(hashes), np.int32)
    for word in range(len(hashes)):
        alone[word] = find(index, hashes[word])
    found, count = np.empty((len(word_ids), 3), np.int32), 0
    for sentence in range(len(bounds) - 1):
        start, limit = bounds[sentence], bounds[sentence + 1]
        while start < limit:
            word = word_ids[np.uint64(start)]
            row, hashed, end, resume, matched = alone[word], hashes[word], start + 1, start + 1, False
            while row >= 0:
                # A word of no letters, which leaves the hash as it was, is never a name's last.
                if values[row] != _PARTIAL and shifts[word] != 1:
                    found[count, 0], found[count, 1], found[count, 2], resume = start, end, values[row], end
                    matched = True
                if end == limit:
                    break
                word = word_ids[np.uint64(end)]
                hashed = hashed * shifts[word] + hashes[word]
                row, end = find(index, hashed), end + 1
            start, count = resume, count + matched
    return found[:count]
