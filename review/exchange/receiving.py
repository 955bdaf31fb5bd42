"""Stores the labels that came in a file."""

import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...errors import HewalError
from ...warehouse.store import Store
from .. import loans, tables
from ..publishing import publish
from ..records import Sentence
from ..tables import Reading

MAX_FILE_BYTES = 200 << 20


class Arrival(NamedTuple):
    sentence: Sentence
    reading: Reading
    origin: str  # the same whenever this very version of the label is read


@dataclass
class Delivery:
    arrivals: list[Arrival] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)  # by reason
    refused: list[str] = field(default_factory=list)


def check_size(path: Path) -> None:
    if not path.is_file():
        raise HewalError(f"{path} is not a file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise HewalError(f"{path} is over {MAX_FILE_BYTES >> 20} MB: export and import it in parts.")


def receive(store: Store, delivery: Delivery) -> int:
    """Stores all the new labels or none, and counts them. An old file never undoes what was done since."""
    added = 0
    with tables.writing(store) as connection:
        for sentence, reading, origin in delivery.arrivals:
            if not _is_news(connection, sentence, reading, origin):
                delivery.passed_over["already imported"] += 1
                continue
            tables.add_sentence(connection, sentence)
            is_blind = tables.find_sentence(connection, sentence.sentence_id).blind
            reading = reading._replace(saw_guesses=reading.saw_guesses or not is_blind)
            tables.add_reading(connection, sentence.sentence_id, reading, origin)
            loans.take_back_from_file(connection, sentence.sentence_id)
            added += 1
    publish(store)
    return added


def _is_news(connection: sqlite3.Connection, sentence: Sentence, reading: Reading, origin: str) -> bool:
    theirs = connection.execute(
        """SELECT origin, spans, labelled_at FROM review_labels
        WHERE sentence_id = ? AND annotator = ? AND kind <> ? AND undone_at IS NULL ORDER BY id""",
        [sentence.sentence_id, reading.annotator, tables.SKIP],
    ).fetchall()
    imported = [row for row in theirs if row[0]]
    is_same = any(tables.spans_of(spans) == reading.spans for _, spans, _ in theirs[-1:] + imported[-1:])
    return not is_same and all(earlier != origin and when <= reading.labelled_at for earlier, _, when in theirs)
