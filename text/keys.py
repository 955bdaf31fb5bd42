"""Entity keys: a name with its spelling and spacing differences removed."""

import re
from collections.abc import Sequence

from .languages import find_language
from .spelling import ZWNJ

# Punctuation stays only between digits, where 2.5 is not 25.
_PUNCTUATION = re.compile(r"[^\w\n %$€£+&](?:(?<!\d.)|(?!\d))")
# Letters that writers double or not: داوود and داود (David), محەممەد and محەمەد (Muhammad).
# Not د, which a clitic doubles: ئەحمەددا (in Ahmad).
DOUBLED = {"ckb": "وبرزسقکلم", "fa": "و"}
# Farsi may spell out the ezafe (of) after a final heh, as a yeh that stands alone: قوه‌ی قضائیه (the judiciary).
_LONE_EZAFE = {"fa": re.compile("ه +ی(?![^ ])")}


def entity_keys(surfaces: Sequence[str], language: str) -> list[str]:
    """The key of each surface. One call for many is far quicker than many calls."""
    if not surfaces:
        return []
    lines = " \n ".join(surfaces)
    if lines.count("\n") >= len(surfaces):
        lines = " \n ".join(surface.replace("\n", " ") for surface in surfaces)
    return _undoubled(_spaced_keys(lines, language).replace(" ", ""), language).split("\n")


def key_words(surfaces: Sequence[str], language: str) -> list[list[str]]:
    """The key of each surface, word by word."""
    lines = " \n ".join(" ".join(surface.split()) for surface in surfaces)
    return [line.split() for line in _spaced_keys(lines, language).split("\n")] if surfaces else []


def _spaced_keys(lines: str, language: str) -> str:
    rules = find_language(language)
    if ZWNJ in rules.separators:
        lines = lines.replace(ZWNJ, " ")
    keys = word_keys(lines.replace("\N{NO-BREAK SPACE}", " "), language)
    return _LONE_EZAFE[rules.code].sub("ه", keys) if rules.code in _LONE_EZAFE else keys


def word_keys(words: str, language: str) -> str:
    """The key of each of these space-separated words, likewise separated."""
    rules = find_language(language)
    return _undoubled(rules.fold_key(_PUNCTUATION.sub("", rules.normalise(words))), language)


def _undoubled(keys: str, language: str) -> str:
    for letter in DOUBLED.get(find_language(language).code, ""):
        while letter * 2 in keys:
            keys = keys.replace(letter * 2, letter)
    return keys


def entity_key(surface: str, language: str) -> str:
    """خرم آباد, خرم‌آباد and خرمآباد (Khorramabad) have one key. Clitics stay: the warehouse resolves them."""
    return entity_keys([surface], language)[0]
