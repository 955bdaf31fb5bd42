"""What the crawler remembers between runs: links that it has yet to store, and how each source has fared."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from ..warehouse.store import Store
from .database import transaction
from .failures import Reason, rest_after
from .listings import Link

_SCHEMA = """
CREATE TABLE IF NOT EXISTS sources (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS links (
    source TEXT, article_id TEXT, url TEXT, title TEXT, published TEXT,
    dated REAL,  -- orders the queue
    due_at REAL DEFAULT 0,  -- NULL once it is given up, or known to lead to an article with another id
    tried_at REAL DEFAULT 0,
    tries INTEGER DEFAULT 0,
    at_fault INTEGER DEFAULT 0,  -- it has failed while other articles were served
    reason TEXT,
    PRIMARY KEY (source, article_id)
);
CREATE INDEX IF NOT EXISTS queue ON links (source, tried_at, dated DESC) WHERE due_at IS NOT NULL
"""
_ONE_LINK = "WHERE source = ? AND article_id = ?"


@dataclass
class Outage:
    start: float
    end: float | None
    cause: str


@dataclass
class Record:
    """How a source has fared. Times are Unix times."""

    paused: bool = False
    time_zone: str = "UTC"
    first_run: float | None = None
    starts: list[float] = field(default_factory=list)  # of the latest runs
    seen_at: float | None = None  # when a run was last at work on it
    every: float | None = None  # the interval of the loop that last ran it
    last_success: float | None = None
    failure: str | None = None  # the cause, if the last run failed
    tagging_failure: str | None = None
    covered_until: float | None = None  # every link before this has been seen
    incomplete_runs: int = 0  # since then
    not_before: float = 0  # from Retry-After
    outages: list[Outage] = field(default_factory=list)
    alerted: bool = False
    keep_days: int = 90  # remembered, so that a run by hand doesn't erase the pages that the schedule keeps


class Waiting(NamedTuple):
    article_id: str
    link: Link
    tries: int
    at_fault: bool


class Ledger:
    def __init__(self, store: Store) -> None:
        self.path = store.root / "crawl" / "ledger.sqlite"

    def records(self) -> dict[str, Record]:
        with self._open(write=False) as database:
            return {name: _record(text) for name, text in database.execute("SELECT name, record FROM sources")}

    @contextmanager
    def changing(self, source: str) -> Iterator[Record]:
        with self._open() as database:
            row = database.execute("SELECT record FROM sources WHERE name = ?", [source]).fetchone()
            record = _record(row[0]) if row else Record()
            yield record
            database.execute("REPLACE INTO sources VALUES (?, ?)", [source, json.dumps(asdict(record))])

    def add(self, source: str, links: Iterable[tuple[str, Link, float]]) -> None:
        """Takes each link's id and time. One that was seen before keeps its tries."""
        with self._open() as database:
            database.executemany(
                """INSERT INTO links (source, article_id, url, title, published, dated) VALUES (?, ?, ?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET title = coalesce(title, excluded.title), published = excluded.published
                   WHERE published IS NULL AND excluded.published IS NOT NULL""",
                ((source, each, link.url, link.title, link.published, dated) for each, link, dated in links),
            )

    def due(self, source: str, run_start: float, count: int) -> list[Waiting]:
        """Links that this run has not tried: the newest of the untried first."""
        with self._open(write=False) as database:
            rows = database.execute(
                """SELECT article_id, url, title, published, tries, at_fault FROM links
                   WHERE source = ?1 AND due_at IS NOT NULL AND due_at <= ?2 AND tried_at <> ?2
                   ORDER BY tried_at, dated DESC LIMIT ?3""",
                [source, run_start, count],
            )
            return [Waiting(row[0], Link(*row[1:4]), row[4], bool(row[5])) for row in rows]

    def settle(self, source: str, stored: Iterable[str], aliases: Iterable[str] = ()) -> None:
        """The store knows its own articles, so only links that lead to another id need remembering."""
        with self._open() as database:
            database.executemany(f"DELETE FROM links {_ONE_LINK}", ((source, each) for each in stored))
            database.executemany(
                f"UPDATE links SET due_at = NULL, reason = NULL {_ONE_LINK}", ((source, each) for each in aliases)
            )

    def note_failures(self, source: str, run_start: float, failed: Iterable[tuple[Waiting, Reason]]) -> None:
        """Uses up no tries: it may turn out that the whole site is down."""
        with self._open() as database:
            database.executemany(
                f"UPDATE links SET tried_at = ?, reason = ? {_ONE_LINK}",
                ((run_start, reason, source, waiting.article_id) for waiting, reason in failed),
            )

    def charge(self, source: str, now: float, failed: Iterable[tuple[Waiting, Reason]], *, at_fault: bool) -> None:
        with self._open() as database:
            database.executemany(
                f"UPDATE links SET tries = tries + 1, due_at = ? + ?, at_fault = max(at_fault, ?) {_ONE_LINK}",
                ((now, rest_after(reason, waiting.tries + 1), at_fault, source, waiting.article_id)
                 for waiting, reason in failed),
            )  # fmt: skip

    def try_again(self, source: str) -> None:
        with self._open() as database:
            database.execute("UPDATE links SET due_at = 0, tries = 0 WHERE source = ? AND reason IS NOT NULL", [source])

    def counts(self) -> list[tuple[str, str | None, int, int]]:
        """By source and reason of the latest failure: how many links there are, and how many will be tried."""
        with self._open(write=False) as database:
            return database.execute(
                "SELECT source, reason, count(*), count(due_at) FROM links GROUP BY 1, 2"
            ).fetchall()

    def dropped(self) -> list[tuple[str, str, str, int, bool]]:
        with self._open(write=False) as database:
            rows = database.execute(
                """SELECT source, url, reason, tries, due_at IS NULL FROM links
                   WHERE reason IS NOT NULL ORDER BY source, tried_at DESC"""
            )
            return [(*row[:4], bool(row[4])) for row in rows]

    def _open(self, *, write: bool = True) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, _SCHEMA, write=write)


def _record(text: str) -> Record:
    fields = json.loads(text)
    return Record(**fields | {"outages": [Outage(**outage) for outage in fields["outages"]]})
