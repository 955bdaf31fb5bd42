"""Decides which keys carry clitics, from known names, a lexicon and the other keys of the store.

هەولێرەوە (from Erbil) is هەولێر plus a clitic, but هۆڵەندا (the Netherlands) is not "in Holen".
"""

import re
from collections.abc import Container, Mapping
from typing import NamedTuple

from .clitics import GRAMMARS, SHORTEST_STEM
from .lexicon import Lexicon, lexicon
from .names import name_keys

# From, in, also. The other clitics are letters that many names end in.
_is_marked = re.compile("ەوە|دا|یش").search


class Usage(NamedTuple):
    written: int
    surface: str


class Known(NamedTuple):
    """Keys of one language that need no evidence."""

    with_label: Container[str]  # names under the label in question
    any_label: Container[str]
    built_in: Container[str]


def bare_keys(language: str, label: str, usage: Mapping[str, Usage], known: Known) -> dict[str, str]:
    """The bare form of those folded keys that have a clitic. `usage` must hold whole families."""
    grammar = GRAMMARS[language]
    stems = {key: found for key in usage if key not in known.any_label and (found := grammar.stems(key, label))}
    if not stems:
        return {}
    judge = _Judge(lexicon(language), known, usage, stems, label in ("PER", "MISC"))
    last_words = name_keys([usage[key].surface.split()[-1] for key in stems], language)
    bare: dict[str, str] = {}
    for key, last in sorted(zip(stems, last_words, strict=True), key=lambda each: len(each[0])):
        if stem := judge.stem_of(key, last):
            bare[key] = bare.get(stem, stem)
    return bare


class _Judge:
    """`people` stands for persons and nationalities, in whose names a final ی is usual."""

    def __init__(
        self, words: Lexicon, known: Known, usage: Mapping[str, Usage], stems: Mapping[str, list[str]], people: bool
    ) -> None:
        self.words, self.known, self.usage, self.stems, self.people = words, known, usage, stems, people
        self.endings: dict[str, list[str]] = {}  # by possible stem
        for key, found in stems.items():
            for stem in found:
                self.endings.setdefault(stem, []).append(key[len(stem) :])

    def stem_of(self, key: str, last: str) -> str | None:
        """`last` is the key's last word. Each kind of evidence prefers the longest stem."""
        # A whole last word is no clitic, unless it is a stray letter.
        options = [stem for stem in self.stems[key] if len(last) == 1 or len(key) - len(stem) < len(last) - 1]
        whole = self.is_name(last)
        for stem in options:
            # The lexicon lists بارزانی (Barzani), so only a place or body that is known for certain overrules it.
            certain = stem in self.known.built_in or last[: len(stem) - len(key)] in self.known.built_in
            certain = certain and not self.people and last not in self.known.built_in
            if (certain or not whole) if stem in self.known.with_label else (certain and stem in self.usage):
                return stem
        if whole:
            return next((stem for stem in options if self.is_usual_full_name(stem, key, last)), None)
        for stem in options:
            if stem in self.known.any_label and stem not in self.known.built_in and not self.people:
                return stem  # a name that people decided on, though under another label
            if self.store_shows(key, stem, last) if stem in self.usage else self.must_be(key, stem, last):
                return stem
        return None

    def is_name(self, word: str) -> bool:
        return len(word) >= SHORTEST_STEM and (word in self.words.names or word in self.known.built_in)

    def is_usual_full_name(self, stem: str, key: str, last: str) -> bool:
        """عەزیزی (Azizi) is a surname, but beside many a هەڵکەوت عەزیز (Halkawt Aziz) its ی is a clitic."""
        if last == key or last in self.known.built_in or stem not in self.usage:
            return False
        times = 1 if stem in self.known.with_label else 2
        return self.usage[stem].written >= times * self.usage[key].written

    def store_shows(self, key: str, stem: str, last: str) -> bool:
        """Clitics are the minority, so a far rarer stem is a typo or a fragment."""
        ending = key[len(stem) :]
        if self.people and key in self.words.common and not _is_marked(ending):
            return False  # تورکمان (Turkmen) is not "our Turk"
        times = 10 if _is_marked(ending) else 1 if self.people and last == key else 2
        return self.usage[key].written <= times * self.usage[stem].written + 1

    def must_be(self, key: str, stem: str, last: str) -> bool:
        """Whether a stem that never occurs is the name all the same."""
        if last in self.words.common or not self.words.names:
            return False
        ending = key[len(stem) :]
        word, siblings = last[: -len(ending)], self.endings[stem]
        if len({each[0] for each in siblings}) > 1 and any(map(_is_marked, siblings)):
            return True  # it takes clitics of different kinds
        if ending.startswith("ەوە") and word not in self.words.common and word[-1:] not in "نی":
            return True  # no name ends in ەوە (from), though verbal nouns end in نەوە
        if word in self.known.built_in and len(word) >= SHORTEST_STEM:
            adjective = ending[0] == "ی" and word[-1] not in "اە" and not _is_marked(ending)  # لوبنانی (Lebanese)
            return not self.people and (last == key or not adjective)
        # The lexicon is full of short given names: فلۆریدا (Florida) is not "in Flor".
        return bool(_is_marked(ending)) and self.is_name(word) and ("دا" not in ending or len(word) > 4)
