"""A segment's mentions file, and the stamp in its footer that says what it was made from."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from . import files, parquet
from .store import Store


@dataclass(frozen=True)
class Stamp:
    generation: str  # of the articles file; empty once some articles' mentions were withdrawn
    articles: int  # how many of its first rows are tagged
    models: dict[str, str]  # by language
    gazetteer: dict[str, str]  # by language: the revision of the names that were searched for
    version: str = field(default_factory=lambda: uuid.uuid4().hex[:12], compare=False)  # of this very file


def read_stamp(store: Store, segment: int) -> Stamp | None:
    try:
        with parquet.opened(store.mentions_path(segment)) as file:
            return Stamp(**parquet.note(file))
    except FileNotFoundError:
        return None


def read(store: Store, segment: int) -> tuple[pa.Table, Stamp] | None:
    try:
        with parquet.opened(store.mentions_path(segment)) as file:
            return file.read(use_threads=False), Stamp(**parquet.note(file))
    except FileNotFoundError:
        return None


@dataclass(frozen=True)
class Tagged:
    """Everything that tagging a segment found."""

    segment: int
    stamp: Stamp
    replaces: Stamp | None  # the file that the work started from
    articles: pa.Table  # all `stamp.articles` of them
    # All their mentions, in the order of the articles. String columns may be dictionary-encoded.
    mentions: pa.Table
    article_rows: np.ndarray  # for each mention, its article's row in `articles`
    # `text.sketch` of the last `len(sketches)` articles; the others were in `replaces` with the same rows.
    sketches: np.ndarray


def publish(store: Store, tagged: Tagged) -> bool:
    """Makes the mentions visible, unless another job changed the segment first."""
    with store.staged() as staged:
        _write(staged, tagged.mentions, tagged.stamp)
        files.flush(staged)
        with store.lock():
            if not _still_valid(store, tagged):
                return False
            files.publish(staged, store.mentions_path(tagged.segment))
    return True


def withdraw(store: Store, segment: int, article_ids: Sequence[str]) -> None:
    """Drops some articles' mentions and marks the segment as stale. The caller holds the store's lock."""
    if found := read(store, segment):
        table, stamp = found
        kept = table.filter(pc.invert(pc.is_in(table["article_id"], pa.array(article_ids, pa.string()))))
        with store.staged() as staged:
            _write(staged, kept, replace(stamp, generation="", version=uuid.uuid4().hex[:12]))
            files.publish(staged, store.mentions_path(segment))


def _still_valid(store: Store, tagged: Tagged) -> bool:
    with parquet.opened(store.articles_path(tagged.segment)) as file:
        generation = parquet.note(file)["generation"]
    current, base = read_stamp(store, tagged.segment), tagged.replaces
    return generation == tagged.stamp.generation and (current and current.version) == (base and base.version)


def _write(path: Path, mentions: pa.Table, stamp: Stamp) -> None:
    repeated = [column.name for column in mentions.schema if not pa.types.is_primitive(column.type)]
    parquet.write(path, mentions, asdict(stamp), use_dictionary=[*repeated, "published_on"],
                  write_statistics=["published_on"], dictionary_pagesize_limit=64 << 20)  # fmt: skip
