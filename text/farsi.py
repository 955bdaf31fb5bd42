"""Farsi spelling. KLPT is never used on it: it would turn روسیه (Russia) into ڕوسیه."""

from .language import Language
from .spelling import ZWNJ, Replacements, compose, plain_characters

_plain = plain_characters(
    dict.fromkeys("يىےئ", "ی")
    | dict.fromkeys("كڪ", "ک")
    | dict.fromkeys("ةۀەھہ", "ه")
    | dict.fromkeys("أإٱ", "ا")
    | {"ؤ": "و", "ء": "", ZWNJ: ""}
)


def normalise(words: str) -> str:
    return _plain(compose(words)).lower()


FARSI = Language(
    code="fa",
    name="Farsi",
    labels=("PER", "LOC", "ORG", "DATE", "TIME", "MONEY", "PERCENT"),
    time_zone="Asia/Tehran",
    normalise=normalise,
    fold_key=Replacements({"آ": "ا"}),
    # Writers use a space and a non-joiner for the same joint, so both cut alike.
    separators=ZWNJ,
    numbers_take_endings=False,
)
