"""The pieces from which `phrase_pattern.sql` makes a regular expression for every spelling of a phrase."""

import re
from functools import cache

from ..text.spelling import DIGITS, INVISIBLE, PRESENTATION_FORMS, QUOTES, VOWEL_MARKS, ZWNJ
from .literals import literal

# Characters that keyboards, old spelling and haste exchange.
_ALIKE = [
    *("یيىےئ", "کكڪ", "هەھہةۀ", "اآأإٱ", "رڕ", "لڵ", "وؤ", "%٪", "?؟"),
    *(",،\N{ARABIC THOUSANDS SEPARATOR}", ".\N{ARABIC DECIMAL SEPARATOR}"),
    *(digit + "".join(other for other in DIGITS if DIGITS[other] == digit) for digit in "0123456789"),
    *"بپتثجچحخدذزژسشصضطظعغفڤقگمنۆێ",
]
_LAM_ALEF = "".join(map(chr, range(0xFEF5, 0xFEFD)))  # two letters in one character
_SILENT = f"{INVISIBLE}{VOWEL_MARKS}{ZWNJ}ء"
_LETTER = r"0-9a-z\x{620}-\x{669}\x{66E}-\x{6D3}\x{6D5}-\x{6FF}\x{FB50}-\x{FEFC}"

# The endings that a word may take, in order, and still be that word: نەوتەکەی (its oil), حقوق‌های (salaries of).
# Any other letter makes another word: آب (water) isn't found in آبان (the month).
_ENDINGS = {
    "ckb": ["ەکە کە یەکە ەکان کان یەکان ێک یەک ان یان", "ی ە یە", "یش ش", "مان تان یان", "دا ەوە وە یەوە"],
    "fa": ["ها", "ی یی ای", "ش شان"],
}
# In old Sorani spelling a non-joiner is part of a letter. In Farsi it parts words.
_EDGES = {"ckb": f"[^{_LETTER}{ZWNJ}]", "fa": f"[^{_LETTER}]"}


@cache
def macros() -> dict[str, tuple[str, str]]:
    """Parameters and body, by name."""
    patterns = _patterns()
    pieces = {
        "silent": f"[{_SILENT}]",
        "parting": rf"[{QUOTES}\s\pZ-]",
        # Writers join and part words freely, so one space may be there or not.
        "within_word": f"[{_SILENT}]* ?",
        "between_words": rf"[{_SILENT}{QUOTES}\t\pZ-]*",
        "lam_alef": f"[{_LAM_ALEF}]",
        **{f"edge_{code}": edge for code, edge in _EDGES.items()},
        **{f"endings_{code}": "".join(map(_one_of, slots)) for code, slots in _ENDINGS.items()},
    }
    letters = " ".join(
        f"WHEN contains({literal(alike)}, letter) THEN {literal(each)}" for alike, each in patterns.items()
    )
    named = " ".join(f"WHEN '{name}' THEN {literal(piece)}" for name, piece in pieces.items())
    lam_alef = literal(f"(?:{_spelt('لا')}|[{_LAM_ALEF}])")
    return {
        "letter_pattern": (
            "letter",
            f"CASE WHEN length(letter) = 2 THEN {lam_alef} {letters} ELSE regexp_escape(letter) END",
        ),
        "pattern_piece": ("piece", f"CASE piece {named} END"),
    }


@cache
def _patterns() -> dict[str, str]:
    """For each string of characters that are alike, the pattern that matches any of them."""
    forms: dict[str, str] = {}
    for form, plain in PRESENTATION_FORMS.items():
        forms[plain] = forms.get(plain, "") + form
    classes = [alike + "".join(forms.get(letter, "") for letter in alike) for alike in _ALIKE]
    return {alike: f"[{re.escape(alike)}]" + "+" * ("و" in alike) for alike in classes}  # و and وو are mixed up


def _spelt(word: str) -> str:
    return "".join(f"[{_SILENT}]*" + next(each for alike, each in _patterns().items() if c in alike) for c in word)


def _one_of(endings: str) -> str:
    return f"(?:{'|'.join(map(_spelt, endings.split()))})?"
