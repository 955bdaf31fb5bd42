"""Corrects any sentence of an article, whether or not the queue chose it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pyarrow.compute as pc

from ..errors import HewalError
from ..models.examples import Span
from ..text.tokens import tokenise
from ..warehouse import decisions, parquet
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
    """The sentence around a character, with its review or else with the mentions that tagging found."""
    segment, sentence = _locate(store, article_id, field, position)
    with tables.reading(store) as connection:
        verdict = verdict_of(connection, sentence.sentence_id) if connection else None
    spans = verdict.spans if verdict else None
    spans = _tagged(store, segment, sentence) if spans is None else spans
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
    _, sentence = _locate(store, article_id, field, position)
    annotator, spans = checked_name(annotator), checked_spans(sentence, spans)
    with tables.writing(store) as connection:
        tables.add_sentence(connection, sentence)
        verdict = verdict_of(connection, sentence.sentence_id)
        kind = CORRECTION if not verdict or (verdict.revision == revision and verdict.spans is not None) else LABEL
        tables.add_reading(connection, sentence.sentence_id, Reading(annotator, kind, spans, True, decisions.now()))
    publish(store)


def _locate(store: Store, article_id: str, field: str, position: int) -> tuple[int, Sentence]:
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
                return segment, Sentence.at(language, article_id, field, start, text[start:end])
        raise HewalError(f"The article's {field} has no sentence at character {position}.")
    raise HewalError(f"There is no article {article_id!r} in this store.")


def _tagged(store: Store, segment: int, sentence: Sentence) -> Spans:
    if not store.mentions_path(segment).exists():
        return ()
    start, columns = sentence.start, ["article_id", "field", "start_char", "end_char", "label"]
    inside = (pc.field("article_id") == sentence.article_id) & (pc.field("field") == sentence.field)
    inside &= (pc.field("start_char") >= start) & (pc.field("end_char") <= start + len(sentence.text))
    with parquet.opened(store.mentions_path(segment)) as file:
        found = file.read(columns).filter(inside).to_pylist()
    return tuple(sorted(Span(each["start_char"] - start, each["end_char"] - start, each["label"]) for each in found))
