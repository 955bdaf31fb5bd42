"""Words that are known to be whole, from KLPT's Sorani dictionary. It is read in place: its licence bars a copy."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from .names import name_keys

_ENTRY = re.compile(r"^([^/\s]+)\S* po:(\w+)", re.MULTILINE)


class Lexicon(NamedTuple):
    names: frozenset[str] = frozenset()
    common: frozenset[str] = frozenset()


@cache
def lexicon(language: str) -> Lexicon:
    if language != "ckb":
        return Lexicon()
    entries = _ENTRY.findall((files("klpt") / "data" / "ckb-Arab.dic").read_text(encoding="utf-8"))
    names = [word for word, kind in entries if kind == "propn"]
    common = [word for word, kind in entries if kind not in ("propn", "verb")]
    return Lexicon(frozenset(name_keys(names, language)), frozenset(name_keys(common, language)))
