"""A name under one label, and the ids that follow from it."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from ...text.keys import entity_keys, key_words
from ..keys import key_id
from .clitics import GRAMMARS

ENGLISH = "en"  # English names are looked up like any other, though no article has them
NAME_LABELS = ("PER", "LOC", "ORG")

_ENTITY_ID = re.compile("E([0-9A-F]{16})", re.IGNORECASE)
_ENGLISH_NOISE = re.compile(r"^the |[\W_]")


class Name(NamedTuple):
    language: str
    label: str
    key: str

    @property
    def id(self) -> int:
        return key_id(*self)


def name_keys(spellings: Sequence[str], language: str) -> list[str]:
    """Entity keys, folded further as the language's clitic rules expect."""
    if language == ENGLISH:
        plain = (unicodedata.normalize("NFKD", each.strip().casefold()).replace("&", "and") for each in spellings)
        return [_ENGLISH_NOISE.sub("", each) for each in plain]
    return list(map(GRAMMARS[language].fold, entity_keys(spellings, language)))


def name_words(spellings: Sequence[str], language: str) -> list[list[str]]:
    """The keys of each name's words."""
    return [list(map(GRAMMARS[language].fold, words)) for words in key_words(spellings, language)]


def name_key(spelling: str, language: str) -> str:
    return name_keys([" ".join(spelling.split())], language)[0]


def entity_id(entity: int) -> str:
    """Text, because JSON readers and spreadsheets would round so long a number."""
    return f"E{entity:016X}"


def parse_entity_id(typed: str) -> int | None:
    found = _ENTITY_ID.fullmatch(typed.strip())
    return int(found[1], 16) if found else None
