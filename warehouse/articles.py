"""Adding, mending and removing articles. They live in numbered segments; only the newest is topped up."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from . import files, mentions, parquet
from .arrow import pc
from .schema import ARTICLES, Article, articles_table
from .store import Store

SEGMENT_ARTICLES = 5000
SEGMENT_BYTES = 24 << 20  # of text, so that long articles don't raise the memory that a segment needs
_ROW_GROUP = 1000  # so that a query for a few articles or days decompresses little text
MAX_ARTICLE_BYTES = 2 << 20  # of title and text together; the crawler and import refuse more


class Articles:
    """Safe to use from several processes at once. Keep one for a whole job: it remembers the ids that it has read."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._ids: dict[Path, tuple[tuple[int, int, int], pa.ChunkedArray]] = {}

    def known(self, ids: Iterable[str]) -> set[str]:
        """Those of `ids` that are stored, or that an operator removed."""
        columns = [*map(self._ids_in, map(self.store.articles_path, self.store.segments())), self.removed()]
        stored = pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())
        return set(stored.filter(pc.is_in(stored, pa.array(list(ids), pa.string()))).to_pylist())

    def removed(self) -> pa.ChunkedArray:
        path = self.store.removed_path()
        return self._ids_in(path) if path.exists() else pa.chunked_array([], pa.string())

    def add(self, articles: Sequence[Article] | pa.Table) -> int:
        """Stores the articles that are not known yet, and returns their number. Of two with one id, the first wins."""
        table: Any = articles if isinstance(articles, pa.Table) else articles_table(articles)
        ids = table["article_id"].to_pylist()
        with self.store.lock():
            seen = self.known(ids)
            fresh = [row for row, each in enumerate(ids) if not (each in seen or seen.add(each))]
            if fresh:
                self._append(table if len(fresh) == len(ids) else table.take(fresh))
        return len(fresh)

    def replace(self, articles: Sequence[Article]) -> int:
        """Mends stored articles that differ from these, drops their mentions until the next `tag`, and counts them."""
        mended = {article.article_id: article for article in articles}
        count = 0
        with self.store.lock():
            for segment in self._holding(list(mended)):
                old = [Article(**row) for row in read_segment(self.store, segment)[0].to_pylist()]
                new = [mended.get(article.article_id, article) for article in old]
                if changed := [a.article_id for a, b in zip(old, new, strict=True) if a != b]:
                    # Mentions go first, so that none ever points into text that has changed.
                    mentions.withdraw(self.store, segment, changed, {})
                    write_segment(self.store, segment, articles_table(new))
                    count += len(changed)
        return count

    def remove(self, ids: Sequence[str]) -> int:
        """Removes articles with their mentions, keeps them from being added again, and counts them."""
        unwanted, count = pa.array(ids, pa.string()), 0
        with self.store.lock(), self.store.staged() as staged:
            ever = pa.chunked_array([*self.removed().chunks, unwanted]).unique()
            parquet.write(staged, pa.table({"article_id": ever}))
            files.publish(staged, self.store.removed_path())
        for segment in self._holding(ids):
            with self.store.lock():
                count += drop_from(self.store, segment, unwanted)
        return count

    def _holding(self, ids: Sequence[str]) -> list[int]:
        wanted, path = pa.array(ids, pa.string()), self.store.articles_path
        return [each for each in self.store.segments() if pc.any(pc.is_in(self._ids_in(path(each)), wanted)).as_py()]

    def _ids_in(self, path: Path) -> pa.ChunkedArray:
        stat = path.stat()
        identity = (stat.st_ino, stat.st_mtime_ns, stat.st_size)
        if path not in self._ids or self._ids[path][0] != identity:
            with parquet.opened(path) as file:
                self._ids[path] = identity, file.read(["article_id"], use_threads=False)["article_id"]
        return self._ids[path][1]

    def _append(self, table: pa.Table) -> None:
        segment, generation = max(self.store.segments(), default=0), None
        if segment and len(self._ids_in(self.store.articles_path(segment))) < SEGMENT_ARTICLES:
            newest, its_generation = read_segment(self.store, segment)
            topped_up = pa.concat_tables([newest, table])
            if _fitting(topped_up) > len(newest):
                table, generation, segment = topped_up, its_generation, segment - 1
        while len(table):
            segment, count = segment + 1, _fitting(table)
            write_segment(self.store, segment, table[:count], generation)
            table, generation = table[count:], None


def drop_from(store: Store, segment: int, ids: pa.Array) -> int:
    """Takes articles out of one segment, whose others stay tagged. The caller holds the store's lock."""
    table, generation = read_segment(store, segment)
    gone, successor = pc.is_in(table["article_id"], ids), uuid.uuid4().hex
    if dropped := table["article_id"].filter(gone).to_pylist():
        mentions.withdraw(store, segment, dropped, {generation: successor})  # first, so that none lacks its article
        write_segment(store, segment, table.filter(pc.invert(gone)), successor)
    return len(dropped)


def write_segment(store: Store, segment: int, table: pa.Table, generation: str | None = None) -> None:
    """A segment keeps its generation for as long as rows are only added to its end. The caller holds the lock."""
    note = {"generation": generation or uuid.uuid4().hex, "languages": table["language"].unique().to_pylist()}
    repeated = ["source", "language", "section", "extraction", "published_on"]
    with store.staged() as staged:
        parquet.write(staged, table, note, _ROW_GROUP, use_dictionary=repeated, write_statistics=repeated)
        files.publish(staged, store.articles_path(segment))


def read_segment(store: Store, segment: int) -> tuple[pa.Table, str]:
    """A segment's articles and its generation."""
    with parquet.opened(store.articles_path(segment)) as file:
        return file.read(use_threads=False).cast(ARTICLES), parquet.note(file)["generation"]


def texts_in(store: Store, language: str) -> Iterator[str]:
    """The text of each article in a language, from the newest segment back."""
    for segment in reversed(store.segments()):
        table = read_segment(store, segment)[0]
        yield from table["text"].filter(pc.equal(table["language"], language)).to_pylist()


def _fitting(table: pa.Table) -> int:
    """How many of the first rows make one segment."""
    sizes = np.cumsum(pc.binary_length(table["text"][:SEGMENT_ARTICLES]).to_numpy())
    return max(1, int(np.searchsorted(sizes, SEGMENT_BYTES, side="right")))
