"""A watch list as one self-contained page: this week against last, by group, with charts and sentences."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import jinja2

from ..errors import HewalError
from ..text.languages import LANGUAGES
from . import coverage, questions
from .database import Row, Warehouse
from .filters import Filters
from .watchlist import Watched

_CHARTED_WINDOWS = 4
_SENTENCES = 3  # for each item and group
_LONGEST_WINDOW = 366


@dataclass
class Window:
    mentions: int
    articles: int
    tagged_articles: int
    caveat: str | None  # why the window is partial

    @property
    def share(self) -> float | None:
        return self.articles / self.tagged_articles if self.tagged_articles else None


@dataclass
class Group:
    name: str
    now: Window
    before: Window
    days: list[Row]
    sentences: list[Row]
    unlinked: str | None  # "not linked in Farsi"


@dataclass
class Item:
    typed: str
    name: str | None = None  # None where it couldn't be looked up
    is_phrase: bool = False
    groups: list[Group] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Report:
    earlier: date  # the first day of the window that is compared with
    since: date
    until: date
    filters: Filters
    items: list[Item]
    models: list[Row]  # language, model, articles
    gazetteer: str
    notes: list[str]

    def html(self) -> str:
        pages = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        languages = {code: language.name for code, language in LANGUAGES.items()}
        return pages.get_template("report.html").render(vars(self), made_at=datetime.now(UTC), languages=languages)


def make_report(
    warehouse: Warehouse, watched: Sequence[Watched], filters: Filters, *, days: int = 7, within: bool = False
) -> Report:
    """A name that can't be looked up is noted, and doesn't stop the others. Groups are languages unless set."""
    filters = replace(filters, by=filters.by or "language")
    scope = questions.scope(warehouse, filters)
    until = filters.until or questions.newest_day(warehouse, filters)
    days = (until - filters.since).days + 1 if filters.since else days
    if not 0 < days <= _LONGEST_WINDOW:
        raise HewalError(f"A report's period ends on {until}, and is from 1 to {_LONGEST_WINDOW} days long.")
    since, earlier, charted = (until - timedelta(days * count - 1) for count in (1, 2, _CHARTED_WINDOWS))
    items = [_item(warehouse, each, replace(filters, since=charted, until=until), since, within) for each in watched]

    models = warehouse.call("models_used", **scope | {"since": charted, "until": until, "group_by": None})
    notes = [note for item in items if item.name is None for note in item.notes]
    if all(item.name is None for item in items):
        raise HewalError(f"Nothing on the watch list could be looked up. {notes[0]}")
    for code, language in LANGUAGES.items():
        if sum(row["language"] == code for row in models) > 1:
            notes.append(
                f"This range mixes {language.name} models, so a change may be the tagger's and not the news's: "
                "`hewal tag` brings every article to the current one."
            )
    notes += coverage.left_out(warehouse, replace(filters, until=until))
    last = warehouse.rows("SELECT change, decided_at FROM gazetteer_history ORDER BY change DESC LIMIT 1")
    gazetteer = "revision {change}, of {decided_at:%Y-%m-%d %H:%M} UTC".format(**last[0]) if last else None
    settings = replace(filters, since=since, until=until)
    return Report(
        earlier, since, until, settings, items, models, gazetteer or "revision 0 (built-in names only)", notes
    )


def _item(warehouse: Warehouse, watched: Watched, charted: Filters, since: date, within: bool) -> Item:
    item = Item(watched.name or watched.text or "", is_phrase=watched.name is None)
    try:
        charted = replace(charted, labels=[watched.label]) if watched.label else charted
        names, texts = ([], [item.typed]) if item.is_phrase else ([item.typed], [])
        trend = questions.trend(warehouse, names, charted, texts=texts, within=within, per="day")
        recent = replace(charted, since=since)
        found = questions.context(warehouse, watched.name, recent, text=watched.text, within=within, limit=_SENTENCES)
    except HewalError as error:
        item.notes.append(str(error))
        return item

    item.name = trend.rows[0]["name"] if trend.rows else item.typed
    item.notes = [note for note in trend.notes if note.startswith("Not counted")]
    by_group = defaultdict(list)
    for row in trend.rows:
        by_group[row[str(charted.by)]].append(row)
    for name, rows in by_group.items():
        days = len(rows) // _CHARTED_WINDOWS
        sentences = [row for row in found.rows if row[str(charted.by)] == name]
        unlinked = next((row["note"] for row in rows if (row["note"] or "").startswith("not linked")), None)
        item.groups.append(
            Group(name, _window(rows[-days:]), _window(rows[-2 * days : -days]), rows, sentences, unlinked)
        )
    return item


def _window(days: list[Row]) -> Window:
    counts = (sum(row[column] or 0 for row in days) for column in ("mentions", "articles", "tagged_articles"))
    causes = list(dict.fromkeys(row["note"] for row in days if row["partial"]))
    if 0 < (gaps := sum(row["mentions"] is None for row in days)) < len(days):
        causes.append(f"no articles on {gaps} of its {len(days)} days")
    return Window(*counts, caveat="; ".join(causes) or None)
