"""Stores articles on a second thread, while the first reads on."""

from concurrent.futures import Future, ThreadPoolExecutor

import pyarrow as pa

from ...warehouse.articles import SEGMENT_ARTICLES, SEGMENT_BYTES, Articles
from ...warehouse.schema import ARTICLES, Article, articles_table
from ...warehouse.store import Store

_CHUNK_BYTES = 2 << 20  # of text held as Python objects, before it is packed into Arrow


class BatchWriter:
    """Holds two segments' worth at most: one being stored, and one being filled."""

    def __init__(self, store: Store) -> None:
        self.offered = self.added = 0
        self._articles = Articles(store)
        self._thread = ThreadPoolExecutor(1)
        self._storing: Future[int] | None = None
        self._chunks: list[pa.Table] = []
        self._loose: list[Article] = []
        self._texts: list[bytes] = []
        self._count = self._size = self._packed_size = 0

    def add(self, article: Article, encoded: bytes) -> None:
        """`encoded` is the article's text in UTF-8, which was made to check it and is too slow to make twice."""
        if self._count == SEGMENT_ARTICLES or self._size + len(encoded) > SEGMENT_BYTES:
            self._send()
        self._loose.append(article._replace(text=""))
        self._texts.append(encoded)
        self._count += 1
        self._size += len(encoded) + len(article.title or "")
        if self._size - self._packed_size > _CHUNK_BYTES:
            self._pack()

    def close(self) -> None:
        with self._thread:
            self._send()
            self._wait()

    def _pack(self) -> None:
        texts = pa.array(self._texts, pa.binary()).view(pa.string())
        self._chunks.append(articles_table(self._loose).set_column(ARTICLES.get_field_index("text"), "text", texts))
        self._loose, self._texts, self._packed_size = [], [], self._size

    def _send(self) -> None:
        self._pack()
        self._wait()
        if self._count:
            self._storing = self._thread.submit(self._articles.add, pa.concat_tables(self._chunks))
        self.offered += self._count
        self._chunks = []
        self._count = self._size = self._packed_size = 0

    def _wait(self) -> None:
        if self._storing:
            self.added += self._storing.result()
            self._storing = None
