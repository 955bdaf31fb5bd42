"""Finds the names that people accepted, wherever they stand in a text."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import compress, islice, product

import numpy as np

from ..models.found import Found
from ..text.keys import DOUBLED, word_keys
from ..text.spelling import ZWNJ
from ..text.tokens import Tokens
from ..text.words import Words
from ..warehouse.entities.clitics import GRAMMARS, SHORTEST_STEM
from ..warehouse.entities.lexicon import lexicon
from ..warehouse.entities.names import name_words
from ..warehouse.gazetteer.accepted import SearchNames, Sought
from .names import NameList

# A shorter name is split only where its accepted spelling is: بهنام (Behnam) is not به نام (by the name of).
_SPLITS_ANYWHERE = 7
_MOST_PHRASES = 16  # of one name
_PUNCTUATED = re.compile(rf"[^\w\s{ZWNJ}]").search


class NameSearch:
    def __init__(self, names: SearchNames, language: str, common_words: np.ndarray) -> None:
        self.revision, sought, known = names
        self._grammar, self._common_words, words = GRAMMARS[language], common_words, lexicon(language)
        self._whole = known | words.names | words.common  # these are never a name with a clitic
        self._sought = _unambiguous(sought, language, common_words)
        self._labels = sorted({name.label for name in self._sought})
        self._label_of = np.array([self._labels.index(name.label) for name in self._sought], np.int32)
        self._punctuated = np.array([bool(_PUNCTUATED(name.spelling)) for name in self._sought], bool)
        self._lengths = np.array([len(name.key) for name in self._sought], np.int32)
        self._endings = _hashes(
            {each for letter in f"ب{self._grammar.letters}" for each in self._grammar.endings(letter)}
        )
        self._most_words = np.full(len(self._sought), np.iinfo(np.int32).max)
        self._ending_in: dict[str, list[int]] = defaultdict(list)  # the names that a word could be the last of

        forms: dict[str, int] = {}
        spelt = name_words([name.spelling for name in self._sought], language)
        for number, (name, pieces) in enumerate(zip(self._sought, spelt, strict=True)):
            phrases = _with_ezafes(pieces) if language == "fa" else [" ".join(pieces)]
            forms |= dict.fromkeys(phrases, number)
            if len(name.key) >= _SPLITS_ANYWHERE:
                forms |= dict.fromkeys(_splits(name.key, DOUBLED[language] + self._grammar.doubled), number)
            elif not self._punctuated[number]:
                self._most_words[number] = max(len(phrase.split()) for phrase in phrases)
            another_name = name.label == "PER" and name.key[-1] in self._grammar.not_for_people
            if len(name.key) >= SHORTEST_STEM and not another_name:
                for start in range(len(name.key) - 1):
                    self._ending_in[name.key[start:]].append(number)
        self._bare = NameList.of(forms)
        self._spaceless: dict[int, set[str]] = defaultdict(set)
        for form, number in forms.items():
            self._spaceless[number].add(form.replace(" ", ""))

    def find(self, tokens: Tokens) -> Found:
        keys = self._grammar.fold(word_keys(tokens.words, tokens.language))
        words = Words.of(keys)
        first, end, number = self._with_clitics(set(keys.split())).match(tokens, words).T
        end = end - self._ends_in_a_word_too_many(tokens, words, first, end, number)
        marks = np.append(0, np.cumsum((words.lengths == 0)[tokens.word_ids]))  # tokens that have no letter
        whole = (end - first <= self._most_words[number]) & (self._punctuated[number] | (marks[first] == marks[end]))
        sentences = np.searchsorted(tokens.bounds, first, "right") - 1
        names = np.column_stack([sentences, first, end, self._label_of[number]])[whole].astype(np.int32)
        return Found(tokens, self._labels, names, np.full(len(names), np.nan, np.float32))

    def _ends_in_a_word_too_many(
        self, tokens: Tokens, words: Words, first: np.ndarray, end: np.ndarray, number: np.ndarray
    ) -> np.ndarray:
        """Spaces don't count in a match, but یان is a clitic (they) only when joined on. Alone it is a word (or)."""
        letters = np.append(0, np.cumsum(words.lengths[tokens.word_ids]))
        whole_without = letters[end - 1] - letters[first] >= self._lengths[number]
        return whole_without & np.isin(words.hashes[tokens.word_ids[end - 1]], self._endings)

    def _with_clitics(self, words: Collection[str]) -> NameList:
        """A Sorani name has some 200 forms, so only those that could end in one of these words are listed."""
        forms: dict[str, int] = {}
        for word in words:
            for cut in range(max(len(self._grammar.family(word)), 2), len(word)):
                numbers, ending = self._ending_in.get(word[:cut]), word[cut:]
                if numbers and ending in self._grammar.endings(word[cut - 1]):
                    for number in numbers:
                        for form in (each + ending for each in self._spaceless[number]):
                            if form not in self._whole:  # of two readings, the longer name's wins
                                forms[form] = max(number, forms.get(form, number))
        hashes, values = _hashes(forms), np.array(list(forms.values()), np.int32)
        usable = ~np.isin(hashes, self._common_words)
        # A form may also be the beginning of a longer name, so it comes first.
        hashes, values = np.append(hashes[usable], self._bare.hashes), np.append(values[usable], self._bare.values)
        hashes, firsts = np.unique(hashes, return_index=True)
        return NameList(hashes, values[firsts])


def _unambiguous(names: list[Sought], language: str, common_words: np.ndarray) -> list[Sought]:
    """Without those that are also a common word, or one with a clitic: سنووری (Sinuri, or "the border of")."""
    words, stems = lexicon(language), GRAMMARS[language].stems
    readings = [
        [name.key] if " " in name.spelling or name.key in words.names else [name.key, *stems(name.key)]
        for name in names
    ]
    forms = [form for each in readings for form in each]
    common = set(compress(forms, np.isin(_hashes(forms), common_words))) | words.common
    return [name for name, each in zip(names, readings, strict=True) if len(name.key) > 1 and common.isdisjoint(each)]


def _hashes(keys: Collection[str]) -> np.ndarray:
    return Words.of("".join(f"{key} " for key in keys)).hashes


def _with_ezafes(words: list[str]) -> list[str]:
    """With and without the lone ی that Farsi may write after a word's final ه."""
    choices = [(word, f"{word} ی") if word.endswith("ه") else (word,) for word in words[:-1]]
    return [" ".join([*chosen, *words[-1:]]) for chosen in islice(product(*choices), _MOST_PHRASES)]


def _splits(key: str, doubled: str) -> Iterator[str]:
    """With a space after every letter. A key has one `doubled` letter where a word ends and the next begins with it."""
    yield " ".join(key)
    yield from (" ".join(key[: at + 1] + key[at:]) for at in range(1, len(key) - 1) if key[at] in doubled)
