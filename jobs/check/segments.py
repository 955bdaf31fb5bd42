"""Inspects articles, their mentions and the facts derived from those."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import pyarrow as pa

from ...warehouse import mentions, parquet
from ...warehouse.arrow import pc
from ...warehouse.articles import Articles, drop_from, read_segment, write_segment
from ...warehouse.facts import KINDS, fact_path, stories_path
from ...warehouse.schema import ARTICLES
from ...warehouse.store import SEGMENT_FILES, Store
from .damage import FROM_BACKUP, Damage, derived, parquet_problem, set_aside

_TABLES = ("articles", "mentions")
_ORPHANS = "has mentions of articles that are not in its segment"
_UNREADABLE = (FileNotFoundError, parquet.DamagedFileError)


def expected_segments(store: Store) -> range:
    """Segments are numbered from 1 with no gap, so a lost one shows."""
    numbers = [int(path.stem) for table in _TABLES for path in (store.root / table).glob(SEGMENT_FILES)]
    return range(1, max([*numbers, *_once_tagged(store)], default=0) + 1)


def inspect_segment(store: Store, segment: int) -> list[Damage]:
    path = store.articles_path(segment)
    if problem := parquet_problem(path, "generation", "languages"):
        remedy = f"{FROM_BACKUP}, or run `hewal check --set-aside` and then import or crawl its articles again"
        return [Damage(path, problem + _what_it_held(store, segment), remedy, partial(_empty, store, segment))]
    path = store.mentions_path(segment)
    if not path.exists() and segment not in _once_tagged(store):
        return []
    if problem := parquet_problem(path, *mentions.Stamp.__annotations__) or _misfit(store, segment):
        return [Damage(path, problem, clear=partial(mentions.discard, store, segment))]
    stamp = mentions.read_stamp(store, segment)
    facts = [fact_path(store, segment, stamp.version, kind) for kind in KINDS] if stamp else []
    return [damage for path in facts for damage in derived(path, parquet_problem(path))]


def inspect_strays(store: Store) -> list[Damage]:
    """Hewal ignores a stray file, but other tools that read the folder would count its rows."""
    remedy = "move it away, or run `hewal check --set-aside`"
    return [
        Damage(path, "is not one of Hewal's files", remedy, partial(set_aside, store, path))
        for table in _TABLES
        for path in sorted((store.root / table).rglob("*.parquet"))
        if not (path.parent == store.root / table and path.match(SEGMENT_FILES))
    ]


def inspect_ids(store: Store) -> list[Damage]:
    """A restored file can hold articles that were since removed, or collected again."""
    path = store.removed_path()
    if path.exists() and (problem := parquet_problem(path)):
        remedy = f"{FROM_BACKUP}, or run `hewal check --set-aside`, after which removed articles can come back"
        return [Damage(path, problem, remedy, partial(set_aside, store, path))]
    removed, by_segment = Articles(store).removed(), {}
    for segment in store.segments():
        with suppress(*_UNREADABLE), parquet.opened(store.articles_path(segment)) as file:
            by_segment[segment] = file.read(["article_id"])["article_id"]
    chunks = [chunk for ids in [removed, *by_segment.values()] for chunk in ids.chunks]
    counts = pa.chunked_array(chunks, pa.string()).value_counts()
    repeated = counts.field("values").filter(pc.greater(counts.field("counts"), 1))
    seen, found = set(removed.filter(pc.is_in(removed, repeated)).to_pylist()), []
    for segment, ids in by_segment.items():
        here = set(ids.filter(pc.is_in(ids, repeated)).to_pylist())
        if extra := sorted(here & seen):
            problem = f"holds {len(extra):,} articles that were removed or are stored twice"
            drop = partial(drop_from, store, segment, pa.array(extra))
            found.append(Damage(store.articles_path(segment), problem, clear=drop))
        seen |= here
    return found


def _misfit(store: Store, segment: int) -> str | None:
    """Sound files can still be of different ages, as when one comes from a backup."""
    with parquet.opened(store.articles_path(segment)) as file:
        generation, count = parquet.note(file)["generation"], file.metadata.num_rows
    stamp = mentions.read_stamp(store, segment)
    if stamp and stamp.generation == generation:  # made from these very rows, or from later ones too
        return _ORPHANS if stamp.articles > count else None
    if not (found := mentions.read(store, segment)):
        return "is missing"
    table, articles = found[0], read_segment(store, segment)[0]
    rows = pc.index_in(table["article_id"], articles["article_id"].combine_chunks())
    if rows.null_count:
        return _ORPHANS
    texts = {field: articles[field].to_pylist() for field in ("title", "text")}
    columns = (table[name].to_pylist() for name in ("field", "start_char", "end_char", "surface"))
    for row, field, start, end, surface in zip(rows.to_pylist(), *columns, strict=True):
        if (texts[field][row] or "")[start:end] != surface:
            return "has mentions that don't match their articles' text"
    return None


def _once_tagged(store: Store) -> list[int]:
    with suppress(*_UNREADABLE), parquet.opened(stories_path(store)) as file:
        return [int(name) for name in parquet.note(file) if name.isdigit()]
    return []


def _what_it_held(store: Store, segment: int) -> str:
    with suppress(*_UNREADABLE):
        if stamp := mentions.read_stamp(store, segment):
            return _described(fact_path(store, segment, stamp.version, "articles"))
    return ""


def _described(facts: Path) -> str:
    with parquet.opened(facts) as file:
        table = file.read(["source", "published_on"])
    first, last = pc.min_max(table["published_on"]).as_py().values()
    sources = ", ".join(sorted(table["source"].unique().to_pylist()))
    return f" (it had {len(table):,} tagged articles from {sources}{f', {first} to {last}' if first else ''})"


def _empty(store: Store, segment: int) -> None:
    set_aside(store, store.mentions_path(segment), store.articles_path(segment))
    mentions.discard(store, segment)
    write_segment(store, segment, ARTICLES.empty_table())
