"""What `rising` and `related` must and must not report, and shortlists drawn from a sample."""

from bench import archive
from hewal.warehouse.database import Warehouse
from hewal.warehouse.filters import Filters
from hewal.warehouse.questions import related, rising, top
from tests.questions.stores import ARAM, BAGHDAD, DUHOK, ERBIL, KIRKUK, ask, cells


def test_only_a_real_surge_rises(news):
    for number in range(35):
        recent = number >= 28
        news.write(ERBIL, number, times=15 if recent else 3)  # a busier crawl
        news.write("باران", number, times=15 if recent else 3)  # rain
        if not recent:  # its outage doubles Erbil's share of everything
            news.write(BAGHDAD, number, times=6, source="kurdistan24")
        else:  # a new source
            news.write(KIRKUK, number, times=3, source="nrt")
    news.write(ARAM, 33, times=2)  # from 0 to 2
    assert ask(news.tag(), rising).rows == []
    news.write(DUHOK, 34, times=25)
    assert cells(ask(news.tag(), rising), "english", "articles", "baseline_articles") == [("Duhok", 25, 0)]


def test_association_outranks_frequency(news):
    news.write(f"{ERBIL} {BAGHDAD}", times=10)
    news.write(f"{ERBIL} {BAGHDAD} {ARAM}", times=5)
    news.write(BAGHDAD, times=60)
    news.write(DUHOK, times=10)
    store = news.tag()
    assert cells(ask(store, related, "Erbil"), "name", "articles") == [("ئارام کاکەیی", 5), ("بەغدا", 15)]
    assert cells(ask(store, related, text="هه‌ولێر", filters=Filters(labels=["PER"])), "name") == ["ئارام کاکەیی"]


def test_two_shared_articles_do_not_outrank_ten(news):
    news.write(f"{ERBIL} {ARAM}", times=2)
    news.write(f"{ERBIL} {DUHOK}", times=10)
    news.write(DUHOK, times=180)
    news.write("باران", times=2000)  # rain
    assert cells(ask(news.tag(), related, "Erbil"), "articles") == [10, 2]


def test_lists_leave_out_dates_and_an_outlets_own_name(news):
    news.write("[ایسنا|ORG] [دوشنبه|DATE]", language="fa", source="isna", times=3)  # Monday
    news.write("[ایسنا|ORG]", language="fa")
    store = news.tag()
    assert cells(ask(store, top), "label", "mentions") == [("ORG", 1)]
    assert cells(ask(store, top, Filters(labels=["all"]), own=True), "label", "mentions") == [("ORG", 4), ("DATE", 3)]


def test_a_sampled_shortlist_gives_the_exact_top(tmp_path):
    with Warehouse(archive.build(tmp_path, 100_000)) as warehouse:
        sampling = warehouse.statements["strata_of"].replace("10000 + 100 * row_limit", "300")
        assert sampling != warehouse.statements["strata_of"]
        warehouse.statements["strata_of"] = sampling
        exact = warehouse.rows(
            """SELECT entity_id, count(*) AS mentions, count(DISTINCT article_id) AS articles FROM entity_mentions
            WHERE label <> 'DATE' GROUP BY ALL ORDER BY mentions DESC LIMIT 10"""
        )
        assert cells(top(warehouse, limit=10), *exact[0]) == [tuple(row.values()) for row in exact]
