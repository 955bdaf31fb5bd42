"""A store's files follow its articles, not its runs. HEWAL_TEST_DAYS=365 makes this a whole year."""

import os
from datetime import UTC, datetime, timedelta

import duckdb

from hewal.crawler import history, pages
from hewal.crawler.listings import Link
from hewal.crawler.plan import Options, Outcome
from hewal.crawler.site import Site
from hewal.crawler.sources import BUILT_IN
from hewal.pipeline.run import tag
from hewal.warehouse import articles
from tests.conftest import article

DAYS = int(os.environ.get("HEWAL_TEST_DAYS", 2))
RUNS_A_DAY, ARTICLES_A_RUN = 96, 3
TAGS = 4 if DAYS < 30 else 24  # only so many of the runs tag, to keep the simulation short
FILES_A_SEGMENT, OTHER_FILES = 5, 25


def test_runs_every_15_minutes_leave_few_files(store, monkeypatch):
    if DAYS < 30:
        monkeypatch.setattr(articles, "SEGMENT_ARTICLES", 250)
    runs, keep_days, writer = DAYS * RUNS_A_DAY, min(90, DAYS // 2), articles.Articles(store)
    for run in range(1, runs + 1):
        now = datetime(2025, 1, 1, tzinfo=UTC) + timedelta(minutes=15 * run)
        # The mayor of Tehran opened n schools.
        new = [article(f"{run}-{n}", f"شهردار تهران {run} مدرسه را افتتاح کرد.", "fa", now.date(), fetched_at=now)
               for n in range(ARTICLES_A_RUN)]  # fmt: skip
        plan = history.begin(store, Site(BUILT_IN["mehr"]), Options(keep_days=keep_days), now.timestamp())
        pages.keep(store, [pages.Page(each.article_id, "mehr", plan.started, Link(""), b"page") for each in new])
        writer.add(new)
        history.end(plan, Outcome("mehr", finished=True, complete=True), plan.started)
        if run % (runs // TAGS) == 0:
            tag(store, workers=1)

    total, files = runs * ARTICLES_A_RUN, [path for path in store.root.rglob("*") if path.is_file()]
    segments = -(-total // articles.SEGMENT_ARTICLES)
    print(f"{runs:,} runs, {total:,} articles, {segments} segments, {len(files)} files")
    assert len(store.segments()) == segments
    assert len(files) <= FILES_A_SEGMENT * segments + OTHER_FILES
    assert sum(map(len, pages.kept(store))) == (keep_days * RUNS_A_DAY + 1) * ARTICLES_A_RUN
    counts = f"""SELECT count(*), count(DISTINCT article_id) FROM '{store.root}/mentions/**/*.parquet'
                 WHERE surface LIKE '%تهران%'"""
    assert duckdb.sql(counts).fetchall() == [(total, total)]
