"""The questions, for Python, the command line and the web pages. Each runs its .sql file on what was typed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from ..errors import HewalError
from ..text.jalali import to_jalali
from ..text.languages import LANGUAGES
from . import coverage
from .answers import Answer, answer
from .coverage import newest_day, suitable_period
from .database import Row, Warehouse
from .entities.lookup import Found
from .filters import Filters, checked_phrase, entity
from .literals import literal

PERIODS = ("day", "week", "month")
CALENDARS = ("gregorian", "jalali")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MOST_ROWS = 100_000  # of one group, and periods of one trend

_EVERYTHING = Filters()
_ENTITY = ("entity_id", "name", "english", "label")


@dataclass
class _Subject:
    name: str
    arguments: dict[str, Any]
    found: Found | None = None
    notes: list[str] = field(default_factory=list)


def top(warehouse: Warehouse, filters: Filters = _EVERYTHING, *, limit: int = 20, own: bool = False) -> Answer:
    """The most mentioned entities. With `own`, an outlet's mentions of itself count too."""
    rows = warehouse.call("top", **scope(warehouse, filters), **_listing(filters, limit, own))
    columns = [*_ENTITY, "mentions", "articles", "share", "tagged_articles"]
    return answer(warehouse, filters, columns, rows, [], "No entity passes these filters.")


def rising(
    warehouse: Warehouse,
    filters: Filters = _EVERYTHING,
    *,
    days: int = 7,
    baseline_days: int = 28,
    min_articles: int = 4,
    min_score: float = 3,
    limit: int = 20,
    own: bool = False,
) -> Answer:
    """The recent window is the filters' range. Without one, it is `days` long and ends with the newest article."""
    if not (0 < days <= MOST_ROWS and 0 < baseline_days <= MOST_ROWS):
        raise HewalError(f"A window is between 1 and {MOST_ROWS:,} days long.")
    arguments = scope(warehouse, filters)
    until = filters.until or newest_day(warehouse, filters)
    since = filters.since or until - timedelta(min(days, until.toordinal()) - 1)
    if since > until:
        raise HewalError(f"The newest article is from {until}, before the window begins.")
    limits = {"baseline_days": baseline_days, "min_articles": min_articles, "min_score": min_score}
    rows = warehouse.call(
        "rising", **arguments | {"since": since, "until": until}, **limits, **_listing(filters, limit, own)
    )
    columns = [*_ENTITY, "score", "articles", "share", "tagged_articles"]
    columns += ["baseline_articles", "baseline_share", "baseline_tagged_articles"]
    notes = [f"Comparing {since} to {until} with the {baseline_days} days before."]
    return answer(warehouse, replace(filters, until=until), columns, rows, notes, "Nothing rose by more than chance.")


def related(
    warehouse: Warehouse,
    name: str | None = None,
    filters: Filters = _EVERYTHING,
    *,
    text: str | None = None,
    within: bool = False,
    min_articles: int = 2,
    limit: int = 20,
    own: bool = False,
) -> Answer:
    """The entities most strongly associated with a name or a phrase. `filters.labels` are theirs, not the name's."""
    arguments = scope(warehouse, filters)
    subject = _subject(warehouse, name, text, replace(filters, labels=()), within)
    arguments |= subject.arguments | _listing(filters, limit, own)
    rows = warehouse.call("related", **arguments, min_articles=min_articles)
    columns = [*_ENTITY, "score", "lift", "articles", "subject_articles", "share", "tagged_articles"]
    nothing = f"No entity is in {min_articles} or more articles with {subject.name}, and more than by chance."
    return answer(warehouse, filters, columns, rows, subject.notes, nothing)


def context(
    warehouse: Warehouse,
    name: str | None = None,
    filters: Filters = _EVERYTHING,
    *,
    text: str | None = None,
    within: bool = False,
    limit: int = 20,
) -> Answer:
    """The newest sentences with a name or a phrase. `surface` starts at `position` in `sentence`."""
    arguments = scope(warehouse, filters)
    subject = _subject(warehouse, name, text, filters, within)
    rows = warehouse.call("context", **subject.arguments, **arguments, row_limit=_limit(limit))
    columns = ["published_on", "source", "language", "sentence", "url", "title", "article_id", "surface", "position"]
    return answer(warehouse, filters, columns, rows, subject.notes, f"No sentence with {subject.name} passes.")


