"""The loop's tables in the store's file of human work."""

import json
import sqlite3
from contextlib import AbstractContextManager
from typing import NamedTuple

from ..errors import HewalError
from ..models.examples import Span
from ..warehouse import decisions
from ..warehouse.store import Store
from .records import Sentence, Spans

# A label is one person's reading. A correction or a settlement is made with the earlier ones in view, and ends them.
LABEL, CORRECTION, SETTLEMENT, SKIP = "label", "correction", "settlement", "skip"

_SCHEMA = [
    # `place`, `model` and `guesses` are set for sentences that the queue chose. `exported` counts files.
    """CREATE TABLE IF NOT EXISTS review_sentences (
        sentence_id TEXT PRIMARY KEY, language TEXT NOT NULL, article_id TEXT, field TEXT, start INTEGER NOT NULL,
        text TEXT NOT NULL, purpose TEXT NOT NULL, readers INTEGER NOT NULL,
        place INTEGER, model TEXT, guesses TEXT NOT NULL DEFAULT '[]', exported INTEGER NOT NULL DEFAULT 0)""",
    "CREATE INDEX IF NOT EXISTS review_queue ON review_sentences (language, place)",
    # No reading is ever changed. `origin` tells which version of which file an imported one came from.
    """CREATE TABLE IF NOT EXISTS review_labels (
        id INTEGER PRIMARY KEY, sentence_id TEXT NOT NULL, annotator TEXT NOT NULL, kind TEXT NOT NULL,
        spans TEXT NOT NULL, saw_guesses INTEGER NOT NULL, labelled_at TEXT NOT NULL, origin TEXT, undone_at TEXT)""",
    "CREATE INDEX IF NOT EXISTS review_labels_by_sentence ON review_labels (sentence_id)",
    """CREATE TABLE IF NOT EXISTS review_loans (
        sentence_id TEXT NOT NULL, holder TEXT NOT NULL, until REAL NOT NULL, PRIMARY KEY (sentence_id, holder))""",
    """CREATE TABLE IF NOT EXISTS review_settings (
        name TEXT NOT NULL, value NOT NULL, set_by TEXT NOT NULL, set_at TEXT NOT NULL)""",
]
SENTENCE_COLUMNS = ", ".join(Sentence._fields)


class Reading(NamedTuple):
    annotator: str
    kind: str
    spans: Spans
    saw_guesses: bool
    labelled_at: str


def writing(store: Store) -> AbstractContextManager[sqlite3.Connection]:
    return decisions.transaction(store, _SCHEMA)


def reading(store: Store) -> AbstractContextManager[sqlite3.Connection | None]:
    return decisions.reading(store, "review_labels")


def select(store: Store, query: str, *parameters: object) -> list[tuple]:
    with reading(store) as connection:
        return connection.execute(query, parameters).fetchall() if connection else []


def find_sentence(connection: sqlite3.Connection, sentence_id: str) -> Sentence:
    query = f"SELECT {SENTENCE_COLUMNS} FROM review_sentences WHERE sentence_id = ?"
    if not (row := connection.execute(query, [sentence_id]).fetchone()):
        raise HewalError("That sentence is not in this store's queue: its article may have been removed.")
    return Sentence(*row)


def add_sentence(connection: sqlite3.Connection, sentence: Sentence, **more: object) -> None:
    values = sentence._asdict() | more
    marks = ", ".join("?" * len(values))
    connection.execute(
        f"INSERT OR IGNORE INTO review_sentences ({', '.join(values)}) VALUES ({marks})", list(values.values())
    )


def add_reading(connection: sqlite3.Connection, sentence_id: str, made: Reading, origin: str | None = None) -> None:
    """A browser that lost the answer sends an action again, which must not need undoing twice."""
    latest = connection.execute(
        """SELECT annotator, kind = ?, spans FROM review_labels
        WHERE sentence_id = ? AND undone_at IS NULL AND (annotator = ? OR kind NOT IN (?, ?)) ORDER BY id DESC""",
        [SKIP, sentence_id, made.annotator, LABEL, SKIP],
    ).fetchone()
    repeats = latest == (made.annotator, made.kind == SKIP, json.dumps(made.spans))
    if origin or made.kind == SETTLEMENT or not repeats:
        connection.execute(
            f"INSERT INTO review_labels ({', '.join(Reading._fields)}, sentence_id, origin) VALUES (?,?,?,?,?,?,?)",
            [made.annotator, made.kind, json.dumps(made.spans), *made[3:], sentence_id, origin],
        )
    connection.execute("DELETE FROM review_loans WHERE sentence_id = ? AND holder = ?", [sentence_id, made.annotator])


def spans_of(stored: str) -> Spans:
    return tuple(map(Span._make, json.loads(stored)))
