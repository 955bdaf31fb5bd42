"""What stands for a sentence, given everyone's readings of it."""

import sqlite3
from dataclasses import dataclass, field

from ..warehouse.store import Store
from . import tables
from .records import RANDOM, Sentence, Spans, is_held_out
from .tables import LABEL, SETTLEMENT, SKIP, Reading

DISPUTED = "disputed"


@dataclass
class Verdict:
    sentence: Sentence
    readings: list[Reading] = field(default_factory=list)  # oldest first
    standing: dict[str, Reading] = field(default_factory=dict)  # each person's latest, from the last ruling on
    revision: int = 0  # the number of the latest reading

    @property
    def spans(self) -> Spans | None:
        """None while the readers disagree."""
        different = {reading.spans for reading in self.standing.values()}
        return different.pop() if len(different) == 1 else None

    @property
    def status(self) -> str:
        if self.spans is None:
            return DISPUTED
        if any(reading.kind == SETTLEMENT for reading in self.standing.values()):
            return "settled"
        return "agreed" if len(self.standing) > 1 else "reviewed"

    @property
    def trains(self) -> bool:
        return self.spans is not None and not is_held_out(self.sentence.article_id)

    @property
    def tests(self) -> bool:
        unswayed = any(not reading.saw_guesses for reading in self.readings)
        return self.spans is not None and self.sentence.purpose == RANDOM and unswayed


def verdicts(store: Store, language: str | None = None) -> list[Verdict]:
    """Every sentence that someone has read, with the most recently read last."""
    with tables.reading(store) as connection:
        return _read(connection, "language = coalesce(?, language)", language) if connection else []


def verdict_of(connection: sqlite3.Connection, sentence_id: str) -> Verdict | None:
    return next(iter(_read(connection, "sentence_id = ?", sentence_id)), None)


def _read(connection: sqlite3.Connection, condition: str, value: str | None) -> list[Verdict]:
    rows = connection.execute(
        f"""SELECT id, {", ".join(Reading._fields)}, {tables.SENTENCE_COLUMNS}
        FROM review_labels JOIN review_sentences USING (sentence_id)
        WHERE undone_at IS NULL AND kind <> '{SKIP}' AND {condition} ORDER BY id""",
        [value],
    )
    found: dict[str, Verdict] = {}
    for number, annotator, kind, spans, saw_guesses, labelled_at, *sentence in rows:
        verdict = found[sentence[0]] = found.pop(sentence[0], None) or Verdict(Sentence(*sentence))
        reading = Reading(annotator, kind, tables.spans_of(spans), bool(saw_guesses), labelled_at)
        if kind != LABEL:
            verdict.standing.clear()
        verdict.readings.append(reading)
        verdict.standing[annotator], verdict.revision = reading, number
    return list(found.values())
