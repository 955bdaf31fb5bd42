import json
from datetime import UTC, date, datetime, timedelta

import pyarrow.parquet as pq
import pytest

from hewal.crawler import history
from hewal.crawler.choosing import set_paused
from hewal.crawler.history import DAY, HOUR
from hewal.crawler.ledger import Ledger, Waiting
from hewal.crawler.listings import Link
from hewal.crawler.plan import Options, Outcome
from hewal.crawler.site import Site
from hewal.crawler.sources import BUILT_IN
from hewal.jobs.status import JOB_IS_DOWN, SOURCE_IN_TROUBLE, exit_status, source_health
from hewal.warehouse.articles import Articles
from tests.conftest import article, hewal

NOON = datetime(2026, 6, 30, 9, tzinfo=UTC)
NOW = NOON.timestamp()


def ran(store, ago=0, name="mehr", every=None, **outcome):
    plan = history.begin(store, Site(BUILT_IN[name]), Options(every=every), NOW - ago)
    history.end(plan, Outcome(name, finished=True, complete="failure" not in outcome, **outcome), NOW - ago)
    return plan


def published(store, counts, **fields):
    """`counts` has each day's articles, and ends today."""
    moments = [NOON - timedelta(len(counts) - 1 - day) for day, count in enumerate(counts) for _ in range(count)]
    start = sum(health.articles for health in source_health(store))
    Articles(store).add([
        article(number, "text", "fa", at.date(), fetched_at=at, extraction="selectors")._replace(**fields)
        for number, at in enumerate(moments, start)
    ])  # fmt: skip


def verdict(store, **options):
    healths = source_health(store, now=NOW, **options)
    return [(health.state, health.job) for health in healths], exit_status(healths)


def test_counts(store):
    ran(store)
    published(store, [2, 0, 3])
    published(store, [1], source="archive", extraction="import")
    ledger, links = Ledger(store), [Waiting(each, Link(each), 0, False) for each in "abc"]
    ledger.add("mehr", [(each.article_id, each.link, NOW) for each in links])
    failed = [(links[0], "robots"), (links[1], "server_error")]
    ledger.note_failures("mehr", NOW, failed)
    ledger.charge("mehr", NOW, failed, at_fault=True)

    archive, mehr = source_health(store, now=NOW)
    assert (archive.state, archive.healthy, archive.articles) == ("imported", True, 1)
    assert (mehr.last_success, mehr.articles, mehr.backlog, mehr.waiting) == (NOON, 5, 5, 2)
    assert list(mehr.articles_by_day.items())[-3:] == [("2026-06-28", 2), ("2026-06-29", 0), ("2026-06-30", 3)]
    assert mehr.dropped == {"robots": 1, "server_error": 1}

    table = hewal("status", "--store", store.root, check=False)  # long after that run
    assert table.returncode == JOB_IS_DOWN and "robots=1 server_error=1" in table.stdout and "no run" in table.stderr
    dropped = json.loads(hewal("status", "--dropped", "--format", "json", "--store", store.root).stdout)
    assert {(row["url"], row["given_up"]) for row in dropped} == {("a", True), ("b", False)}


@pytest.mark.parametrize(
    ("hours_ago", "every", "max_age", "job"),
    [
        ([20], None, None, "alive"),  # one run shows no rhythm
        ([30], None, None, "dead"),
        ([2.75, 2.5, 2.25, 2], None, None, "dead"),
        ([102, 78, 54, 30], None, None, "alive"),
        ([0.5], 900, None, "alive"),
        ([1], 900, None, "dead"),
        ([1], 900, 2 * HOUR, "alive"),
    ],
)
def test_a_job_is_dead_by_its_own_rhythm(store, hours_ago, every, max_age, job):
    published(store, [1])
    for hours in hours_ago:
        ran(store, hours * HOUR, every=every)
    assert verdict(store, max_age=max_age) == ([("ok", job)], JOB_IS_DOWN if job == "dead" else 0)


def test_a_job_that_never_started_is_dead_only_if_one_is_expected(store):
    assert hewal("status", "--store", store.root).returncode == 0
    assert hewal("status", "--max-age", "1h", "--store", store.root, check=False).returncode == JOB_IS_DOWN


def test_a_failing_source_is_not_a_dead_job_and_a_paused_one_is_neither(store):
    ran(store, 2 * DAY, "bbc")  # once, by hand
    ran(store, failure="HTTP 503")
    assert verdict(store) == ([("ok", "none"), ("failing", "alive")], SOURCE_IN_TROUBLE)
    set_paused(store, ["mehr"], True)
    assert verdict(store) == ([("ok", "none"), ("paused", "none")], 0)


@pytest.mark.parametrize(
    ("counts", "state"),
    [
        ([30] * 10 + [0], "ok"),  # the day is young
        ([30] * 10 + [0, 0], "quiet"),
        ([30] * 10 + [2, 1, 2, 1], "quiet"),  # a trickle
        ([9, 9, 9, 9, 9, 0, 0] * 3 + [0], "ok"),  # weekends
        ([1, 0, 0, 0, 0, 0, 0] * 5 + [0] * 5, "ok"),  # a weekly that is late
        ([1] + [0] * 15, "quiet"),
        ([], "quiet"),
    ],
)
def test_quiet_is_judged_by_what_is_usual(store, counts, state):
    ran(store, 40 * DAY)
    ran(store)
    published(store, counts)
    assert verdict(store) == ([(state, "alive")], 0 if state == "ok" else SOURCE_IN_TROUBLE)


@pytest.mark.parametrize("sign", [{"extraction": "library"}, {"published_on": None}])
def test_one_odd_page_is_soon_forgotten_but_several_are_a_change_of_markup(store, sign):
    ran(store)
    for odd, state in [(1, "ok"), (2, "markup_changed")]:
        published(store, [odd], **sign)
        assert verdict(store)[0] == [("markup_changed", "alive")]
        published(store, [2])
        assert verdict(store)[0] == [(state, "alive")]


def test_a_run_reaches_back_over_an_outage_and_its_days_are_marked_until_they_are_filled(store):
    def down_days():
        return pq.read_table(store.root / "crawl" / "down_days.parquet")["day"].to_pylist()

    assert ran(store, 21 * DAY).cutoff == NOW - 28 * DAY
    assert ran(store, 21 * DAY - HOUR).archives_from is None
    ran(store, 19 * DAY, failure="HTTP 503")
    assert down_days() == [date(2026, 6, day) for day in (9, 10, 11)]
    plan = ran(store, backfilled=True)
    assert plan.cutoff < plan.archives_from == NOW - 21 * DAY + HOUR
    assert not down_days()
