"""Labelled sentences as the production tokeniser cuts them, and what can be counted from their labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..text.keys import word_keys
from ..text.languages import find_language
from ..text.tokens import tokenise
from ..text.words import Words, normalise
from .examples import Example, Span
from .features import name_keys
from .names import NameList

_PARTS = 10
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
        return np.array(self.tags(bioes=False)) != "O"

    def tags(self, bioes: bool) -> list[str]:
        tags = ["O"] * len(self.tokens.word_ids)
        for start, end, label in self.names:
            places = "B" + "I" * (end - start - 1)
            places = ("S" if places == "B" else places[:-1] + "E") if bioes else places
            tags[start:end] = [f"{place}-{label}" for place in places]
        return tags

    def common_words(self) -> np.ndarray:
        """Hashes of the keys of the words that are mostly outside names."""
        hashes, of_words = np.unique(Words.of(word_keys(self.tokens.words, self.language)).hashes, return_inverse=True)
        keys = of_words[self.tokens.word_ids]
        outside, inside = (np.bincount(keys, each, len(hashes)) for each in (~self.in_name, self.in_name))
        return hashes[(outside >= _COMMON) & (outside > inside)]

    def name_list(self, without: range = range(0)) -> NameList:
        """Each name with its usual label, leaving out those that start at the tokens `without`."""
        labels, counts = sorted({name.label for name in self.names}), defaultdict(Counter)
        for (start, _, label), spelling in zip(self.names, self._spellings, strict=True):
            if start not in without:
                counts[spelling][labels.index(label)] += 1
        return NameList.of({spelling: each.most_common(1)[0][0] for spelling, each in counts.items()})

    def name_keys(self) -> np.ndarray:
        """Each part of the corpus is matched against the others' names: the list must miss as it will on new text."""
        keys = np.zeros(len(self.tokens.word_ids), np.uint64)
        cuts = self.tokens.bounds[np.linspace(0, len(self.tokens.bounds) - 1, _PARTS + 1).astype(int)]
        for first, last in pairwise(cuts.tolist()):
            keys[first:last] = name_keys(self.name_list(range(first, last)), self.tokens, self.words)[first:last]
        return keys

    @cached_property
    def _spellings(self) -> list[str]:
        words, ids = find_language(self.language).normalise(self.tokens.words).split(" "), self.tokens.word_ids
        return [" ".join(words[word] for word in ids[start:end]) for start, end, _ in self.names]
