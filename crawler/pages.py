"""Compressed copies of recent pages, kept so that articles can be read again after a fix."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple

from ..warehouse.store import Store
from .database import transaction
from .listings import Link

_SCHEMA = """
CREATE TABLE IF NOT EXISTS pages (
    article_id TEXT UNIQUE, source TEXT, fetched_at REAL, url TEXT, title TEXT, published TEXT, page BLOB
);
CREATE INDEX IF NOT EXISTS age ON pages (source, fetched_at)
"""
_BATCH = 500


class Page(NamedTuple):
    article_id: str
    source: str
    fetched_at: float
    link: Link
    packed: bytes

    @property
    def html(self) -> str:
        return zlib.decompress(self.packed).decode()


def pack(html: str) -> bytes:
    return zlib.compress(html.encode(errors="replace"), 5)


def keep(store: Store, pages: Iterable[Page]) -> None:
    with _open(store) as database:
        rows = ((*page[:3], *page.link[:3], page.packed) for page in pages)
        database.executemany("REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def kept(store: Store) -> Iterator[list[Page]]:
    """In batches, in the order of their fetching. No lock is held between batches."""
    last = 0
    while True:
        with _open(store, write=False) as database:
            query = "SELECT rowid, * FROM pages WHERE rowid > ? ORDER BY rowid LIMIT ?"
            rows = database.execute(query, [last, _BATCH]).fetchall()
        if not rows:
            return
        last = rows[-1][0]
        yield [Page(row[1], row[2], row[3], Link(*row[4:7]), row[7]) for row in rows]


def expire(store: Store, before: Mapping[str, float]) -> None:
    """Takes a time for each source. SQLite reuses the space, so the file stops growing."""
    with _open(store) as database:
        database.executemany("DELETE FROM pages WHERE source = ? AND fetched_at < ?", before.items())


def forget(store: Store, article_ids: Iterable[str]) -> None:
    """Erases the pages of articles that an operator removed."""
    if (store.root / "crawl").exists():
        with _open(store) as database:
            database.executemany("DELETE FROM pages WHERE article_id = ?", ([each] for each in article_ids))


def _open(store: Store, *, write: bool = True) -> AbstractContextManager[sqlite3.Connection]:
    return transaction(store.root / "crawl" / "pages.sqlite", _SCHEMA, write=write)
