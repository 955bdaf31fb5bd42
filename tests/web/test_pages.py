import json
import shutil
import time
from urllib.parse import quote, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hewal.crawler.ledger import Ledger
from hewal.warehouse.articles import Articles
from hewal.warehouse.gazetteer import actions
from hewal.warehouse.store import Store
from hewal.web import scope, sql
from hewal.web.app import create_app
from hewal.web.article import paragraphs
from tests.conftest import article
from tests.questions.stores import ERBIL, Newsroom

from .news import FORMULA, csv_rows, read, table, words

IN_TOP = "هەولێر Erbil"


def chart(page):
    return json.loads(page.cssselect("hewal-chart")[0].get("data-chart"))


def top(client, query=""):
    """Mentions, by English name where there is one."""
    rows = csv_rows(client.get(f"/?csv=top&{query}").data)
    return {row["english"] or row["name"]: int(row["mentions"]) for row in rows}


def test_the_overview_has_top_rising_volume_and_sources(client):
    page = read(client.get("/"))
    assert ["LOC", IN_TOP, "8", "8", "25.8%"] in table(page, "top")
    assert "31 tagged articles" in words(page.get_element_by_id("top"))
    assert sorted(row[1] for row in table(page, "rising")) == ["ئارام کاکەیی", "دهۆک Duhok"]
    rudaw = chart(page)["series"][0]
    assert (rudaw["name"], rudaw["values"][:5], rudaw["undated"]) == ("rudaw", [1, 2, 5, None, 1], 1)
    assert ["isna Farsi", "imported", "–"] in [row[:3] for row in table(page, "sources")]


@pytest.mark.parametrize(
    ("query", "name", "mentions"),
    [
        ("since=2026-06-02&until=2026-06-03", "Erbil", 3),
        ("since=1405/03/12&until=۱۴۰۵/۰۳/۱۳", "Erbil", 3),
        ("last=17", "Erbil", 3),
        ("source=isna", "Erbil", 1),
        ("source=isna&source=rudaw", "Tehran", 1),
        ("collection=agencies", "Erbil", 1),
        ("section=sport", "Erbil", 1),
        ("language=ckb", "Erbil", 7),
        ("label=PER", "Erbil", None),
        ("min_confidence=0.5", "Erbil", 7),
        ("with=Baghdad", "Erbil", 5),
        ("with_text=نفت", "Tehran", 4),
        ("stories=1&since=2026-06-06", "Tehran", 1),
        ("stories=0&since=2026-06-06", "Tehran", 2),
    ],
)
def test_each_filter_narrows_the_counts(client, query, name, mentions):
    assert top(client, query).get(name) == mentions


def test_a_large_store_opens_on_its_latest_days(client, monkeypatch):
    monkeypatch.setattr(scope, "SMALL_STORE", 10)
    monkeypatch.setattr(scope, "USUAL_DAYS", 7)
    assert "Erbil" not in top(client)
    assert top(client, "last=all")["Erbil"] == 8
    assert words(read(client.get("/")).get_element_by_id("volume")).count("1 undated article") == 1


def test_a_trend_tells_zero_from_a_gap_and_from_not_linked(client):
    page = read(client.get("/entity?name=هەولێریش&compare=ئارام کاکەیی&by=language&measure=mentions&until=2026-06-21"))
    lines = {(each["name"], each["group"]): each for each in chart(page)["series"]}
    assert lines["هەولێر", "Sorani"]["values"][:5] == [1, 2, 1, None, 1]
    assert lines["هەولێر", "Farsi"]["values"][:5] == [0, 0, 0, None, 1]
    assert set(lines["ئارام کاکەیی", "Farsi"]["values"]) == {None}
    assert ["ئارام کاکەیی Farsi", "not linked in Farsi"] in table(page, "trend")
    assert ["هەولێر Sorani", "6", "6", "23", "26.1%"] in table(page, "trend")


def test_jalali_weeks_and_partial_periods(client):
    data = chart(read(client.get("/entity?name=Erbil&per=week&calendar=jalali&since=2026-06-01&only=trend")))
    assert data["labels"][:2] == ["1405-03-09", "1405-03-16"]  # Saturdays
    assert data["series"][0]["partial"][:2] == [True, False]


