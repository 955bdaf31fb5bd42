"""Corrects any sentence of an article, whether or not the queue chose it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pyarrow.compute as pc

from ..errors import HewalError
from ..models.examples import Span
from ..text.tokens import tokenise
from ..warehouse import decisions, parquet
from ..warehouse.database import Warehouse
from ..warehouse.store import Store
from . import tables
from .publishing import publish
from .records import Sentence, Spans, checked_name, checked_spans
from .tables import CORRECTION, LABEL, Reading
from .verdicts import verdict_of


class Correction(NamedTuple):
    sentence: Sentence
    spans: Spans
    revision: int


def sentence_at(store: Store, article_id: str, field: str, position: int) -> Correction:
    """The sentence around a character, with its review or else with the mentions that queries count."""
    sentence = _locate(store, article_id, field, position)
    with tables.reading(store) as connection:
        verdict = verdict_of(connection, sentence.sentence_id) if connection else None
    spans = verdict.spans if verdict else None
    spans = _counted(store, sentence) if spans is None else spans
    return Correction(sentence, spans, verdict.revision if verdict else 0)


def correct(
    store: Store,
    article_id: str,
    field: str,
    position: int,
    annotator: str,
    spans: Iterable[Sequence[Any]],
    revision: int,
) -> None:
    """Replaces what stood at `revision`. It doesn't overrule a reading made since: the two become a disagreement."""
    sentence = _locate(store, article_id, field, position)
    annotator, spans = checked_name(annotator), checked_spans(sentence, spans)
    with tables.writing(store) as connection:
        tables.add_sentence(connection, sentence)
        verdict = verdict_of(connection, sentence.sentence_id)
        kind = CORRECTION if not verdict or (verdict.revision == revision and verdict.spans is not None) else LABEL
        tables.add_reading(connection, sentence.sentence_id, Reading(annotator, kind, spans, True, decisions.now()))
    publish(store)


def _locate(store: Store, article_id: str, field: str, position: int) -> Sentence:
    if field not in ("title", "text"):
        raise HewalError(f"An article has the fields title and text, not {field!r}.")
    for segment in reversed(store.segments()):
        with parquet.opened(store.articles_path(segment)) as file:
            if (row := pc.index(file.read(["article_id"])["article_id"], article_id).as_py()) < 0:
                continue
            (article,) = file.read(["language", field]).slice(row, 1).to_pylist()
        text, language = article[field] or "", article["language"]
        tokens = tokenise([text], language)
        for start, end in tokens.to_characters(tokens.sentence_texts, tokens.sentence_spans).tolist():
            if 0 <= position < end:
                return Sentence.at(language, article_id, field, start, text[start:end])
        raise HewalError(f"The article's {field} has no sentence at character {position}.")
    raise HewalError(f"There is no article {article_id!r} in this store.")


def _counted(store: Store, sentence: Sentence) -> Spans:
    with Warehouse(store) as warehouse:
        mentions = warehouse.call("article_mentions", wanted=sentence.article_id)
    ours = (each for each in mentions if each["field"] == sentence.field)
    spans = (
        Span(each["start_char"] - sentence.start, each["end_char"] - sentence.start, each["label"]) for each in ours
    )
    return tuple(span for span in spans if span.start >= 0 and span.end <= len(sentence.text))
