"""What the CRF sees. Training and tagging both take their features from here.

A feature is written `suffix3@-1`: a property of the word at some distance. Two properties of spelling joined by `|`
make a pair.
A new property is one function that gives a number for each distinct word, or 0 where it doesn't apply.
Stored models name their features, so a property never changes its meaning: a better one takes a new name.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from ..text.compiled import combine, kernel
from ..text.tokens import Tokens
from ..text.words import Words
from .clusters import Clusters

REACH = 2
WINDOW = 2 * REACH + 1
_EDGE = np.uint64(2**64 - 1)  # every property of the place before a sentence, and after it


def _prefix(words: Words, length: int) -> np.ndarray:
    return words.hash(words.starts, np.minimum(words.ends, words.starts + length))


def _suffix(words: Words, length: int) -> np.ndarray:
    return words.hash(np.maximum(words.starts, words.ends - length), words.ends)


def _starts_with_digit(words: Words) -> np.ndarray:
    return words.codes[words.starts] - np.uint32(ord("0")) < 10


def _shape(words: Words) -> np.ndarray:
    """The length of the word, with its script."""
    first = words.codes[words.starts]
    return np.minimum(words.lengths, 12) * 4 + (first > 0x7F) + 2 * _starts_with_digit(words)


PROPERTIES: dict[str, Callable[[Words], np.ndarray]] = {
    "bias": lambda words: np.ones(len(words)),
    "word": lambda words: words.hashes,
    "digit": _starts_with_digit,
    "shape": _shape,
    **{f"prefix{length}": partial(_prefix, length=length) for length in range(1, 7)},
    **{f"suffix{length}": partial(_suffix, length=length) for length in range(1, 7)},
}


def mask_digits(words: Words) -> Words:
    """Every digit as 0, so that one year teaches all years."""
    return Words(
        np.where(words.codes - np.uint32(ord("0")) < 10, np.uint32(ord("0")), words.codes), words.starts, words.ends
    )


@cache
def _salt(name: str) -> np.ndarray:
    return np.frombuffer(hashlib.blake2b(name.encode(), digest_size=8).digest(), "<u8")


def keys_of_numbers(name: str, numbers: np.ndarray) -> np.ndarray:
    """The keys of words that have these numbers in a clustering or a part."""
    return combine(_salt(name), numbers.astype(np.uint64) + np.uint64(1))


class Features:
    """Turns words into the 64-bit keys under which a model keeps its weights."""

    def __init__(self, templates: Sequence[str], clusters: Clusters, masks_digits: bool) -> None:
        self.templates, self.clusters, self.masks_digits = list(templates), clusters, masks_digits
        parsed = [[_parse(side) for side in template.split("|")] for template in templates]
        self.pairs = [sides for sides in parsed if len(sides) == 2]
        self.pair_positions = np.array([[at for _, at in sides] for sides in self.pairs], np.int64).reshape(-1, 2)
        used = dict.fromkeys(name for sides in parsed for name, _ in sides)
        self._spelt = [name for name in used if name in PROPERTIES]
        self._learned = {name: clusters.properties[name] for name in used if name not in PROPERTIES}
        places = [[at for sides in parsed for each, at in sides if each == name] for name in self._learned]
        self.entry_positions = np.array([(min(each), max(each) + 1) for each in places], np.int64).reshape(-1, 2)
        self._pair_rows = [self._spelt.index(name) for sides in self.pairs for name, _ in sides]
        self._salts = np.array([_salt(name)[0] for name in self._spelt], np.uint64)
        self._pair_salts = np.array([_salt(f"pair {side}") for side in range(len(self._pair_rows))], np.uint64)
        # Entry 0 is an unknown word's. Each clustering then has one for a sentence's edge, and one for each number.
        self._edges = np.cumsum([1, *(int(numbers.max()) + 2 for numbers in self._learned.values())], dtype=np.int32)

    def entry_keys(self) -> np.ndarray:
        """The key of each entry that `describe` can give."""
        keys = [np.zeros(1, np.uint64)]
        for name, size in zip(self._learned, np.diff(self._edges), strict=True):
            keys += [combine(_salt(name), _EDGE), keys_of_numbers(name, np.arange(size - 1))]
        return np.concatenate(keys)

    def describe(self, words: Words) -> tuple[np.ndarray, np.ndarray]:
        """Keys for the properties of spelling, and entries for the clusterings, each as [property, word].

        There is one more word, for the edge of a sentence. 0 is where a property doesn't apply.
        """
        words = mask_digits(words) if self.masks_digits else words
        keys = np.full((len(self._spelt), len(words) + 1), _EDGE)
        for row, name in enumerate(self._spelt):
            keys[row, :-1] = PROPERTIES[name](words)
        _salt_rows(keys, self._salts)
        columns, entries = self.clusters.find(words), np.zeros((len(self._learned), len(words) + 1), np.int32)
        for row, numbers in enumerate(self._learned.values()):
            entries[row, :-1] = numbers.take(columns)
        entries += self._edges[:-1, None] + 1
        entries[:, np.flatnonzero(columns < 0)], entries[:, -1] = 0, self._edges[:-1]
        return keys, entries

    def pair_keys(self, word_keys: np.ndarray) -> np.ndarray:
        """[word, pair, side]. A pair's key combines those of its two sides."""
        sides = word_keys[self._pair_rows].T + self._pair_salts.reshape(1, -1)
        return np.ascontiguousarray(sides).reshape(len(sides), len(self.pairs), 2)

    def of_tokens(self, tokens: Tokens, words: Words, templates: Sequence[str]) -> Iterator[tuple[np.ndarray, int]]:
        """Each template's key for every token, with its window position: the plain form of what `decoding` sums.

        A pair has position -1.
        """
        window, (keys, entries) = window_of(tokens, len(words)), self.describe(words)
        by_name = dict(zip([*self._spelt, *self._learned], [*keys, *self.entry_keys()[entries]], strict=True))
        pair_keys = self.pair_keys(keys)
        for sides in ([_parse(side) for side in template.split("|")] for template in templates):
            if len(sides) == 1:
                name, position = sides[0]
                yield by_name[name][window[position]], position
            else:
                pair, (left, right) = self.pairs.index(sides), (window[position] for _, position in sides)
                yield combine(pair_keys[left, pair, 0], pair_keys[right, pair, 1]), -1


@kernel
def _salt_rows(values: np.ndarray, salts: np.ndarray) -> None:
    for row in range(len(values)):
        for word in range(values.shape[1]):
            values[row, word] = combine(salts[row], values[row, word]) if values[row, word] else np.uint64(0)


def window_of(tokens: Tokens, edge: int) -> list[np.ndarray]:
    """For each window position, the word there for every token."""
    sentence = np.repeat(np.arange(len(tokens.bounds) - 1), np.diff(tokens.bounds))
    window = []
    for distance in range(-REACH, REACH + 1):
        at = np.arange(len(sentence)) + distance
        inside = (at >= tokens.bounds[sentence]) & (at < tokens.bounds[sentence + 1])
        window.append(np.where(inside, tokens.word_ids.take(at, mode="clip"), edge))
    return window


def _parse(side: str) -> tuple[str, int]:
    name, _, distance = side.partition("@")
    return name, int(distance) + REACH
