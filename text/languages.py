"""The languages that Hewal reads."""

from ..errors import HewalError
from .farsi import FARSI
from .language import Language
from .sorani import SORANI

LANGUAGES = {language.code: language for language in (SORANI, FARSI)}

_OTHER_NAMES = {"ku": SORANI, "kurdish": SORANI, "persian": FARSI, "fas": FARSI, "per": FARSI, "pes": FARSI}
_BY_NAME = LANGUAGES | {language.name.lower(): language for language in LANGUAGES.values()} | _OTHER_NAMES


def find_language(name: str) -> Language:
    """The language with this code or English name, in any letter case. A region, as in `fa-IR`, is ignored."""
    language = _BY_NAME.get(name.strip().lower().replace("_", "-").partition("-")[0])
    if language is None:
        known = " or ".join(f"{each.code} ({each.name})" for each in LANGUAGES.values())
        raise HewalError(f"Hewal doesn't read the language {name!r}: use {known}.")
    return language
