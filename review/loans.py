"""Who has which sentence of the queue, so that nobody labels what someone else is labelling."""

import sqlite3
import time
from collections.abc import Sequence

from . import tables
from .records import Sentence, Task
from .tables import LABEL, SKIP

# Seconds after which an unlabelled sentence goes to someone else.
AT_A_PAGE, IN_A_FILE = 30 * 60, 14 * 24 * 3600
EXPORT = "\texport "  # begins the name of a holder that is a file. No person's name has a tab.

_AVAILABLE = f"""
SELECT guesses, {tables.SENTENCE_COLUMNS} FROM review_sentences AS sentence
WHERE language = :language AND place IS NOT NULL
    AND NOT EXISTS (
        SELECT 1 FROM review_labels WHERE sentence_id = sentence.sentence_id AND undone_at IS NULL
            AND (annotator = :holder OR kind NOT IN ('{LABEL}', '{SKIP}')))
    AND readers > (
        SELECT count(DISTINCT annotator) FROM review_labels
        WHERE sentence_id = sentence.sentence_id AND undone_at IS NULL AND kind = '{LABEL}'
    ) + (
        SELECT count(*) FROM review_loans WHERE sentence_id = sentence.sentence_id AND holder <> :holder
            AND until > :now AND NOT (:despite_files AND holder GLOB '{EXPORT}*'))
    -- Files name no annotator, so one person's files would otherwise ask for a second reading for ever.
    AND (:holder NOT GLOB '{EXPORT}*' OR exported < readers
        OR EXISTS (SELECT 1 FROM review_loans WHERE sentence_id = sentence.sentence_id AND holder = :holder)
        OR NOT EXISTS (SELECT 1 FROM review_labels WHERE sentence_id = sentence.sentence_id AND kind = '{LABEL}'))
ORDER BY (SELECT until FROM review_loans WHERE sentence_id = sentence.sentence_id AND holder = :holder) DESC, place
LIMIT :count"""


def available(
    connection: sqlite3.Connection, language: str, holder: str, count: int, despite_files: bool = False
) -> list[Task]:
    """Sentences that need a reader and that `holder` hasn't seen off: those they hold first, then in order."""
    values = {"language": language, "holder": holder, "count": count, "despite_files": despite_files}
    rows = connection.execute(_AVAILABLE, values | {"now": time.time()})
    return [Task(each := Sentence(*fields), tables.spans_of(guesses), each.blind) for guesses, *fields in rows]


def lend(connection: sqlite3.Connection, holder: str, sentence_ids: Sequence[str], seconds: float) -> None:
    until = time.time() + seconds
    connection.executemany(
        "INSERT OR REPLACE INTO review_loans VALUES (?, ?, ?)", [(each, holder, until) for each in sentence_ids]
    )


def count_export(connection: sqlite3.Connection, holder: str, change: int) -> None:
    theirs = "SELECT sentence_id FROM review_loans WHERE holder = ?"
    connection.execute(
        f"UPDATE review_sentences SET exported = exported + ? WHERE sentence_id IN ({theirs})", [change, holder]
    )


def take_back_from_file(connection: sqlite3.Connection, sentence_id: str) -> None:
    connection.execute(
        f"""DELETE FROM review_loans WHERE rowid = (
            SELECT min(rowid) FROM review_loans WHERE sentence_id = ? AND holder GLOB '{EXPORT}*')""",
        [sentence_id],
    )


def drop_untouched(connection: sqlite3.Connection, condition: str = "true", *values: object) -> None:
    """Takes sentences that nobody has been given off the queue."""
    connection.execute(
        f"""DELETE FROM review_sentences WHERE NOT exported AND {condition} AND sentence_id NOT IN (
            SELECT sentence_id FROM review_labels UNION ALL SELECT sentence_id FROM review_loans)""",
        values,
    )
