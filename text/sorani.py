"""Sorani (Central Kurdish) spelling, normalised by KLPT."""

import re
from functools import cache
from typing import Any

from .language import Language
from .spelling import QUOTES, ZWNJ, Replacements, compose, plain_characters

# In presentation forms, a heh that doesn't join the next letter is the vowel ە.
_vowel_forms = Replacements(dict.fromkeys("\N{ARABIC LETTER HEH ISOLATED FORM}\N{ARABIC LETTER HEH FINAL FORM}", "ە"))
# Applied before KLPT, whose result would otherwise depend on a tatweel or a direction mark after a heh.
_plain = plain_characters({"\N{ARABIC LETTER HEH DOACHASHMEE}": "ه", "\N{ARABIC LETTER HEH GOAL}": "ه", "ۀ": "ە"})
# Old spelling omits the non-joiner at the end of a word.
_FINAL_HEH = re.compile(f"ه(?![\\w{ZWNJ}])")


@cache
def _klpt() -> Any:
    from klpt.preprocess import Preprocess

    return Preprocess("Sorani", "Arabic", numeral="Latin")


def normalise(words: str) -> str:
    words = _FINAL_HEH.sub("ە", _plain(compose(_vowel_forms(words))))
    # KLPT strips the ends of its input, which would lose an empty first or last word.
    return _klpt().standardize(_klpt().normalize(f"| {words} |"))[2:-2].lower()


SORANI = Language(
    code="ckb",
    name="Sorani",
    labels=("PER", "LOC", "ORG", "DATE", "MISC"),
    time_zone="Asia/Baghdad",
    normalise=normalise,
    fold_key=Replacements({"ڕ": "ر", "ڵ": "ل"}),
    # The training corpus has no quote marks, so the tagger reads past them.
    separators=QUOTES,
    numbers_take_endings=True,
)
