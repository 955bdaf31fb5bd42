"""Spelling differences that mean the same in every language written in the Arabic script."""

import re
import unicodedata
from collections.abc import Mapping

ZWNJ = "\N{ZERO WIDTH NON-JOINER}"
TATWEEL = "\N{ARABIC TATWEEL}"
QUOTES = "\"'`«»‹›“”„‟‘’‚‛"

# Characters that change how text is drawn and nothing else: direction marks, joiners, variation selectors.
INVISIBLE = "".join(
    chr(code)
    for first, last in [(0xAD, 0xAD), (0x61C, 0x61C), (0x200D, 0x200F), (0x202A, 0x202E), (0x2060, 0x2069),
                        (0xFE00, 0xFE0F), (0xFEFF, 0xFEFF)]
    for code in range(first, last + 1)
) + TATWEEL  # fmt: skip
VOWEL_MARKS = "".join(map(chr, [*range(0x64B, 0x660), 0x670]))

DIGITS = {chr(zero + value): str(value) for zero in (0x660, 0x6F0) for value in range(10)}
PUNCTUATION = {
    **dict.fromkeys(QUOTES, '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    ",": "،",
    ";": "؛",
    "?": "؟",
    "\N{ARABIC FULL STOP}": ".",
    "\N{ARABIC PERCENT SIGN}": "%",
    "\N{ARABIC DECIMAL SEPARATOR}": ".",
    "\N{ARABIC THOUSANDS SEPARATOR}": "،",
}
PRESENTATION_FORMS = {
    form: plain
    for form in map(chr, [*range(0xFB50, 0xFE00), *range(0xFE70, 0xFEFD)])
    # Some forms expand to several words, which must stay one token.
    if (plain := unicodedata.normalize("NFKC", form).replace(" ", "")) != form
}
# Letters that some keyboards type as a base letter and a combining mark.
_COMBINING = "\N{ARABIC MADDAH ABOVE}\N{ARABIC HAMZA ABOVE}\N{ARABIC HAMZA BELOW}"
_DECOMPOSED = re.compile(f"[اوی\N{ARABIC LETTER YEH}][{_COMBINING}]")
_FEW = 4  # characters, which are quicker to look for one at a time


class Replacements:
    """Replaces single characters, many times faster than `str.translate` when few of them occur."""

    def __init__(self, *tables: Mapping[str, str]) -> None:
        """Each table applies to the output of those before it."""
        self.table: dict[str, str] = {}
        for table in tables:
            codes = str.maketrans(dict(table))
            self.table = dict(table) | {old: new.translate(codes) for old, new in self.table.items()}
        self.table = {old: new for old, new in self.table.items() if old != new}
        self._next = re.compile(f"[{re.escape(''.join(self.table))}]").search

    def __call__(self, text: str) -> str:
        if len(self.table) <= _FEW:
            for old, new in self.table.items():
                text = text.replace(old, new)
            return text
        position = 0
        while found := self._next(text, position):
            position = found.start()
            text = text.replace(found[0], self.table[found[0]])
        return text


def plain_characters(*rules: Mapping[str, str]) -> Replacements:
    """The replacements that every language makes, followed by a language's own."""
    return Replacements(PRESENTATION_FORMS, dict.fromkeys(INVISIBLE + VOWEL_MARKS, ""), DIGITS, PUNCTUATION, *rules)


def compose(text: str) -> str:
    if not any(mark in text for mark in _COMBINING):  # far quicker than the pattern
        return text
    return _DECOMPOSED.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)


latin_digits = Replacements(DIGITS)
