import json
import shutil
import sqlite3
from contextlib import closing

import pyarrow.parquet as pq
import pytest

from hewal.jobs.check import check
from hewal.pipeline.plan import backlog
from hewal.pipeline.run import tag
from hewal.warehouse.articles import Articles
from hewal.warehouse.store import Store
from tests.conftest import article

from .jobs import url
from .processes import run
from .readers import everything

MEHR_3 = "https://www.mehrnews.com/news/3/slug"


@pytest.fixture
def root(jobs, tmp_path):
    return shutil.copytree(jobs.full, tmp_path / "store")


def stored(root):
    return pq.read_table(root / "articles").to_pylist()


def ids_on_disk(root):
    tables = (pq.read_table(path) for path in root.rglob("*.parquet") if path.name != "removed.parquet")
    return {each for table in tables if "article_id" in table.schema.names for each in table["article_id"].to_pylist()}


def test_nothing_goes_unless_it_is_confirmed_and_clearly_named(root):
    before = everything(root)
    for arguments, message in [
        ([url(1)], "add --yes to remove 1 article"),
        (["--yes"], "Say what to remove"),
        (["--yes", "", "--source", "mehr"], "is empty"),
        (["--yes", url(1), url("typo")], f"No stored article answers to {url('typo')}"),
        (["--yes", "--source", "mehr", "--source", "mher"], "no article from 'mher'"),
        (["--yes", "--since", "2026-07", "--until", "2026-06"], "is after --until"),
        (["--yes", "--source", "mehr", "--until", ""], "date"),
    ]:
        assert message in run("remove", *arguments, "--store", root, status=1).stderr
    listed = run("remove", "--source", "Rudaw", "--dry-run", "--yes", "--format", "json", "--store", root).stdout
    assert [each["url"] for each in json.loads(listed)] == [a["url"] for a in stored(root) if a["source"] == "rudaw"]
    assert everything(root) == before


def test_what_is_left_equals_a_store_that_never_had_the_articles(jobs, tmp_path):
    root, never = shutil.copytree(jobs.tagged, tmp_path / "store"), Store.open(tmp_path / "never", create=True)
    Articles(Store.open(root)).add([article("undated", "هەولێر", day=None)])
    tag(root)
    table = pq.read_table(root / "articles")
    stays = [not (a["source"] == "rudaw" and a["published_on"] and a["published_on"].day <= 21) for a in stored(root)]
    Articles(never).add(table.filter(stays))
    tag(never)
    result = run("remove", "--source", "rudaw", "--until", "1405/03/31", "--yes", "--store", root)  # 21 June
    assert f"Removed {stays.count(False)} articles." in result.stderr and stays.count(False) > 5
    assert everything(root) == everything(never.root)
    assert ids_on_disk(root) == set(table.filter(stays)["article_id"].to_pylist())
    assert backlog(Store.open(root)) == {}
    assert check(root) == []


def test_no_crawl_repair_or_import_brings_an_article_back(jobs, root):
    def kept_pages():
        with closing(sqlite3.connect(root / "crawl" / "pages.sqlite")) as database:
            return dict(database.execute("SELECT url, page FROM pages"))

    page = kept_pages()[MEHR_3]
    spellings = ["http://mehrnews.com/news/3/another-slug?utm_source=x", "news.example/story/7/"]
    assert "Removed 2 articles" in run("remove", *spellings, "--yes", "--store", root).stderr
    assert MEHR_3 not in kept_pages() and page[:200] not in (root / "crawl" / "pages.sqlite").read_bytes()
    after = everything(root)
    (root / "crawl" / "ledger.sqlite").unlink()
    jobs["crawl"].run(root)
    run("crawl", "--repair", "--store", root)
    run("import", jobs.folder / "first.jsonl", "--store", root)
    assert "Removed 0 articles" in run("remove", *spellings, "--yes", "--store", root).stderr
    assert everything(root) == after
    assert not {MEHR_3, url(7)} & {each["url"] for each in stored(root)}


def test_labels_go_with_their_article_after_a_warning(root):
    [(article_id, *_)] = everything(root)["labels"]
    assert "1 article and 1 label" in run("remove", article_id, "--dry-run", "--store", root).stderr
    run("remove", article_id, "--yes", "--store", root)
    assert article_id not in ids_on_disk(root)
    assert article_id.encode() not in (root / "decisions.sqlite").read_bytes()


def test_a_store_can_be_emptied_and_filled_again(jobs, root):
    run("remove", "--since", "2000", "--yes", "--store", root)
    left = everything(root)
    assert not any(left[name] for name in ("articles", "mentions", "labels", "stories", "top"))
    assert "Added 20 articles" in jobs["import"].run(root).stderr
    assert tag(root).articles == 20
    assert check(root) == []
