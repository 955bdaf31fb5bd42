"""The filters in a page's address, and the choices that its form offers."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

from ..errors import HewalError
from ..warehouse import questions
from ..warehouse.coverage import newest_day
from ..warehouse.database import Warehouse
from ..warehouse.filters import GROUPINGS, Filters, entity, read_day
from ..warehouse.keys import LABELS
from ..warehouse.source_collections import read_collections
from .addresses import all_typed, ticked, typed, whole_number
from .current import warehouse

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
    with_name: str | None  # as people write it: the address may give an id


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
    warehouse().ask(questions.scope, filters)  # one message for the page, instead of the same in every panel
    companion = filters.with_name and entity(warehouse(), filters.with_name, filters.language).name
    scope = Scope(filters, None, ticked("own"), companion)
    if since or until or typed("last") == "all":
        return scope
    last = whole_number("last", 36_500) or (USUAL_DAYS if warehouse().ask(choices).articles > SMALL_STORE else None)
    if last and (newest := warehouse().ask(_newest_day, filters)):
        first = newest - timedelta(min(last, newest.toordinal()) - 1)
        return replace(scope, filters=replace(filters, since=first, until=newest), last=last)
    return scope


def choices(current: Warehouse) -> Choices:
    sources, sections, languages = (
        sorted({row[column] for row in current.coverage} - {None}) for column in ("source", "section", "language")
    )
    count = sum(row["articles"] for row in current.coverage)
    return Choices(count, sources, sections, languages, sorted(read_collections(current.store)))


def _newest_day(current: Warehouse, filters: Filters) -> date | None:
    try:
        return newest_day(current, filters)
    except HewalError:  # none has a date
        return None


def _confidence() -> float | None:
    value = typed("min_confidence")
    try:
        return float(value) if value else None
    except ValueError:
        raise HewalError(f"A confidence is a number between 0 and 1, not {value!r}.") from None
