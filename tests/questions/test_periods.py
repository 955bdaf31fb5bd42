"""Zero, gap and partial are three different things."""

from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
import pytest

from hewal.errors import HewalError
from hewal.text.jalali import to_jalali
from hewal.warehouse import connect, parquet
from hewal.warehouse.articles import Articles
from hewal.warehouse.filters import Filters, read_day
from hewal.warehouse.questions import top, trend
from tests.conftest import article
from tests.questions.stores import ARAM, BAGHDAD, ERBIL, MONDAY, TEHRAN, ask, cells, command, day


def test_no_mention_is_zero_and_no_article_is_a_gap(news):
    news.write(f"{ERBIL} و {ERBIL} و {BAGHDAD}", 0)
    news.write(BAGHDAD, 0)
    news.write("باران", 1)  # rain
    news.write(ERBIL, 3)
    store, columns = news.tag(), ("mentions", "articles", "share", "tagged_articles")
    gap = (None, None, None, 0)
    assert cells(ask(store, trend, "Erbil"), *columns) == [(2, 1, 0.5, 2), (0, 0, 0, 1), gap, (1, 1, 1, 1)]
    # Articles that lack the other name are no gap in the news.
    found = ask(store, trend, "Erbil", Filters(with_name="Baghdad"))
    assert cells(found, *columns) == [(2, 1, 0.5, 2), (0, 0, None, 0), gap, (0, 0, None, 0)]
    assert cells(ask(store, trend, "Erbil", Filters(since=day(4), until=day(5))), *columns) == [gap, gap]


def test_unfinished_and_cut_periods_are_partial(news):
    today = (datetime.now(UTC).date() - MONDAY).days
    for number in (-26, -20, -13, -8, -5, today):
        news.write(ERBIL, number)
    store = news.tag()
    weeks = ask(store, trend, "Erbil", per="week")
    assert cells(weeks, "partial", "note")[:2] == [(True, f"articles begin on {day(-26)}"), (False, None)]
    assert cells(weeks, "partial", "note")[-1] == (True, "unfinished")
    cut = ask(store, trend, "Erbil", Filters(since=day(-19), until=day(-6)), per="week")
    assert cells(cut, "mentions", "partial") == [(None, True), (2, False), (None, True)]


def test_a_period_in_which_the_articles_end_is_partial(news):
    for number in (-61, -40, -20):
        news.write(ERBIL, number)
    assert cells(ask(news.tag(), trend, "Erbil", per="month"), "note") == [None, "articles end on 2026-05-12"]


def test_a_recorded_outage_marks_only_that_sources_groups(news):
    for number in range(-21, 0):
        news.write(ERBIL, number)
        news.write(TEHRAN, number, language="fa")
    store = news.tag()
    (store.root / "crawl").mkdir()
    down = pa.table({"source": ["mehr"], "day": [day(-10)], "cause": ["timed out"]})
    parquet.write(store.root / "crawl" / "down_days.parquet", down)
    assert cells(ask(store, trend, "Erbil", per="week"), "note") == [None, "mehr down", None]
    found = ask(store, trend, "Erbil", Filters(by="source"), per="week")
    assert [(row["source"], row["period"]) for row in found.rows if row["partial"]] == [("mehr", day(-14))]


def test_a_busy_sources_silence_is_an_outage_but_its_day_off_is_not(news):
    for number in range(-28, 0):
        if number != -12 and day(number).weekday() != 4:
            news.write(TEHRAN, number, times=10, language="fa")
        if number != -19:  # one a day may be none by chance
            news.write(ERBIL, number)
    assert cells(ask(news.tag(), trend, "Tehran", per="week"), "note") == [None, None, "mehr silent", None]


def test_undated_and_untagged_articles_are_reported(news):
    news.write(ERBIL, 0)
    news.write(f"{ERBIL} {ERBIL}", None, times=2)
    news.write(BAGHDAD, None)
    store = news.tag()
    Articles(store).add([article("late", "هەولێر")])
    found, untagged = ask(store, trend, "Erbil"), "Left out until `hewal tag` has run: 1 article."
    assert cells(found, "period", "mentions", "share") == [(day(0), 1, 1)]
    assert found.notes == ["Undated articles are in no period. هەولێر is in 2 of 3, with 4 mentions.", untagged]
    assert cells(ask(store, top), "mentions", "tagged_articles") == [(5, 4), (1, 4)]
    assert ask(store, top, Filters(since=day(0))).notes == ["Left out by the dates: 3 undated articles.", untagged]


def test_a_comparison_says_not_linked_instead_of_zero(news):
    news.write(f"{ARAM} {ERBIL}")
    news.write(TEHRAN, language="fa")
    found = ask(news.tag(), trend, ["ئارام کاکەیی", "Erbil"], Filters(by="language"))
    assert cells(found, "language", "mentions", "share") == [
        ("ckb", 1, 1),
        ("fa", None, None),
        ("ckb", 1, 1),
        ("fa", 0, 0),
    ]
    assert cells(found, "note")[1] == "not linked in Farsi"


def test_jalali_months_and_weeks(news):
    for each in ("2025-03-20", "2025-03-21", "2025-03-22", "2025-04-21"):  # 1403 has a leap day
        news.write(TEHRAN, (date.fromisoformat(each) - MONDAY).days, language="fa")
    store = news.tag()
    months = ask(store, trend, "Tehran", per="month", calendar="jalali")
    assert cells(months, "jalali", "mentions") == [("1403-12", 1), ("1404-01", 2), ("1404-02", 1)]
    assert cells(months, "period")[1] == date(2025, 3, 21)
    weeks = ask(store, trend, "Tehran", per="week", calendar="jalali")
    assert cells(weeks, "period", "mentions")[:2] == [(date(2025, 3, 15), 2), (date(2025, 3, 22), 1)]  # Saturdays


def test_the_sql_calendar_agrees_with_jdatetime(store):
    rows = connect(store).sql("SELECT DATE '1960-01-01' + range::INT AS day, jalali(day) FROM range(40000)").fetchall()
    assert [text for _, text in rows] == ["{:04}-{:02}-{:02}".format(*to_jalali(each)) for each, _ in rows]


def test_days_as_people_type_them():
    assert read_day("۱۴۰۳/۰۵/۱۵") == read_day("2024-08-05") == date(2024, 8, 5)
    assert (read_day("2024-02"), read_day("2024-02", last=True)) == (date(2024, 2, 1), date(2024, 2, 29))
    assert (read_day("1403"), read_day("1403", last=True)) == (date(2024, 3, 20), date(2025, 3, 20))
    assert read_day("2w") == date.today() - timedelta(14)
    with pytest.raises(HewalError):
        read_day("soon")


def test_a_long_gap_is_one_line_of_the_table(news):
    for number in (0, 3, 40):
        news.write(ERBIL, number)
    store = news.tag()
    lines = command(store, "trend", "Erbil").stdout.splitlines()[2:]
    assert [line.split()[1] for line in lines] == [str(day(number)) for number in (0, 1, 2, 3, 4, 40)]
    assert lines[4].endswith(f"gap; the same up to {day(39)}")
    assert len(command(store, "trend", "Erbil", "--format", "csv").stdout.splitlines()) == 1 + 41
