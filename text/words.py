"""The distinct words of a batch in their normal spelling, in a form that kernels read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .compiled import BASE, kernel
from .languages import find_language
from .tokens import Tokens


@dataclass(frozen=True)
class Words:
    codes: np.ndarray  # code points
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, words: str) -> "Words":
        """From words that are each followed by a space."""
        codes = np.frombuffer(words.encode("utf-32-le"), np.uint32)
        ends = np.flatnonzero(codes == ord(" "))
        return cls(codes, np.append(0, ends + 1)[:-1], ends)

    def __len__(self) -> int:
        return len(self.ends)

    def hash(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """A hash of each slice of `codes`, such that hash(ab) is hash(a) * BASE ** len(b) + hash(b)."""
        return _hash(self.codes, starts, ends)

    @cached_property
    def hashes(self) -> np.ndarray:
        return self.hash(self.starts, self.ends)

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.ends - self.starts


def normalise(tokens: Tokens) -> Words:
    return Words.of(find_language(tokens.language).normalise(tokens.words))


@kernel
def _hash(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(starts), np.uint64)
    for word in range(len(starts)):
        hashed = np.uint64(0)
        for at in range(np.uint64(starts[word]), np.uint64(ends[word])):
            hashed = hashed * BASE + np.uint64(codes[at])
        hashes[word] = hashed
    return hashes
