"""The distinct words of a batch in their normal spelling, in a form that kernels read."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from .compiled import BASE, kernel
from .language import Language
from .languages import find_language
from .tokens import Tokens

_ARABIC = range(0x600, 0x700)
_FIRST, _INSIDE, _LAST = range(3)
_SPACE = ord(" ")


@dataclass(frozen=True)
class Words:
    codes: np.ndarray  # code points
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, words: str) -> "Words":
        """From words that are each followed by a space."""
        codes = np.frombuffer(bytearray(words, "utf-32-le"), np.uint32)
        ends = np.flatnonzero(codes == _SPACE)
        return cls(codes, np.append(0, ends + 1)[:-1], ends)

    def __len__(self) -> int:
        return len(self.ends)

    def strings(self) -> list[str]:
        text = self.codes.tobytes().decode("utf-32-le")
        return [text[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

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
    """The same as the language's `normalise`, which only the words that need more than `_letter_table` go through."""
    language, words = find_language(tokens.language), Words.of(tokens.words)
    others, spelt = _respell(words.codes, words.starts, words.ends, _letter_table(language))
    done = Words.of(language.normalise(spelt.tobytes().decode("utf-32-le")))
    words.starts[others], words.ends[others] = done.starts + len(words.codes), done.ends + len(words.codes)
    return Words(np.append(words.codes, done.codes), words.starts, words.ends)


@cache
def _letter_table(language: Language) -> np.ndarray:
    """[place in a word, letter]: the one letter that the rules make of it there, or 0 if its neighbours matter."""
    table = np.zeros((3, _ARABIC.stop), np.uint32)
    letters = [letter for letter in map(chr, _ARABIC) if letter.isalnum()]
    for place, frame in (_FIRST, "{}ب"), (_INSIDE, "ب{}ب"), (_LAST, "ب{}"):
        once, twice = (language.normalise(" ".join(frame.format(each * n) for each in letters)) for n in (1, 2))
        for letter, single, double in zip(letters, once.split(" "), twice.split(" "), strict=True):
            new = single[frame.index("{") :][:1]
            if new and (single, double) == (frame.format(new), frame.format(new * 2)):
                table[place, ord(letter)] = ord(new)
    table[:, table[_INSIDE] == 0] = 0
    return table


@kernel
def _respell(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, table: np.ndarray) -> tuple:
    """Respells in place the words that the table can. Returns the others' numbers, and their text."""
    others, spelt, count, size = np.empty(len(starts), np.int64), np.empty(len(codes), np.uint32), 0, 0
    for word in range(len(starts)):
        start, end = starts[word], ends[word]
        known = end - start > 1
        for at in range(start, end):
            code = spelt[np.uint64(size + at - start)] = codes[np.uint64(at)]
            place = _FIRST if at == start else _LAST if at == end - 1 else _INSIDE
            codes[np.uint64(at)] = table[place, np.uint64(code if code < table.shape[1] else 0)]
            known &= codes[np.uint64(at)] != 0
        if not known:
            others[count], spelt[size + end - start] = word, _SPACE
            count, size = count + 1, size + end - start + 1
    return others[:count], spelt[:size]


@kernel
def _hash(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(starts), np.uint64)
    for word in range(len(starts)):
        hashed = np.uint64(0)
        for at in range(np.uint64(starts[word]), np.uint64(ends[word])):
            hashed = hashed * BASE + np.uint64(codes[at])
        hashes[word] = hashed
    return hashes
