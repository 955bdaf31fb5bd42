"""The names that come linked across Sorani, Farsi and English.

`everyday.csv` is written for Hewal and meant to be edited. `places.csv` is made by `scripts/make_places.py`.
A cell holds spellings separated by `|`, the usual one first. Rows with the same label and first English name are one
entity, and a spelling belongs to the first row that has it. Further labels in a cell are those that taggers also give
to the row's names: کۆشکی سپی (the White House) is one entity, whether tagged as a body or as a place.
A row of the `kind` country or city also has each of its names after that word: شاری هەولێر (the city of Erbil).
"""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...text.languages import LANGUAGES
from .names import ENGLISH, Name, name_keys

TABLES = [Path(__file__).with_name(name) for name in ("everyday.csv", "places.csv")]
_KIND_WORDS = {"country": {"ckb": "وڵاتی", "fa": "کشور"}, "city": {"ckb": "شاری", "fa": "شهر"}}


class BuiltIn(NamedTuple):
    spellings: dict[Name, str]  # in the tables' order
    parents: dict[Name, Name]
    outlets: list[tuple[str, Name]]  # a source, and its own name
    described: set[Name]  # a name with more words round it, such as "the city of": these are never shown


@cache
def built_in() -> BuiltIn:
    tables = (table.read_text(encoding="utf-8-sig").splitlines() for table in TABLES)
    rows = [row for lines in tables for row in csv.DictReader(lines, restval="")]
    found = BuiltIn({}, {}, [], set())
    roots: dict[int, Name] = {}
    for language in (ENGLISH, *LANGUAGES):
        cells = [(index, each) for index, row in enumerate(rows) for each in row[language].split("|") if each]
        usual: dict[Name, Name] = {}
        for (index, spelling), key in zip(cells, name_keys([each for _, each in cells], language), strict=True):
            label, *other_labels = rows[index]["label"].split("|")
            name = Name(language, label, key)
            root = roots.setdefault(index, found.parents.get(name, name))
            if name not in found.spellings:
                found.spellings[name] = spelling
                if name != root:
                    # Other spellings hang on the usual one, so that a decision about it covers them.
                    found.parents[name] = usual.get(root, root)
                plain = found.spellings[usual.setdefault(root, name)]
                if label != "PER" and spelling != plain and f" {plain} " in f" {spelling} ":
                    found.described.add(name)
            for other in (name._replace(label=each) for each in other_labels if language != ENGLISH):
                found.spellings.setdefault(other, spelling)
                found.parents.setdefault(other, name)
        if language != ENGLISH:
            _add_described(found, language, [(rows[index]["kind"], each) for index, each in cells])
    for index, row in enumerate(rows):
        found.outlets.extend((source, roots[index]) for source in row.get("sources", "").split("|") if source)
    return found


def _add_described(found: BuiltIn, language: str, names: list[tuple[str, str]]) -> None:
    places = [(kind, spelling) for kind, spelling in names if kind in _KIND_WORDS]
    longer = [f"{_KIND_WORDS[kind][language]} {spelling}" for kind, spelling in places]
    bare_keys = name_keys([spelling for _, spelling in places], language)
    for spelling, key, bare_key in zip(longer, name_keys(longer, language), bare_keys, strict=True):
        if (name := Name(language, "LOC", key)) not in found.spellings:
            found.spellings[name], found.parents[name] = spelling, name._replace(key=bare_key)
            found.described.add(name)
