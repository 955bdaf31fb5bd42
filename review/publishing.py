"""Shows people's labels to queries: the `labels` view, and the sentences that override the model."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..warehouse import files, parquet, reviewed
from ..warehouse.entities import refresh as entities
from ..warehouse.facts import reviewed_path
from ..warehouse.store import Store
from . import tables
from .records import is_held_out
from .verdicts import Verdict, verdicts

_SPAN = pa.struct({"start_char": pa.int32(), "end_char": pa.int32(), "surface": pa.string(), "label": pa.string()})
_LABELS = pa.schema(
    dict.fromkeys(["sentence_id", "language", "article_id", "field"], pa.string())
    | {"sentence_start": pa.int32(), "sentence_end": pa.int32(), "text": pa.string(), "annotator": pa.string()}
    | {"labelled_at": pa.timestamp("us", "UTC"), "spans": pa.list_(_SPAN), "kind": pa.string()}
    | {"saw_guesses": pa.bool_(), "status": pa.string(), "held_out": pa.bool_()}
)
_REVISION = f"""SELECT count(*), max(id), total(julianday(labelled_at)), count(undone_at)
    FROM review_labels WHERE kind <> '{tables.SKIP}' HAVING count(*) > 0"""


def publish(store: Store, *, rebuild: bool = False) -> None:
    """Does nothing if it is up to date, so it also finishes the work of a job that was killed after its commit."""
    path = store.root / "labels.parquet"
    with store.lock("labels"):
        revision = str(tables.select(store, _REVISION))
        is_current = revision == _published(path) and reviewed_path(store).exists()
        if (revision == "[]" and not path.exists()) or (is_current and not rebuild):
            return
        found = verdicts(store)
        reviewed.publish(store, [each for verdict in found if (each := _override(verdict))])
        if _has_new_keys(store):  # resolving keys takes far longer than all the rest
            entities.refresh(store)
        table = pa.Table.from_pylist([row for verdict in found for row in _rows(verdict)], _LABELS)
        with store.staged() as staged:
            parquet.write(staged, table, {"revision": revision})
            files.publish(staged, path)  # last, so that a kill means doing it again


def _published(path: Path) -> str | None:
    with suppress(FileNotFoundError, parquet.DamagedFileError), parquet.opened(path) as file:
        return parquet.note(file).get("revision")


def _has_new_keys(store: Store) -> bool:
    with parquet.opened(reviewed_path(store)) as file:
        keys = set(file.read(["spans"])["spans"].combine_chunks().flatten().field("key_id").to_pylist())
    for name in ("recent", "settled"):
        with suppress(FileNotFoundError), parquet.opened(entities.path(store, name)) as file:
            resolved = file.read(["key_id"]).filter(pc.field("key_id").isin(pa.array(keys, pa.int64())))
            keys.difference_update(resolved["key_id"].to_pylist())
    return bool(keys)


def _override(verdict: Verdict) -> reviewed.ReviewedSentence | None:
    _, _, article_id, field, start, text, *_ = verdict.sentence
    if article_id is None or field is None or (spans := verdict.spans) is None:
        return None
    return reviewed.ReviewedSentence(article_id, field, start, start + len(text), text, spans)


def _rows(verdict: Verdict) -> list[dict[str, Any]]:
    sentence, text = verdict.sentence, verdict.sentence.text
    shared = sentence._asdict() | {"status": verdict.status, "held_out": is_held_out(sentence.article_id)}
    shared |= {"sentence_start": sentence.start, "sentence_end": sentence.start + len(text)}
    return [
        shared
        | reading._asdict()
        | {"labelled_at": datetime.fromisoformat(reading.labelled_at)}
        | {"spans": [(start, end, text[start:end], label) for start, end, label in reading.spans]}
        for reading in {reading.annotator: reading for reading in verdict.readings}.values()
    ]
