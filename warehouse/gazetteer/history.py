"""Every decision, in order. Rows are only ever added: an undo is a row too."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from .. import decisions
from ..store import Store

TABLE = "gazetteer_history"
SCHEMA = [
    f"""CREATE TABLE IF NOT EXISTS {TABLE} (
        id INTEGER PRIMARY KEY, action TEXT NOT NULL, language TEXT, name TEXT, key TEXT, label TEXT,
        to_language TEXT, to_name TEXT, to_key TEXT, to_label TEXT, undoes INTEGER,
        change INTEGER NOT NULL, decided_by TEXT NOT NULL, decided_at TEXT NOT NULL)"""
]


class Decision(NamedTuple):
    action: str  # accept, reject, relabel, rename, merge, split, english, outlet, boundary, skip or undo
    language: str = ""
    name: str = ""
    key: str = ""
    label: str | None = None  # None for all of the name's labels
    to_language: str = ""
    to_name: str = ""
    to_key: str = ""
    to_label: str = ""
    undoes: int | None = None
    change: int = 0  # decisions that were made together share a number, and are undone together
    decided_by: str = ""
    decided_at: str = ""


def read(store: Store) -> list[Decision]:
    with decisions.reading(store, TABLE) as connection:
        return read_from(connection) if connection else []


def read_from(connection: sqlite3.Connection) -> list[Decision]:
    rows = connection.execute(f"SELECT {', '.join(Decision._fields)} FROM {TABLE} ORDER BY id")
    return list(map(Decision._make, rows))


def append(connection: sqlite3.Connection, made: Sequence[Decision], who: str | None) -> int:
    """Adds decisions as one change, and returns its number."""
    (change,) = connection.execute(f"SELECT coalesce(max(change), 0) + 1 FROM {TABLE}").fetchone()
    stamp = {"change": change, "decided_by": who or decisions.current_user(), "decided_at": decisions.now()}
    connection.executemany(
        f"INSERT INTO {TABLE} ({', '.join(Decision._fields)}) VALUES ({', '.join('?' * len(Decision._fields))})",
        [decision._replace(**stamp) for decision in made],
    )
    return change


def in_force(history: Sequence[Decision]) -> list[Decision]:
    undone = {decision.undoes for decision in history}
    return [decision for decision in history if decision.change not in undone and decision.action != "undo"]


def revision(store: Store) -> str:
    """Changes with every decision that queries can see. The time tells a restored backup from what it replaced."""
    with decisions.reading(store, TABLE) as connection:
        last = f"SELECT change || ' at ' || decided_at FROM {TABLE} WHERE action <> 'skip' ORDER BY id DESC LIMIT 1"
        row = connection and connection.execute(last).fetchone()
        return row[0] if row else ""