def test_an_entity_has_spellings_related_entities_and_sentences(client):
    page = read(client.get("/entity?name=Erbil"))
    assert {row[0]: row[2] for row in table(page, "spellings")} == {"هەولێر": "6", "هەولێرەوە": "1", "اربیل": "1"}
    assert table(page, "related")[0][1:3] == ["بەغدا Baghdad", "5"]
    marked = [words(mark) for mark in page.cssselect("#sentences mark")]
    assert sorted(marked) == sorted(["هەولێر"] * 6 + ["هەولێرەوە", "اربیل"])
    assert page.cssselect("#sentences a.outward")[0].get("href") == "https://rudaw.example/1"

    both = read(client.get(page.cssselect("#related td.number a")[0].get("href")))
    assert words(both.cssselect(".chip")[0]) == "with بەغدا"
    assert len(both.cssselect("#sentences blockquote")) == 5
    none = read(client.get("/entity?name=Erbil&with=Tehran&language=ckb&only=trend"))
    assert table(none, "trend") == [["هەولێر", "0", "0", "0", "–"]]


def test_a_panel_can_be_shown_alone_and_longer(client):
    page = read(client.get("/entity?name=Duhok&limit=3"))
    assert len(page.cssselect("blockquote")) == 3
    more = read(client.get(page.xpath("//*[@id='sentences']//a[.='More']/@href")[0]))
    assert len(more.cssselect("blockquote")) == 10 and not more.cssselect("#trend")


def test_search_finds_any_spelling_near_names_and_phrases(client):
    for typed in ("erbil", "هه‌ولێر", "اربيل"):
        assert table(read(client.get(f"/search?q={typed}")), "exact")[0][-1] == "8"
    assert "Erbil" in table(read(client.get("/search?q=Erbl")), "near")[0][1]
    phrase = read(client.get("/search", query_string={"q": '"قيمت نفت"'}, follow_redirects=True))
    assert [words(mark) for mark in phrase.cssselect("#sentences mark")] == ["قیمت نفت"] * 4


def test_a_miss_suggests_and_an_ambiguous_name_lists_its_meanings(client):
    assert "Erbil" in table(read(client.get("/entity?name=Erbl"), 404), "near")[0][1]
    page = read(client.get("/entity?name=ڕێکخراوی سەوز&per=month"))
    assert sorted(row[0] for row in table(page, "exact")) == ["ORG", "PER"]
    assert all("per=month" in link.get("href") for link in page.cssselect("#exact a.name"))

    page = read(client.get("/entity?name=Duhok&compare=Erbl&only=trend"))
    mended = read(client.get(page.cssselect(".notice a.name")[0].get("href")))
    assert [each["name"] for each in chart(mended)["series"]] == ["دهۆک", "هەولێر"]


def test_an_article_lists_its_entities_and_copies(client):
    page = read(client.get("/article/emoji"))
    assert [words(mark) for mark in page.cssselect("mark.LOC")] == ["دهۆک", "هەولێر", "بەغدا"]
    assert [line.text_content() for line in page.cssselect("article p")] == [
        "😀 سەردانی هەولێر کرد.",
        "😀😀 ئاکرێ جوانە و بەغدا دوورە.",
    ]
    assert table(read(client.get("/article/story-mehr")), "copies") == [["isna", "2026-06-06"]]
    assert table(read(client.get("/article/story-isna")), "copies") == [["mehr", "2026-06-06"]]
    assert "no article" in words(read(client.get("/article/none"), 404))


@given(st.text("ab😀\n", max_size=30), st.lists(st.tuples(st.integers(0, 30), st.integers(1, 5)), max_size=6))
def test_highlighting_neither_loses_nor_repeats_text(text, spans):
    mentions = [{"start_char": start, "end_char": start + length} for start, length in sorted(spans)]
    lines = list(paragraphs(text, mentions))
    assert ["".join(piece.text for piece in line) for line in lines] == text.split()
    assert all(text.startswith(piece.text, piece.start) for line in lines for piece in line)


