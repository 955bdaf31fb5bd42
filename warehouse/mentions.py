"""A segment's mentions file, and the stamp in its footer that says what it was made from."""

import uuid
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from . import derive, files, parquet, reviewed
from .arrow import pc
from .facts import drop_other_versions, fact_path
from .store import Store


@dataclass(frozen=True)
class Stamp:
    generation: str  # of the articles file; empty once the mentions of mended articles were withdrawn
    articles: int  # how many of its first rows are tagged
    models: dict[str, str]  # by language
    gazetteer: dict[str, str]  # by language: the revision of the names that were searched for
    version: str = field(default_factory=lambda: uuid.uuid4().hex[:12], compare=False)  # of this very file


def _stamp(note: dict[str, Any]) -> Stamp:
    return Stamp(*(note[each.name] for each in fields(Stamp)))


def read_stamp(store: Store, segment: int) -> Stamp | None:
    try:
        with parquet.opened(store.mentions_path(segment)) as file:
            return _stamp(parquet.note(file))
    except FileNotFoundError:
        return None


def read(store: Store, segment: int) -> tuple[pa.Table, Stamp] | None:
    try:
        with parquet.opened(store.mentions_path(segment)) as file:
            return file.read(use_threads=False), _stamp(parquet.note(file))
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
    articles = derive.article_facts(tagged.segment, tagged.articles, tagged.stamp.models, _all_sketches(store, tagged))
    with ExitStack() as stack:
        staged = _stage_facts(
            store, stack, tagged.segment, tagged.stamp, articles, tagged.mentions, tagged.article_rows
        )
        staged |= _stage_mentions(store, stack, tagged.segment, tagged.stamp, tagged.mentions)
        with store.lock():
            if not _still_valid(store, tagged):
                return False
            _put_in_place(store, tagged.segment, tagged.stamp, staged)
    return True


def withdraw(store: Store, segment: int, article_ids: Sequence[str], successors: Mapping[str, str]) -> None:
    """Drops some articles' mentions. The caller holds the store's lock.

    `successors` gives the generation that the articles file will have without them. With none, the segment is stale.
    """
    reviewed.unplace(store, article_ids)
    if found := read(store, segment):
        table, stamp = found
        try:
            articles = _article_facts(store, segment, stamp)
        except (FileNotFoundError, parquet.DamagedFileError):
            articles = _article_facts_anew(store, segment, stamp, table)
        unwanted = pa.array(article_ids, pa.string())
        table, articles = (each.filter(~pc.field("article_id").isin(unwanted)) for each in (table, articles))
        sketches = derive.unpack_sketches(articles["sketch"])
        articles = derive.article_facts(segment, articles, stamp.models, sketches)
        stamp = Stamp(successors.get(stamp.generation, ""), len(articles), stamp.models, stamp.gazetteer)
        with ExitStack() as stack:
            staged = _stage_facts(store, stack, segment, stamp, articles, table, _article_rows(table, articles))
            _put_in_place(store, segment, stamp, staged | _stage_mentions(store, stack, segment, stamp, table))


def discard(store: Store, segment: int) -> None:
    """Leaves a segment untagged, without reading anything. The caller holds the store's lock."""
    store.mentions_path(segment).unlink(missing_ok=True)
    drop_other_versions(store, segment, "none")


def rederive(store: Store, segment: int) -> None:
    """Makes a segment's facts again from its articles and mentions alone."""
    with store.lock(), ExitStack() as stack:
        if found := read(store, segment):
            table, stamp = found
            articles = _article_facts_anew(store, segment, stamp, table)
            staged = _stage_facts(store, stack, segment, stamp, articles, table, _article_rows(table, articles))
            _put_in_place(store, segment, stamp, staged)


def _stage_facts(
    store: Store, stack: ExitStack, segment: int, stamp: Stamp, articles: pa.Table, mentions: pa.Table, rows: np.ndarray
) -> dict[Path, Path]:
    """Staged files, by where each will go."""
    facts, keys = derive.mention_facts(segment, mentions, rows)
    staged = {}
    for kind, table in {"mentions": facts, "articles": articles, "keys": keys}.items():
        path = staged[fact_path(store, segment, stamp.version, kind)] = stack.enter_context(store.staged())
        derive.write(path, table)
        files.flush(path)
    return staged


def _stage_mentions(store: Store, stack: ExitStack, segment: int, stamp: Stamp, table: pa.Table) -> dict[Path, Path]:
    path = stack.enter_context(store.staged())
    _write(path, table, stamp)
    files.flush(path)
    return {store.mentions_path(segment): path}


def _put_in_place(store: Store, segment: int, stamp: Stamp, staged: dict[Path, Path]) -> None:
    """Facts come before the mentions file that names them, and the old ones go after it."""
    for target, path in staged.items():
        files.publish(path, target)
    drop_other_versions(store, segment, stamp.version)


def _article_facts(store: Store, segment: int, stamp: Stamp) -> pa.Table:
    with parquet.opened(fact_path(store, segment, stamp.version, "articles")) as file:
        return file.read(use_threads=False)


def _article_facts_anew(store: Store, segment: int, stamp: Stamp, mentions: pa.Table) -> pa.Table:
    with parquet.opened(store.articles_path(segment)) as file:
        articles, generation = file.read(use_threads=False), parquet.note(file)["generation"]
    if generation == stamp.generation:
        articles = articles[: stamp.articles]
    else:  # rows may have moved, so only an article with mentions is known to be tagged
        articles = articles.filter(pc.is_in(articles["article_id"], mentions["article_id"].unique()))
    return derive.article_facts(segment, articles, stamp.models, _sketch(articles))


def _all_sketches(store: Store, tagged: Tagged) -> np.ndarray:
    earlier = len(tagged.articles) - len(tagged.sketches)
    if earlier and tagged.replaces:
        with suppress(FileNotFoundError, parquet.DamagedFileError):
            kept = derive.unpack_sketches(_article_facts(store, tagged.segment, tagged.replaces)["sketch"])
            return np.concatenate([kept[:earlier], tagged.sketches])
    return np.concatenate([_sketch(tagged.articles[:earlier]), tagged.sketches]) if earlier else tagged.sketches


def _sketch(articles: pa.Table) -> np.ndarray:
    from ..text.sketch import sketch_texts  # loads Numba

    sketches = np.zeros((len(articles), derive.SKETCH_COLUMNS), np.uint32)
    for language in articles["language"].unique().to_pylist():
        chosen = pc.equal(articles["language"], language)
        sketches[np.asarray(chosen)] = sketch_texts(articles["text"].filter(chosen).combine_chunks(), language)
    return sketches


def _article_rows(mentions: pa.Table, articles: pa.Table) -> np.ndarray:
    return np.asarray(pc.index_in(mentions["article_id"], articles["article_id"].combine_chunks()), np.int32)


def _still_valid(store: Store, tagged: Tagged) -> bool:
    with parquet.opened(store.articles_path(tagged.segment)) as file:
        generation = parquet.note(file)["generation"]
    current, base = read_stamp(store, tagged.segment), tagged.replaces
    return generation == tagged.stamp.generation and (current and current.version) == (base and base.version)


def _write(path: Path, mentions: pa.Table, stamp: Stamp) -> None:
    repeated = [column.name for column in mentions.schema if not pa.types.is_primitive(column.type)]
    parquet.write(path, mentions, asdict(stamp), use_dictionary=[*repeated, "published_on"],
                  write_statistics=["published_on"], dictionary_pagesize_limit=64 << 20)  # fmt: skip