def trend(
    warehouse: Warehouse,
    names: str | Sequence[str] = (),
    filters: Filters = _EVERYTHING,
    *,
    texts: Sequence[str] = (),
    within: bool = False,
    per: str | None = None,
    calendar: str = "gregorian",
    week_start: str | None = None,
) -> Answer:
    """A row for each name or phrase, group and period. `per` suits the range unless it is given.

    Weeks start on Monday, or on Saturday in the Jalali calendar. A gap, and a group that the name isn't linked in,
    have NULL counts.
    """
    week_start = week_start or ("saturday" if calendar == "jalali" else "monday")
    for value, choices in ((per or "day", PERIODS), (calendar, CALENDARS), (week_start, WEEKDAYS)):
        if value not in choices:
            raise HewalError(f"{value!r} isn't one of {', '.join(choices)}.")
    arguments = scope(warehouse, filters)
    asked = [(name, None) for name in ([names] if isinstance(names, str) else names)] + [(None, each) for each in texts]
    subjects = [_subject(warehouse, name, text, filters, within) for name, text in asked or [(None, None)]]
    if coverage.length(warehouse, filters) > MOST_ROWS:
        raise HewalError(f"A trend covers {MOST_ROWS:,} days at most: narrow the range.")
    per = per or suitable_period(warehouse, filters)
    shape = {"per": per, "calendar": calendar, "week_start": WEEKDAYS.index(week_start) + 1}

    rows, notes = [], []
    for subject in subjects:
        linked = sorted(subject.found.languages) if subject.found else list(LANGUAGES)
        unlinked = "not linked in " + " or ".join(each.name for code, each in LANGUAGES.items() if code not in linked)
        found = warehouse.call("trend", **subject.arguments, **arguments, **shape, linked_in=linked)
        for row in found:
            row["name"] = subject.name
            row["note"] = row["note"] if row.pop("linked") else unlinked
            if row["period"] and calendar == "jalali":
                row["jalali"] = "{:04}-{:02}-{:02}".format(*to_jalali(row["period"]))[: 7 if per == "month" else 10]
        rows += [row for row in found if row["period"]]
        notes += subject.notes + [
            _undated_note(row) for row in found if not row["period"] and row["mentions"] is not None
        ]
    columns = ["name", "period", *["jalali"] * (calendar == "jalali"), "mentions", "articles", "share"]
    columns += ["tagged_articles", "partial", "note"]
    return answer(warehouse, filters, columns, rows, notes, "No dated article passes these filters.")


def volume(warehouse: Warehouse, filters: Filters = _EVERYTHING, *, per: str = "day") -> Answer:
    """Tagged articles by period, which is named by its first day. Undated ones are in a last row with no day."""
    rows = warehouse.call("volume", per=per, **scope(warehouse, filters))
    return answer(warehouse, filters, ["published_on", "tagged_articles"], rows, [], "No article passes.")


def spellings(warehouse: Warehouse, name: str, *, language: str | None = None, limit: int = 50) -> Answer:
    """The forms that count as an entity, most frequent first."""
    subject = entity(warehouse, name, language).entity_ids
    rows = warehouse.call("spellings", subject=subject, row_limit=_limit(limit))
    return Answer(["surface", "language", "label", "mentions"], rows)


def article(warehouse: Warehouse, article_id: str) -> tuple[Row, list[Row]]:
    """An article, and its rows of `entity_mentions` in reading order."""
    if not (found := warehouse.rows(f"FROM articles WHERE article_id = {literal(article_id)}")):
        raise HewalError(f"There is no article {article_id!r} in the store.")
    mentions = warehouse.call("article_mentions", wanted=article_id)
    for mention in mentions:
        mention["surface"] = found[0][mention["field"]][mention["start_char"] : mention["end_char"]]
    return found[0], mentions


def scope(warehouse: Warehouse, filters: Filters) -> dict[str, Any]:
    """The filters as a macro's arguments, once it is known that there is something to ask about."""
    if not warehouse.snapshot.mentions:
        cure = (
            "`hewal tag` tags its articles" if warehouse.snapshot.articles else "`hewal run` or `hewal import` fills it"
        )
        raise HewalError(f"The store at {warehouse.store.root} has no mentions yet: {cure}.")
    return filters.arguments(warehouse)


def _listing(filters: Filters, limit: int, own: bool) -> dict[str, Any]:
    return {"labels": filters.labels or None, "row_limit": _limit(limit), "own": own}


def _limit(limit: int) -> int:
    if not 0 < limit <= MOST_ROWS:
        raise HewalError(f"The limit lies between 1 and {MOST_ROWS:,}.")
    return limit


def _subject(warehouse: Warehouse, name: str | None, text: str | None, filters: Filters, within: bool) -> _Subject:
    if name is None and text is not None:
        return _Subject(text, {"phrase": checked_phrase(text)})
    if name is None or text is not None:
        raise HewalError("Give either a name or, with --text, a phrase.")
    label = filters.labels[0] if len(filters.labels) == 1 else None
    found = entity(warehouse, name, filters.language, label, within)
    notes = [f"Not counted, though spelt alike: {'; '.join(map(str, found.others[:3]))}."] if found.others else []
    if missing := [
        each for each in ([filters.language] if filters.language else LANGUAGES) if each not in found.languages
    ]:
        stored = {row["language"] for row in warehouse.coverage}
        notes += [f"{found.name} is not linked in {LANGUAGES[each].name}." for each in missing if each in stored]
    arguments = {"subject": found.entity_ids} | ({"labels": filters.labels} if len(filters.labels) > 1 else {})
    return _Subject(found.name, arguments, found, notes)


def _undated_note(row: Row) -> str:
    where = f" ({row['group']})" if row["group"] else ""
    counts = f"{row['articles']:,} of {row['tagged_articles']:,}, with {row['mentions']:,} mentions"
    return f"Undated articles{where} are in no period. {row['name']} is in {counts}."