def test_every_panel_downloads_as_csv_with_no_formula(client):
    links = [
        link
        for path in ("/", "/entity?name=Erbil", "/search?q=Erbil", "/article/emoji")
        for link in read(client.get(path)).xpath("//a[.='CSV']/@href")
    ]
    assert len(set(links)) == 10
    for link in links:
        response = client.get(link)
        assert response.headers["Content-Disposition"].startswith("attachment") and csv_rows(response.data)
    assert top(client)[f"'{FORMULA}"] == 2


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/?since=soon", "soon"),
        ("/?since=2026-07&until=2026-06", "before it begins"),
        ("/?source=nobody", "no source called"),
        ("/?label=X", "no label called"),
        ("/?min_confidence=high", "between 0 and 1"),
        ("/?min_confidence=nan", "between 0 and 1"),
        ("/?last=-1", "whole number"),
        ("/?limit=" + "9" * 5000, "whole number"),
        ("/?csv=nothing", "one of"),
        ("/?with=Nowhereland", "No entity is called"),
        ("/entity?name=Erbil&per=year", "one of"),
        ("/entity?name=a%00b", ""),
        ("/entity?text=...", "no letter or digit"),
        ("/entity?name=Erbil&text=oil", "either"),
        ("/search?q=" + "a" * 300, "at most"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_is_explained(client, path, cause):
    response = client.get(path)
    assert response.status_code in (400, 404) and cause in words(read(response, response.status_code))


def test_scripts_get_errors_as_json(client):
    assert "soon" in client.get("/?since=soon", headers={"Accept": "application/json"}).json["error"]


def test_a_store_is_shown_empty_then_untagged_then_undated_then_decided_on(store):
    client = create_app(store).test_client()
    assert "Nothing is tagged yet" in words(read(client.get("/")))
    for path, status in {"/sql": 200, "/search?q=Erbil": 200, "/entity?name=Erbil": 400}.items():
        read(client.get(path), status)

    room = Newsroom(store)
    room.write(ERBIL, None, article_id="first")
    Articles(store).add(room.waiting)
    assert "isn't tagged yet" in words(read(client.get("/article/first")))
    assert table(read(client.get("/")), "sources")[0][-3:] == ["1", "1", "0"]

    room.tag()
    page = read(client.get("/?last=7"))
    assert page.cssselect("#rising .failed")  # it needs dates, and the other panels stand without it
    assert table(page, "top")[0][1:3] == [IN_TOP, "1"]
    assert len(read(client.get("/entity?name=Erbil")).cssselect("blockquote")) == 1
    actions.reject(store, "هەولێر", "ckb")
    assert table(read(client.get("/")), "top") == []


def test_a_source_in_trouble_comes_first_with_its_cause(news, tmp_path):
    store = Store.open(shutil.copytree(news.root, tmp_path / "store"))
    Articles(store).add([article("late", "باران")])
    with Ledger(store).changing("rudaw") as record:
        record.seen_at, record.failure = time.time(), "HTTP 503 <b>"
    first = table(read(create_app(store).test_client().get("/?only=sources")), "sources")[0]
    assert first[:2] == ["rudaw Sorani", "failing HTTP 503 <b>"]


def test_the_sql_examples_run(client):
    """Outside the sandbox, which would start a process for each."""
    warehouse = client.application.extensions["hewal"].warehouse()
    for example in sql.EXAMPLES.values():
        assert warehouse.rows(example)


def test_sql_cannot_write_or_read_outside_the_store(client, tmp_path):
    secret, target = tmp_path / "secret.txt", tmp_path / "out.csv"
    secret.write_text("launch-code")
    for query in (f"FROM read_text('{secret}')", f"COPY articles TO '{target}'"):
        page = read(client.get(f"/sql?q={quote(query)}"), 400)
        assert page.cssselect("[role=alert]") and "launch-code" not in words(page)
    assert not target.exists()


def test_a_long_result_is_cut_on_the_page_but_never_in_a_download(client, monkeypatch):
    query = urlencode({"q": "SELECT range AS n FROM range(1500)"})
    assert words(read(client.get(f"/sql?{query}")).cssselect("#result h2")[0]) == "The first 1,000 rows"
    assert len(csv_rows(client.get(f"/sql?{query}&csv=rows").data)) == 1500
    monkeypatch.setattr(sql, "MOST_DOWNLOADED", 1200)
    assert "too large" in words(read(client.get(f"/sql?{query}&csv=rows"), 400))
