"""The ordinary ways in which one text is written."""

import re
import unicodedata

from hewal.text.spelling import TATWEEL, ZWNJ


def _digits(zero):
    return lambda text: re.sub(r"\d", lambda digit: chr(zero + int(digit[0])), text)


def _form(letter):
    name = unicodedata.name(letter[0])
    for place in ("INITIAL", "FINAL"):
        try:
            return unicodedata.lookup(f"{name} {place} FORM")
        except KeyError:
            continue
    return letter[0]


SPELLINGS = {
    "Arabic yeh and kaf": lambda text: text.replace("ی", "ي").replace("ک", "ك"),
    "old Sorani vowel": lambda text: text.replace("ە", f"ه{ZWNJ}"),
    "old Sorani vowel, bare at the end": lambda text: re.sub(r"ە\b", "ه", text).replace("ە", f"ه{ZWNJ}"),
    "Latin digits": _digits(0x30),
    "Arabic digits": _digits(0x660),
    "Persian digits": _digits(0x6F0),
    "no-break spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    "tatweel": lambda text: re.sub(r"([هلمنبس])(?=\w)", rf"\1{TATWEEL * 2}", text),
    "direction marks": lambda text: re.sub(r"\b", "\N{RIGHT-TO-LEFT MARK}", f"\N{RIGHT-TO-LEFT EMBEDDING}{text}"),
    "presentation forms": lambda text: re.sub("[\u0621-\u064a\u0671-\u06d3]", _form, text),
}
