"""Which days the store's articles cover, and which articles an answer can't count."""

from datetime import date

from ..errors import HewalError
from .database import Row, Warehouse
from .filters import Filters

_LONGEST_DAILY, _LONGEST_WEEKLY = 92, 731  # days


def newest_day(warehouse: Warehouse, filters: Filters) -> date:
    """Of the tagged articles from these sources, sections and language."""
    if not (days := [row["last_day"] for row in _passing(warehouse, filters) if row["last_day"]]):
        raise HewalError("No tagged article that passes these filters has a date.")
    return max(days)


def length(warehouse: Warehouse, filters: Filters) -> int:
    """The days from the first of the filters' range to its last. An open end stops where the articles do."""
    rows = [] if filters.since and filters.until else _passing(warehouse, filters)
    first = filters.since or min((row["first_day"] for row in rows if row["first_day"]), default=None)
    last = filters.until or max((row["last_day"] for row in rows if row["last_day"]), default=None)
    return (last - first).days if first and last else 0


def suitable_period(warehouse: Warehouse, filters: Filters) -> str:
    days = length(warehouse, filters)
    return "day" if days <= _LONGEST_DAILY else "week" if days <= _LONGEST_WEEKLY else "month"


def left_out(warehouse: Warehouse, filters: Filters) -> list[str]:
    """Sentences about the articles that are undated where dates matter, or not tagged yet."""
    notes = []
    if (filters.since or filters.until) and (undated := sum(row["undated"] for row in _passing(warehouse, filters))):
        notes.append(f"Left out by the dates: {undated:,} undated article{'s' * (undated != 1)}.")
    if (untagged := warehouse.snapshot.untagged()) > 0:
        notes.append(f"Left out until `hewal tag` has run: {untagged:,} article{'s' * (untagged != 1)}.")
    return notes


def _passing(warehouse: Warehouse, filters: Filters) -> list[Row]:
    wanted = filters.origins(warehouse)
    return [
        row
        for row in warehouse.coverage
        if all(values is None or row[name.removesuffix("s")] in values for name, values in wanted.items())
    ]
