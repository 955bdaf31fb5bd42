"""Reviewed sentences, as queries need them. Inside one, its spans replace whatever any model found."""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..text.keys import entity_key
from . import derive, files, parquet
from .facts import REVIEWED, drop_other_versions, fact_path, reviewed_path
from .schema import MENTIONS
from .store import Store

Row = dict[str, Any]

_SPAN = pa.struct(
    [MENTIONS.field(name) for name in ("start_char", "end_char", "surface", "label", "entity_key")]
    # What the span counts as: itself, or the full name that a lone surname stands for.
    + [pa.field("key_id", pa.int64()), pa.field("meant_key", pa.string()), pa.field("meant_surface", pa.string())]
)
_SCHEMA = pa.schema(
    [MENTIONS.field(name) for name in ("article_id", "language", "field", "sentence_start", "sentence_end")]
    + [pa.field("spans", pa.list_(_SPAN))]
    # `given` is the ReviewedSentence as JSON. `placed` is false once the article has changed, until it is found again.
    + [pa.field("given", pa.string()), pa.field("placed", pa.bool_())]
)


class ReviewedSentence(NamedTuple):
    article_id: str
    field: str
    sentence_start: int
    sentence_end: int
    text: str
    spans: Sequence[tuple[int, int, str]]  # start and end within `text`, and label


def publish(store: Store, sentences: Sequence[ReviewedSentence]) -> None:
    """Replaces the whole set. A sentence that is no longer in its article is left out; one whose article is not
    stored yet waits for it.
    """
    with store.lock():
        _publish(store, [json.dumps(sentence, ensure_ascii=False) for sentence in sentences])


def refresh(store: Store, *, rebuild: bool = False) -> None:
    """Finds sentences again in articles that were mended, and restores their key totals."""
    if reviewed_path(store).exists():
        with store.lock():
            with parquet.opened(reviewed_path(store)) as file:
                table, version = file.read(["article_id", "given", "placed"]), parquet.note(file)["version"]
            waiting = set(table.filter(~pc.field("placed"))["article_id"].to_pylist())
            if rebuild or not fact_path(store, REVIEWED, version, "keys").exists() or _known(store, waiting):
                _publish(store, table["given"].to_pylist(), reuse=not rebuild)


def unplace(store: Store, article_ids: Sequence[str]) -> None:
    """Stops applying these articles' sentences, whose text is about to change. The caller holds the store's lock."""
    rows, changing = _read(store), set(article_ids)
    if any(row["article_id"] in changing for row in rows):
        _write(store, [row | {"placed": False} if row["article_id"] in changing else row for row in rows])


def _publish(store: Store, given: list[str], reuse: bool = True) -> None:
    known = {row["given"]: row for row in _read(store) if row["placed"]} if reuse else {}
    by_article = defaultdict(list)
    for each in dict.fromkeys(given):
        by_article[json.loads(each)[0]].append(each)
    changed = {article_id for article_id, its in by_article.items() if not all(each in known for each in its)}
    rows = [known[each] for article_id, its in by_article.items() if article_id not in changed for each in its]
    for article, mentions in _tagged_articles(store, changed):
        placed: list[Row] = []
        for each in reversed(by_article[article["article_id"]]):  # of two that overlap, the later one stands
            if (row := _place(article, each)) and not any(_overlaps(other, row, "sentence") for other in placed):
                placed.append(row)
        _give_keys(article, placed, mentions)
        rows += placed
    for article_id in changed - _known(store, changed):
        rows += [
            {"article_id": article_id, "spans": [], "given": each, "placed": False} for each in by_article[article_id]
        ]
    _write(store, rows)


def _known(store: Store, ids: set[str]) -> set[str]:
    from .articles import Articles  # which imports this module

    return Articles(store).known(ids) if ids else set()


def _place(article: Row, given: str) -> Row | None:
    _, field, start, _, text, spans = json.loads(given)
    whole, language = article[field] or "", article["language"]
    if not whole.startswith(text, start) and (start := whole.find(text)) < 0:
        return None
    found = [
        {"start_char": start + a, "end_char": start + b, "surface": text[a:b], "label": label}
        | {"entity_key": entity_key(text[a:b], language)}
        for a, b, label in spans
    ]
    place = {"field": field, "sentence_start": start, "sentence_end": start + len(text)}
    about = {"article_id": article["article_id"], "language": language, "given": given, "placed": True}
    return about | place | {"spans": found}


def _overlaps(sentence: Row, other: Row, kind: str) -> bool:
    start, end = ("sentence_start", "sentence_end") if kind == "sentence" else ("start_char", "end_char")
    inside = other[start] < sentence["sentence_end"] and other[end] > sentence["sentence_start"]
    return inside and other["field"] == sentence["field"]


def _give_keys(article: Row, sentences: list[Row], mentions: list[Row]) -> None:
    """Resolves lone surnames against the rest of the article, as tagging does."""
    for sentence in sentences:
        for span in sentence["spans"]:
            span.update(field=sentence["field"], language=article["language"])
    spans = [span for sentence in sentences for span in sentence["spans"]]
    spans += [each for each in mentions if not any(_overlaps(sentence, each, "mention") for sentence in sentences)]
    spans.sort(key=lambda span: (span["field"] != "title", span["start_char"]))
    keyed = derive.find_keys(pa.Table.from_pylist(spans, MENTIONS), np.zeros(len(spans), np.int32))
    for span, key in zip(spans, keyed.keys.take(keyed.meant).to_pylist(), strict=True):
        span.update(key_id=key["key_id"], meant_key=key["entity_key"], meant_surface=key["surface"])


def _tagged_articles(store: Store, ids: set[str]) -> Iterator[tuple[Row, list[Row]]]:
    wanted = pc.field("article_id").isin(pa.array(list(ids), pa.string()))
    for segment in store.segments() if ids else []:
        with parquet.opened(store.articles_path(segment)) as file:
            if not len(file.read(["article_id"]).filter(wanted)):
                continue
            articles = file.read(["article_id", "language", "title", "text"]).filter(wanted).to_pylist()
        mentions = defaultdict(list)
        if store.mentions_path(segment).exists():
            with parquet.opened(store.mentions_path(segment)) as file:
                for mention in file.read().filter(wanted).to_pylist():
                    mentions[mention["article_id"]].append(mention)
        yield from ((article, mentions[article["article_id"]]) for article in articles)


def _read(store: Store) -> list[Row]:
    try:
        with parquet.opened(reviewed_path(store)) as file:
            return file.read().to_pylist()
    except FileNotFoundError:
        return []


def _write(store: Store, rows: list[Row]) -> None:
    version = uuid.uuid4().hex[:12]
    numbers: dict[str, int] = {}
    meant = [
        row | span | {"surface": span["meant_surface"], "entity_key": span["meant_key"]}
        for row in rows
        for span in row["spans"]
    ]
    article_rows = np.array([numbers.setdefault(span["article_id"], len(numbers)) for span in meant], np.int32)
    _, keys = derive.mention_facts(0, pa.Table.from_pylist(meant, MENTIONS), article_rows)
    with store.staged() as staged:
        derive.write(staged, keys)
        files.publish(staged, fact_path(store, REVIEWED, version, "keys"))
        parquet.write(staged, pa.Table.from_pylist(rows, _SCHEMA), {"version": version})
        files.publish(staged, reviewed_path(store))
    drop_other_versions(store, REVIEWED, version)
