"""What Hewal needs to know about a language."""

from collections.abc import Callable
from dataclasses import dataclass

from .spelling import Replacements


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    labels: tuple[str, ...]
    time_zone: str  # where most of its outlets are
    # Rewrites space-separated words in one spelling. It never adds or removes a space or a line end.
    normalise: Callable[[str], str]
    # Further differences that tell words apart, but that writers of one name mix freely.
    fold_key: Replacements
    # Characters that end a word as a space does.
    separators: str
    # Whether `25ی` (the 25th) is one token.
    numbers_take_endings: bool
