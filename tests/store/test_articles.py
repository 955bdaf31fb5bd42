import json
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from hewal.errors import HewalError
from hewal.warehouse import articles
from hewal.warehouse.articles import Articles
from hewal.warehouse.store import Store
from tests.conftest import article


def stored(store, columns="article_id"):
    return duckdb.sql(f"SELECT {columns} FROM read_parquet('{store.root}/articles/**/*.parquet')").fetchall()


def test_writers_at_once_store_each_article_once(store, monkeypatch):
    monkeypatch.setattr(articles, "SEGMENT_ARTICLES", 25)

    def write(start):
        writer = Articles(store)
        return sum(writer.add([article(n, "x") for n in range(at, at + 7)]) for at in range(start, 90, 5))

    with ThreadPoolExecutor(4) as pool:
        added = sum(pool.map(write, range(4)))
    assert added == 95
    assert sorted(int(each) for (each,) in stored(store)) == list(range(95))
    assert store.segments() == [1, 2, 3, 4]


def test_long_articles_make_short_segments(store, monkeypatch):
    monkeypatch.setattr(articles, "SEGMENT_BYTES", 100)
    for number in range(5):
        Articles(store).add([article(number, "x" * 45)])
    assert (store.segments(), len(stored(store))) == ([1, 2, 3], 5)


def test_a_removed_article_stays_out_and_a_mended_one_keeps_its_id(store):
    writer = Articles(store)
    writer.add([article(1, "a"), article(2, "b"), article(3, "c")])
    assert writer.remove(["2"]) == 1
    assert Articles(store).add([article(2, "b")]) == 0
    assert writer.replace([article(1, "a"), article(3, "mended")]) == 1
    assert stored(store, "article_id, text") == [("1", "a"), ("3", "mended")]


def test_a_missing_or_newer_store_is_named(store, tmp_path):
    with pytest.raises(HewalError, match="no store at"):
        Store.open(tmp_path / "elsewhere")
    (store.root / "hewal-store.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(HewalError, match="newer Hewal"):
        Store.open(store.root)
