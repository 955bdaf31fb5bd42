"""The filters that every question takes, as people type them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date, timedelta
from typing import Any

from ..errors import HewalError
from ..text.languages import find_language
from ..text.spelling import latin_digits
from .database import Warehouse
from .entities.lookup import Found, find
from .keys import LABELS
from .source_collections import read_collections

GROUPINGS = ("language", "source", "collection")
_LONGEST_PHRASE = 200


@dataclass(frozen=True)
class Filters:
    since: date | None = None  # both ends count
    until: date | None = None
    sources: Sequence[str] = ()
    collection: str | None = None  # its sources are added to `sources`
    sections: Sequence[str] = ()
    language: str | None = None
    labels: Sequence[str] = ()  # of the entities listed, or of the one asked about; "all" is every label
    min_confidence: float | None = None
    with_name: str | None = None  # only articles that mention this entity
    with_text: str | None = None  # only articles that hold this phrase
    by: str | None = None  # one of GROUPINGS
    stories: bool = False  # count each story once

    def __post_init__(self) -> None:
        for name in ("sources", "sections", "labels"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, (value,))
        if self.since and self.until and self.since > self.until:
            raise HewalError(f"The range ends ({self.until}) before it begins ({self.since}).")
        if self.by not in (None, *GROUPINGS):
            raise HewalError(f"Groups are by language, source or collection, not by {self.by!r}.")
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise HewalError(f"A confidence lies between 0 and 1, and {self.min_confidence} doesn't.")
        labels = _among([part for each in self.labels for part in each.split(",")], [*LABELS, "all"], "label")
        object.__setattr__(self, "labels", LABELS if "all" in labels else tuple(labels))
        object.__setattr__(self, "language", find_language(self.language).code if self.language else None)

    def describe(self) -> dict[str, str]:
        """Those that are set, in words."""
        values = {field.name.replace("_", " "): getattr(self, field.name) for field in fields(self)}
        worded = {name: ", ".join(v) if isinstance(v, list | tuple) else v for name, v in values.items()}
        return {name: "counted once" if value is True else str(value) for name, value in worded.items() if value}

    def origins(self, warehouse: Warehouse) -> dict[str, list[str] | None]:
        """The sources, sections and languages that pass, as the store spells them. None lets all pass."""
        sources = _stored(warehouse, "source", self.sources)
        if self.collection:
            collections = read_collections(warehouse.store)
            sources += collections[_among([self.collection], list(collections), "collection")[0]]
        return {
            "sources": sources or None,
            "sections": _stored(warehouse, "section", self.sections) or None,
            "languages": [self.language] if self.language else None,
        }

    def arguments(self, warehouse: Warehouse) -> dict[str, Any]:
        """As the SQL macro `selection` takes them. A name that matches nothing in the store is an error."""
        if self.by == "collection" and not read_collections(warehouse.store):
            raise HewalError("There are no collections yet: `hewal collection set NAME SOURCE…` makes one.")
        return self.origins(warehouse) | {
            "since": self.since,
            "until": self.until,
            "min_confidence": self.min_confidence,
            "with_entity": entity(warehouse, self.with_name, self.language).entity_ids if self.with_name else None,
            "with_phrase": None if self.with_text is None else checked_phrase(self.with_text),
            "group_by": self.by,
            "one_per_story": self.stories,
        }


def entity(
    warehouse: Warehouse, name: str, language: str | None = None, label: str | None = None, within: bool = False
) -> Found:
    """What a typed name means. The questions of one page or report look it up once."""
    return warehouse.ask(find, name, language=language, label=label, within=within)


def read_day(typed: str, *, last: bool = False) -> date:
    """A date in either calendar, or `30d` for 30 days ago. A year or month gives its first day, or its `last`."""
    from ..text.dates import read_date

    plain = latin_digits(typed.strip())
    if ago := re.fullmatch(r"(\d{1,4})([dw])", plain):
        return date.today() - timedelta(int(ago[1]) * (7 if ago[2] == "w" else 1))
    if period := re.fullmatch(r"(\d{4})(?:[-/](0?[1-9]|1[0-2]))?", plain):
        year, month = int(period[1]), int(period[2] or (12 if last else 1))
        year, month = divmod(year * 12 + month - 1 + last, 12)
        return read_date(f"{year}-{month + 1:02}-01").on - timedelta(last)
    return read_date(typed).on


def checked_phrase(phrase: str) -> str:
    if not any(character.isalnum() and character != "\N{ARABIC TATWEEL}" for character in phrase):
        raise HewalError(f"The phrase {phrase!r} has no letter or digit to search for.")
    if len(phrase) > _LONGEST_PHRASE:
        raise HewalError(f"A phrase may have {_LONGEST_PHRASE} characters at most.")
    return phrase


def stored_sources(warehouse: Warehouse, typed: Sequence[str]) -> tuple[list[str], list[str]]:
    """Typed sources as the store spells them, and those among them that it has no article from."""
    known = {_plain(row["source"]): row["source"] for row in warehouse.rows("SELECT DISTINCT source FROM articles")}
    sources = [known.get(_plain(name), name.strip().casefold()) for name in typed]
    return sources, [source for source in sources if source not in known.values()]


def _stored(warehouse: Warehouse, column: str, typed: Sequence[str]) -> list[str]:
    if not typed:
        return []
    return _among(typed, sorted({row[column] for row in warehouse.coverage} - {None}), column)


def _among(typed: Sequence[str], known: Sequence[str], kind: str) -> list[str]:
    """The known values that the typed ones are, in any letter case and spelling."""
    found = []
    for name in typed:
        if not (same := [each for each in known if _plain(each) == _plain(name)]):
            choices = ", ".join(known[:20]) + ("…" if len(known) > 20 else "") or "none"
            raise HewalError(f"There is no {kind} called {name!r} here (there are: {choices}).")
        found += same
    return found


def _plain(name: str) -> str:
    return "".join(find_language("fa").normalise(name).split())
