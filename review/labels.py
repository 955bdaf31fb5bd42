"""Saving and taking back one person's reading of a sentence."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..warehouse import decisions
from ..warehouse.store import Store
from . import loans, tables
from .publishing import publish
from .records import Task, checked_name, checked_spans
from .tables import LABEL, SKIP, Reading
from .verdicts import DISPUTED, verdicts


class Progress(NamedTuple):
    sentences: int
    yours: int
    held_out: int  # in the random sample that tests new models
    disputed: int


def save(store: Store, sentence_id: str, annotator: str, spans: Iterable[Sequence[Any]]) -> None:
    """No spans means that the sentence has no names. Saving again replaces only this annotator's reading."""
    with tables.writing(store) as connection:
        sentence = tables.find_sentence(connection, sentence_id)
        spans = checked_spans(sentence, spans)
        made = Reading(checked_name(annotator), LABEL, spans, not sentence.blind, decisions.now())
        tables.add_reading(connection, sentence_id, made)
    publish(store)


def undo(store: Store, language: str, annotator: str) -> Task | None:
    """Takes back their latest action, imports aside, and hands them its sentence as they left it."""
    annotator = checked_name(annotator)
    with tables.writing(store) as connection:
        latest = connection.execute(
            """SELECT id, sentence_id, kind, spans, guesses FROM review_labels JOIN review_sentences USING (sentence_id)
            WHERE language = ? AND annotator = ? AND undone_at IS NULL AND origin IS NULL ORDER BY id DESC LIMIT 1""",
            [language, annotator],
        ).fetchone()
        if not latest:
            return None
        number, sentence_id, kind, spans, guesses = latest
        connection.execute("UPDATE review_labels SET undone_at = ? WHERE id = ?", [decisions.now(), number])
        sentence = tables.find_sentence(connection, sentence_id)
        loans.lend(connection, annotator, [sentence_id], loans.AT_A_PAGE)
    publish(store)
    return Task(sentence, tables.spans_of(guesses if kind == SKIP else spans), sentence.blind)


def progress(store: Store, language: str, annotator: str | None = None) -> Progress:
    found, name = verdicts(store, language), annotator and checked_name(annotator)
    yours = sum(any(reading.annotator == name for reading in verdict.readings) for verdict in found)
    disputed = sum(verdict.status == DISPUTED for verdict in found)
    return Progress(len(found), yours, sum(verdict.tests for verdict in found), disputed)


def forget(store: Store, article_ids: Sequence[str]) -> None:
    """Deletes the sentences of removed articles, with their labels."""
    theirs = "SELECT sentence_id FROM review_sentences WHERE article_id IN (SELECT value FROM json_each(?))"
    ids = json.dumps(list(article_ids))
    if tables.select(store, theirs, ids):
        with tables.writing(store) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            for table in ("review_loans", "review_labels", "review_sentences"):
                connection.execute(f"DELETE FROM {table} WHERE sentence_id IN ({theirs})", [ids])
    publish(store)
