"""Answers follow the store: new copies, reviews, decisions, a rebuild, and jobs that are writing."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from hewal.errors import HewalError
from hewal.warehouse import articles, connect, reviewed
from hewal.warehouse.articles import Articles
from hewal.warehouse.database import Warehouse
from hewal.warehouse.filters import Filters
from hewal.warehouse.gazetteer import actions
from hewal.warehouse.questions import top, trend
from hewal.warehouse.refresh import refresh
from hewal.warehouse.reviewed import ReviewedSentence
from hewal.warehouse.store import Store
from tests.questions.stores import ARAM, BAGHDAD, DUHOK, ERBIL, ask, cells


def counts(store, **filters):
    return dict(cells(ask(store, top, Filters(**filters)), "name", "mentions"))


def prose(seed, length=120):
    rng = random.Random(seed)
    return " ".join("".join(rng.choices("بپتجخدزسشفگلمن", k=5)) for _ in range(length))


def test_copies_are_one_story_whenever_they_arrive(news, monkeypatch):
    monkeypatch.setattr(articles, "SEGMENT_ARTICLES", 3)
    original = news.write(f"{ERBIL} {prose(1)}")
    news.write(f"{ERBIL} {prose(2)}")
    news.tag()
    edited = news.write(f"{prose(3, 4)} {ERBIL} {prose(1)} {prose(4, 4)}", 1, source="kurdistan24")
    news.write(f"{ERBIL} {prose(2)[:200]} {prose(5)}", 1)  # it only quotes
    news.tag()
    reprint = news.write(f"{ERBIL} {prose(1)}", 30)
    store = news.tag()
    for _ in range(2):
        assert dict(connect(store).sql("FROM stories").fetchall()) == {edited: original, reprint: original}
        refresh(store, rebuild=True)
    assert (counts(store), counts(store, stories=True)) == ({"هەولێر": 5}, {"هەولێر": 3})
    found = ask(store, top, Filters(stories=True, by="source"))
    assert cells(found, "source", "articles", "tagged_articles") == [("kurdistan24", 1, 1), ("rudaw", 3, 3)]


def test_a_reviewed_sentence_replaces_the_models_mentions(news):
    its_id = news.write(f"{ERBIL} و دهۆک\n{BAGHDAD}")
    store = news.tag()
    reviewed.publish(store, [ReviewedSentence(its_id, "text", 0, 13, "هەولێر و دهۆک", [(9, 13, "LOC")])])
    assert counts(store) == {"دهۆک": 1, "بەغدا": 1}
    assert cells(ask(store, trend, "Erbil"), "mentions") == [0]
    reviewed.publish(store, [])
    assert counts(store) == {"هەولێر": 1, "بەغدا": 1}


def test_a_review_waits_for_its_article_and_goes_with_it(news):
    news.write(BAGHDAD)
    store = news.tag()
    reviewed.publish(store, [ReviewedSentence("later", "text", 0, 4, "دهۆک", [(0, 4, "LOC")])])
    assert counts(store) == {"بەغدا": 1}
    news.write(f"{ERBIL}\nدهۆک", article_id="later")  # and the sentence has moved
    assert counts(news.tag()) == {"بەغدا": 1, "هەولێر": 1, "دهۆک": 1}
    Articles(store).remove(["later"])
    refresh(store)
    assert counts(store) == {"بەغدا": 1}
    assert connect(store).sql(f"FROM '{store.root / 'reviewed.parquet'}'").fetchall() == []


def test_a_decision_shows_at_once_and_a_shared_article_counts_once(news):
    news.write(f"{ARAM} [مامۆستا ئارام|PER]")  # teacher Aram
    news.write("[مامۆستا ئارام|PER]")
    store = news.tag()
    actions.merge(store, "مامۆستا ئارام", "ئارام کاکەیی", "ckb")
    assert cells(ask(store, top), "name", "mentions", "articles") == [("ئارام کاکەیی", 3, 2)]
    actions.reject(store, "ئارام کاکەیی", "ckb")
    assert counts(store) == {}


def test_derived_files_are_rebuilt_from_the_parquet(busy_store, tmp_path):
    copy = Store.open(shutil.copytree(busy_store.root, tmp_path / "copy"))
    shutil.rmtree(copy.root / "derived")
    with pytest.raises(HewalError, match="hewal tag"):
        counts(copy)
    refresh(copy)
    filters = Filters(stories=True, by="source", labels=["all"])
    assert ask(copy, top, filters) == ask(busy_store, top, filters)


def test_a_connection_is_a_snapshot(news):
    news.write(ERBIL)
    cursor = connect(news.tag()).cursor()
    news.write(DUHOK, times=2)
    assert connect(news.tag()).sql("SELECT count(*) FROM entity_mentions").fetchall() == [(3,)]
    assert cursor.sql("SELECT name, mentions FROM top()").fetchall() == [("هەولێر", 1)]


def test_queries_are_exact_while_a_job_writes(news, monkeypatch):
    monkeypatch.setattr(articles, "SEGMENT_ARTICLES", 5)
    news.write(f"{ERBIL} {ERBIL}")
    store, seen = news.tag(), set()

    def write():
        for _ in range(12):
            news.write(f"{ERBIL} {ERBIL}")
            news.tag()

    with ThreadPoolExecutor() as pool:
        job = pool.submit(write)
        while not job.done():
            with Warehouse(store) as warehouse:
                ((mentions, tagged),) = cells(top(warehouse), "mentions", "tagged_articles")
                joined = warehouse.rows("SELECT count(*) AS n FROM entity_mentions JOIN articles USING (article_id)")
            assert mentions == 2 * tagged == joined[0]["n"]
            seen.add(tagged)
        job.result()
    assert seen and counts(store) == {"هەولێر": 26}


def test_queries_do_not_wait_for_a_writer(news):
    news.write(ERBIL)
    store = news.tag()
    with store.lock(), store.lock("refresh"), store.lock("entities"):
        assert counts(store) == {"هەولێر": 1}
