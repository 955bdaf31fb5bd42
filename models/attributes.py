"""A corpus's features in the form that CRFsuite takes, and the way back from its weights to a model's."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..text.compiled import number
from ..text.tokens import Tokens
from ..text.words import Words
from .clusters import part_name
from .corpus import Corpus
from .features import REACH, Features, keys_of_numbers, mask_digits, window_of
from .recipes import Recipe


class Entries(NamedTuple):
    keys: np.ndarray
    positions: np.ndarray
    tag_numbers: np.ndarray
    weights: np.ndarray


class Attributes:
    """CRFsuite knows each feature by a number: first the dimensions of word vectors, then the keys."""

    def __init__(self, features: Features, recipe: Recipe, corpus: Corpus) -> None:
        tokens, words = corpus.tokens, corpus.words
        self._bounds, self._centres = tokens.bounds, features.clusters.centres
        self._parts = [(at, part, value) for at, (count, value) in recipe.vectors.items() for part in range(count)]
        self._vectors = self._vectors_of(features, tokens, mask_digits(words) if features.masks_digits else words)
        first = self._dimensions = self._vectors.shape[1]
        numbers, keys, positions, values = [], [], [], list(recipe.templates.values())
        for column, position in features.of_tokens(tokens, words, list(recipe.templates)):
            ids, firsts = number(np.ascontiguousarray(column))
            kept = (np.bincount(ids) >= recipe.fewest) | (np.bincount(ids, corpus.in_name) > 0)
            numbers.append(np.where(kept[ids] & (column != 0), ids.astype(np.int32) + first, -1))
            keys.append(column[firsts])
            positions.append(np.full(len(firsts), position, np.int8))
            first += len(firsts)
        self._numbers, self._values = np.column_stack(numbers), values
        self._keys, self._positions = np.concatenate(keys), np.concatenate(positions)
        self._key_values = np.repeat(values, [len(each) for each in keys])

    def _vectors_of(self, features: Features, tokens: Tokens, words: Words) -> np.ndarray:
        """[token, dimension], with zeros for an unknown word and for the edge of a sentence."""
        columns, window = np.append(features.clusters.find(words), -1), window_of(tokens, len(words))
        parts = [np.empty((len(tokens.word_ids), 0), np.float32)]
        for distance, part, value in self._parts:
            of_words = self._centres[part, features.clusters.codes[part, columns]] * (columns >= 0)[:, None] * value
            parts.append(of_words[window[distance + REACH]])
        return np.hstack(parts)

    def by_sentence(self) -> Iterator[list[dict[str, float]]]:
        dimensions = list(map(str, range(self._dimensions)))
        for first, last in pairwise(self._bounds.tolist()):
            yield [
                {str(each): value for each, value in zip(numbers, self._values, strict=True) if each >= 0}
                | dict(zip(dimensions, vector, strict=True))
                for numbers, vector in zip(
                    self._numbers[first:last].tolist(), self._vectors[first:last].tolist(), strict=True
                )
            ]

    def entries(self, states: Mapping[tuple[str, str], float], tags: Sequence[str]) -> Entries:
        """Each weight times its feature's value. A part of a vector has only 256 values, so each gets a key."""
        numbers = np.array([int(attribute) for attribute, _ in states], np.int64)
        tag_numbers = np.array([tags.index(tag) for _, tag in states], np.uint8)
        weights = np.array(list(states.values()))
        keyed, dense = numbers >= self._dimensions, np.zeros((self._dimensions, len(tags)))
        dense[numbers[~keyed], tag_numbers[~keyed]] = weights[~keyed]
        at = numbers[keyed] - self._dimensions
        found: list[tuple] = [
            (self._keys[at], self._positions[at], tag_numbers[keyed], weights[keyed] * self._key_values[at])
        ]
        for (distance, part, value), rows in zip(self._parts, np.split(dense, len(self._parts) or 1), strict=False):
            table = self._centres[part] @ rows * value
            codes, of_tags = np.nonzero(table)
            positions = np.full(len(codes), distance + REACH)
            found.append((keys_of_numbers(part_name(part), codes), positions, of_tags, table[codes, of_tags]))
        keys, positions, tag_numbers, weights = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((tag_numbers, positions, keys))
        return Entries(
            keys[order],
            positions[order].astype(np.int8),
            tag_numbers[order].astype(np.uint8),
            weights[order].astype(np.float32),
        )
