"""What the CRF sees. Training and tagging both take their features from here.

A feature is written `suffix3@-1`: a property of the word at some distance. Two joined by `|` make a pair.
A new property is one function that gives a number for each distinct word, or 0 where it doesn't apply.
Stored models name their features, so a property never changes its meaning: a better one takes a new name.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from ..text.compiled import combine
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
        self.singles = [sides[0] for sides in parsed if len(sides) == 1]
        self.pairs = [sides for sides in parsed if len(sides) == 2]
        used = [name for name, _ in self.singles] + [name for sides in self.pairs for name, _ in sides]
        self.properties = list(dict.fromkeys(used))
        self.single_count = len({name for name, _ in self.singles})  # they come first in `properties`
        self.pair_positions = np.array([[at for _, at in sides] for sides in self.pairs], np.int64).reshape(-1, 2)
        self._pair_rows = [self.properties.index(name) for sides in self.pairs for name, _ in sides]
        self._salts = np.array([_salt(name) for name in self.properties])
        self._pair_salts = np.array([_salt(f"pair {side}") for side in range(len(self._pair_rows))], np.uint64)
        if unknown := set(self.properties) - {*PROPERTIES, *clusters.properties}:
            raise KeyError(", ".join(sorted(unknown)))

    def word_keys(self, words: Words) -> np.ndarray:
        """[property, word], with one more word for the edge of a sentence. 0 where a property doesn't apply."""
        words = mask_digits(words) if self.masks_digits else words
        values = np.full((len(self.properties), len(words) + 1), _EDGE)
        columns = self.clusters.find(words)
        for row, name in enumerate(self.properties):
            if name in PROPERTIES:
                values[row, :-1] = PROPERTIES[name](words)
            else:
                values[row, :-1] = (self.clusters.properties[name][columns] + np.uint32(1)) * (columns >= 0)
        return combine(self._salts, values) * (values != 0)

    def pair_keys(self, word_keys: np.ndarray) -> np.ndarray:
        """[word, pair, side]. A pair's key combines those of its two sides."""
        sides = word_keys[self._pair_rows].T + self._pair_salts.reshape(1, -1)
        return np.ascontiguousarray(sides).reshape(len(sides), len(self.pairs), 2)

    def of_tokens(self, tokens: Tokens, words: Words, templates: Sequence[str]) -> Iterator[tuple[np.ndarray, int]]:
        """Each template's key for every token, with its window position: the plain form of what `decoding` sums.

        A pair has position -1.
        """
        window, keys = window_of(tokens, len(words)), self.word_keys(words)
        pair_keys = self.pair_keys(keys)
        for sides in ([_parse(side) for side in template.split("|")] for template in templates):
            if len(sides) == 1:
                name, position = sides[0]
                yield keys[self.properties.index(name), window[position]], position
            else:
                pair, (left, right) = self.pairs.index(sides), (window[position] for _, position in sides)
                yield combine(pair_keys[left, pair, 0], pair_keys[right, pair, 1]), -1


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
