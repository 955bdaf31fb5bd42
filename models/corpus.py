"""Labelled sentences as the production tokeniser cuts them, and what can be counted from their labels."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..text.keys import word_keys
from ..text.tokens import tokenise
from ..text.words import Words, normalise
from .examples import Example, Span
from .tags import bio_tags, in_order

_COMMON = 3  # unlabelled occurrences of a word


class Corpus:
    def __init__(self, examples: Sequence[Example], language: str) -> None:
        self.language = language
        self.tokens = tokenise([example.text for example in examples], language)
        self.words = normalise(self.tokens)
        self.names = list(self._in_tokens(examples))

    def _in_tokens(self, examples: Sequence[Example]) -> Iterable[Span]:
        """A token that a span touches belongs to it. A name that crosses a sentence end becomes two."""
        spans, bounds = self.tokens.token_characters(), pairwise(self.tokens.bounds.tolist())
        for text, (first, last) in zip(self.tokens.sentence_texts.tolist(), bounds, strict=True):
            taken = first
            for name in sorted(examples[text].spans):
                start = max(taken, first + int(np.searchsorted(spans[first:last, 1], name.start, "right")))
                end = first + int(np.searchsorted(spans[first:last, 0], name.end))
                if start < end:
                    yield Span(start, taken := end, name.label)

    @cached_property
    def in_name(self) -> np.ndarray:
        return np.array(self.tags()) != "O"

    def tags(self) -> list[str]:
        return list(bio_tags(self.names, len(self.tokens.word_ids)))

    def numbered_tags(self) -> tuple[list[str], np.ndarray]:
        """The tags that occur, in a model's order, and each token's position among them."""
        tags = self.tags()
        numbers = {tag: number for number, tag in enumerate(in_order(tags))}
        return list(numbers), np.array([numbers[tag] for tag in tags])

    def common_words(self) -> np.ndarray:
        """Hashes of the keys of the words that are mostly outside names."""
        hashes, of_words = np.unique(Words.of(word_keys(self.tokens.words, self.language)).hashes, return_inverse=True)
        keys = of_words[self.tokens.word_ids]
        outside, inside = (np.bincount(keys, each, len(hashes)) for each in (~self.in_name, self.in_name))
        return hashes[(outside >= _COMMON) & (outside > inside)]
