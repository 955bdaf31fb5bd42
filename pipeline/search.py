"""Finds the names that people accepted, wherever they stand in a text."""

from collections.abc import Iterator

import numpy as np

from ..models.found import Found
from ..models.names import NameList
from ..text.keys import entity_keys, word_keys
from ..text.spelling import ZWNJ
from ..text.tokens import Tokens
from ..text.words import Words
from ..warehouse.entities.lexicon import lexicon
from ..warehouse.gazetteer.accepted import accepted_names, search_names
from ..warehouse.store import Store

# A shorter name is split only where its accepted spelling is: بهنام (Behnam) is not به نام (by the name of).
_SPLITS_ANYWHERE = 7


class NameSearch:
    def __init__(self, store: Store, language: str, common_words: np.ndarray) -> None:
        self.revision, labels = search_names(store, language)
        self._labels = sorted(set(labels.values()))
        is_common = np.isin(Words.of("".join(f"{key} " for key in labels)).hashes, common_words)
        in_dictionary = lexicon(language).common
        numbers = {
            key: self._labels.index(label)
            for (key, label), common in zip(labels.items(), is_common, strict=True)
            if not common and key not in in_dictionary
        }
        names = {form: number for key, number in numbers.items() for form in _forms(key)}
        for name, _ in accepted_names(store, language):
            pieces = entity_keys(name.replace(ZWNJ, " ").split(), language)
            if "".join(pieces) in numbers:
                names[" ".join(pieces)] = numbers["".join(pieces)]
        self._names = NameList.of(names)

    def find(self, tokens: Tokens) -> Found:
        matches = self._names.match(tokens, Words.of(word_keys(tokens.words, tokens.language)))
        sentences = np.searchsorted(tokens.bounds, matches[:, 0], "right") - 1
        names = np.column_stack([sentences, matches]).astype(np.int32)
        return Found(tokens, self._labels, names, np.full(len(names), np.nan, np.float32))


def _forms(key: str) -> Iterator[str]:
    if len(key) < _SPLITS_ANYWHERE:
        yield key
        return
    yield " ".join(key)
    # A key has one و where one word ends with it and the next begins with it.
    yield from (" ".join(key[: at + 1] + key[at:]) for at in range(1, len(key) - 1) if key[at] == "و")
