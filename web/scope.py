"""The filters in a page's address, and the choices that its form offers."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

from ..errors import HewalError
from ..warehouse import questions
from ..warehouse.database import Warehouse
from ..warehouse.filters import GROUPINGS, Filters, read_day
from ..warehouse.keys import LABELS
from .addresses import all_typed, ticked, typed, whole_number
from .current import edition

# With no dates, a small store is shown whole, as on the command line. A larger one opens on its latest days.
SMALL_STORE, USUAL_DAYS = 50_000, 30


class Choices(NamedTuple):
    articles: int
    sources: list[str]
    sections: list[str]
    languages: list[str]
    collections: list[str]
    groupings: tuple[str, ...] = GROUPINGS
    labels: tuple[str, ...] = LABELS


@dataclass(frozen=True)
class Scope:
    filters: Filters
    last: int | None  # the days up to the newest article, where these set the range
    own: bool  # whether an outlet's mentions of itself are listed


def read_scope() -> Scope:
    since, until = typed("since"), typed("until")
    filters = Filters(
        since=read_day(since) if since else None,
        until=read_day(until, last=True) if until else None,
        sources=all_typed("source"),
        collection=typed("collection"),
        sections=all_typed("section"),
        language=typed("language"),
        labels=all_typed("label"),
        min_confidence=_confidence(),
        with_name=typed("with"),
        with_text=typed("with_text"),
        by=typed("by"),
        stories=ticked("stories"),
    )
    edition().ask(questions.scope, filters)  # one message for the page, instead of the same in every panel
    if since or until or typed("last") == "all":
        return Scope(filters, None, ticked("own"))
    last = whole_number("last", 36_500) or (USUAL_DAYS if edition().ask(choices).articles > SMALL_STORE else None)
    if last and (newest := edition().ask(_newest_day, filters)):
        first = newest - timedelta(min(last, newest.toordinal()) - 1)
        return Scope(replace(filters, since=first, until=newest), last, ticked("own"))
    return Scope(filters, None, ticked("own"))


def choices(warehouse: Warehouse) -> Choices:
    rows = warehouse.rows("SELECT source, section, language, count(*) AS articles FROM tagged_articles GROUP BY ALL")
    distinct = [sorted({row[column] for row in rows} - {None}) for column in ("source", "section", "language")]
    collections = warehouse.rows("SELECT DISTINCT collection FROM collections ORDER BY ALL")
    sources, sections, languages = distinct
    count = sum(row["articles"] for row in rows)
    return Choices(count, sources, sections, languages, [row["collection"] for row in collections])


def _newest_day(warehouse: Warehouse, filters: Filters) -> date | None:
    try:
        return questions.newest_day(warehouse, filters)
    except HewalError:  # none has a date
        return None


def _confidence() -> float | None:
    value = typed("min_confidence")
    try:
        return float(value) if value else None
    except ValueError:
        raise HewalError(f"A confidence is a number between 0 and 1, not {value!r}.") from None
