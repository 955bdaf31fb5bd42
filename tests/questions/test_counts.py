"""Every question against the oracle, under every kind of filter."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest

from hewal.errors import HewalError
from hewal.warehouse import questions
from hewal.warehouse.database import Warehouse
from hewal.warehouse.entities.lookup import find
from hewal.warehouse.filters import Filters
from hewal.warehouse.keys import LABELS
from tests.questions.oracle import Oracle
from tests.questions.stores import day

FILTERS = [
    Filters(),
    Filters(since=day(3), until=day(38), by="source", min_confidence=0.6),
    Filters(by="collection", stories=True),
    Filters(by="language", sections=["economy"], with_name="Baghdad", min_confidence=0.5),
    Filters(collection="kurdish", sources=["mehr"], with_text="باران", stories=True, until=day(40)),
    Filters(language="ckb", labels=["LOC", "DATE"], with_name="Iran", with_text="نەوت"),
]
every_filter = pytest.mark.parametrize("filters", FILTERS, ids=lambda filters: ",".join(filters.describe()))


@pytest.fixture(scope="module")
def warehouse(busy_store):
    with Warehouse(busy_store) as warehouse:
        yield warehouse


@pytest.fixture(scope="module")
def oracle(busy_store):
    return Oracle(busy_store)


@pytest.fixture(scope="module")
def erbil(warehouse):
    return find(warehouse, "Erbil").entity_ids[0]


def groups_of(warehouse, oracle, filters):
    groups = oracle.groups(filters, filters.with_name and find(warehouse, filters.with_name).entity_ids[0])
    assert groups
    return groups


def test_the_store_has_every_hard_case(oracle, erbil):
    assert len(oracle.stories) > 30
    assert {each["model"] for each in oracle.mentions} == {"test-1", "gazetteer", "review"}
    assert len({each["entity_key"] for each in oracle.mentions if each["entity_id"] == erbil}) == 3
    assert {(each["source"], each["entity_id"]) for each in oracle.mentions} & oracle.own
    articles = {each["article_id"]: each for each in oracle.articles}
    for each in oracle.mentions:
        assert articles[each["article_id"]][each["field"]][each["start_char"] : each["end_char"]] == each["surface"]


@every_filter
def test_top(warehouse, oracle, filters):
    own = filters.by == "source"
    expected = {
        (group, entity): (found.total(), len(found), len(found) / len(articles), len(articles))
        for group, articles in groups_of(warehouse, oracle, filters).items()
        for entity, found in oracle.listed(filters, articles, own).items()
    }
    rows = questions.top(warehouse, filters, limit=100, own=own).rows
    columns = ("mentions", "articles", "share", "tagged_articles")
    assert {(row.get(filters.by), row["entity_id"]): tuple(map(row.get, columns)) for row in rows} == expected
    assert len(rows) == len(expected)


def test_a_limit_keeps_each_groups_most_mentioned(warehouse):
    whole, cut = (questions.top(warehouse, Filters(by="source"), limit=limit).rows for limit in (100, 2))
    for source in ("rudaw", "mehr"):
        most = sorted((row["mentions"] for row in whole if row["source"] == source), reverse=True)[:2]
        assert [row["mentions"] for row in cut if row["source"] == source] == most


@every_filter
def test_trend(warehouse, oracle, erbil, filters):
    def week(each):
        return each["published_on"] - timedelta((each["published_on"].weekday() - 5) % 7)

    hits, expected = Counter(each["article_id"] for each in oracle.hits(filters, erbil)), {}
    for group, articles in groups_of(warehouse, oracle, filters).items():
        dated = [each for each in articles.values() if each["published_on"]]
        for period in set(map(week, dated)):
            counts = [hits[each["article_id"]] for each in dated if week(each) == period]
            present = sum(map(bool, counts))
            expected[group, period] = (sum(counts), present, present / len(counts), len(counts))
    rows = questions.trend(warehouse, "Erbil", filters, per="week", week_start="saturday").rows
    columns = ("mentions", "articles", "share", "tagged_articles")
    found = {(row.get(filters.by), row["period"]): tuple(map(row.get, columns)) for row in rows}
    assert {key: counts for key, counts in found.items() if counts[-1]} == expected


@every_filter
def test_related(warehouse, oracle, erbil, filters):
    subject, expected = {each["article_id"] for each in oracle.hits(filters, erbil)}, {}
    for group, articles in groups_of(warehouse, oracle, filters).items():
        for entity, (score, seen) in oracle.scores(filters, articles, subject & articles.keys()).items():
            if entity != erbil and seen >= 2:
                expected[group, entity] = (pytest.approx(score), seen, len(subject & articles.keys()), len(articles))
    arguments = filters.arguments(warehouse) | {"labels": filters.labels or None}
    rows = warehouse.call("related", subject=erbil, row_limit=100, **arguments)
    columns = ("score", "articles", "subject_articles", "tagged_articles")
    assert {(row["group"] or None, row["entity_id"]): tuple(map(row.get, columns)) for row in rows} == expected
    assert expected


@every_filter
def test_rising(warehouse, oracle, filters):
    expected = {}
    for group, articles in groups_of(warehouse, oracle, replace(filters, since=day(11), until=day(41))).items():
        recent = {its_id for its_id, each in articles.items() if each["published_on"] >= day(32)}
        for entity, (score, seen) in oracle.scores(filters, articles, recent).items():
            if seen:
                expected[group, entity] = (pytest.approx(score), seen, len(recent), len(articles) - len(recent))
    limits = {"days": 10, "baseline_days": 21, "min_articles": 1, "min_score": 0, "limit": 100}
    rows = questions.rising(warehouse, replace(filters, since=None, until=day(41)), **limits).rows
    columns = ("score", "articles", "tagged_articles", "baseline_tagged_articles")
    assert {(row.get(filters.by), row["entity_id"]): tuple(map(row.get, columns)) for row in rows} == expected
    assert expected


@every_filter
def test_context(warehouse, oracle, erbil, filters):
    expected = set()
    for group, articles in groups_of(warehouse, oracle, filters).items():
        for each in oracle.hits(filters, erbil):
            if article := articles.get(each["article_id"]):
                sentence = article[each["field"]][each["sentence_start"] : each["sentence_end"]]
                expected.add((group, article["url"], article["published_on"], sentence))
    rows = questions.context(warehouse, "Erbil", filters, limit=1000).rows
    assert {(row.get(filters.by), row["url"], row["published_on"], row["sentence"]) for row in rows} == expected
    assert len(rows) == len(expected)
    assert all(row["sentence"][row["position"] :].startswith(row["surface"]) for row in rows)


def test_context_gives_the_newest_sentences_first(warehouse):
    for subject in ({"name": "Erbil"}, {"text": "باران"}):  # rain
        whole, cut = (questions.context(warehouse, **subject, limit=limit).rows for limit in (2000, 7))
        days = [str(row["published_on"] or "") for row in whole]
        assert days == sorted(days, reverse=True) and days[-1] == ""
        assert cut == whole[:7]


def test_a_phrase_is_counted_like_a_name(warehouse, oracle):
    expected = Counter()
    for each in oracle.articles:
        expected[each["published_on"]] += f"{each['title']} {each['text']}".split().count("نفت")  # oil
    rows = questions.trend(warehouse, texts=["نفت"], per="day").rows
    assert {row["period"]: row["mentions"] for row in rows if row["mentions"]} == {
        period: count for period, count in expected.items() if period and count
    }


def test_volume_and_one_article(warehouse, oracle):
    rows = questions.volume(warehouse, per="month").tuples()
    assert dict(rows) == Counter(
        each["published_on"] and each["published_on"].replace(day=1) for each in oracle.articles
    )
    for its_id in ("a00025", "a00499"):  # the first was reviewed
        article, found = questions.article(warehouse, its_id)
        columns = ("field", "start_char", "surface", "entity_id", "name", "label")
        expected = [tuple(map(each.get, columns)) for each in oracle.mentions if each["article_id"] == its_id]
        assert sorted(tuple(map(each.get, columns)) for each in found) == sorted(expected)
        assert article["article_id"] == its_id and found


def test_sql_takes_a_label_in_either_case(warehouse):
    assert warehouse.call("top", labels="loc") == warehouse.call("top", labels=["LOC"]) != []
    assert warehouse.call("top", labels="all") == warehouse.call("top", labels=list(LABELS))


@pytest.mark.parametrize(
    "given, cause",
    [
        ({"since": "1398/01/01"}, "Gregorian"),
        ({"until": "1405-01-01"}, "Gregorian"),
        ({"languages": "ku"}, "ckb and fa"),
        ({"labels": "person"}, "labels are"),
        ({"min_confidence": 90}, "between 0 and 1"),
    ],
)
def test_sql_refuses_a_filter_that_would_mislead(warehouse, given, cause):
    with pytest.raises(HewalError, match=cause):
        warehouse.call("top", **given)


def test_a_filter_takes_one_value_as_it_takes_a_list():
    assert Filters(sources="isna", labels="PER") == Filters(sources=("isna",), labels=["PER"])
