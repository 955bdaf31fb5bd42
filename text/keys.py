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
_DOUBLES = {language: re.compile(rf"([{letters}])(?=\1)") for language, letters in DOUBLED.items()}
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
    lines = _spaced_keys(" \n ".join([" ".join(surface.split()) for surface in surfaces]), language)
    return [line.split() for line in _undoubled(lines, language).split("\n")] if surfaces else []


def _spaced_keys(lines: str, language: str) -> str:
    rules = find_language(language)
    if ZWNJ in rules.separators:
        lines = lines.replace(ZWNJ, " ")
    keys = _folded(lines.replace("\N{NO-BREAK SPACE}", " "), language)
    return _LONE_EZAFE[rules.code].sub("ه", keys) if rules.code in _LONE_EZAFE else keys


def word_keys(words: str, language: str) -> str:
    """The key of each of these space-separated words, likewise separated."""
    return _undoubled(_folded(words, language), language)


def _folded(words: str, language: str) -> str:
    rules = find_language(language)
    return rules.fold_key(_PUNCTUATION.sub("", rules.normalise(words)))


def _undoubled(keys: str, language: str) -> str:
    return _DOUBLES[find_language(language).code].sub("", keys)


def entity_key(surface: str, language: str) -> str:
    """خرم آباد, خرم‌آباد and خرمآباد (Khorramabad) have one key. Clitics stay: the warehouse resolves them."""
    return entity_keys([surface], language)[0]
