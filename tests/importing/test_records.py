import json
import subprocess
import sys
from datetime import UTC, date, datetime

import pytest

from hewal.crawler.identity import article_id
from hewal.crawler.importing import Options, import_files
from tests.conftest import HEWAL, hewal

from .samples import FARSI, SORANI, line, places, record, rejects, stored, write

ARABIC = "أعلنت وزارة الصحة عن افتتاح مستشفى جديد"  # the health ministry announced a new hospital
KURMANJI = "Li Duhokê baran dibare"  # it is raining in Duhok


@pytest.fixture
def run(store, tmp_path):
    def run(*records, **options):
        return import_files(store, [write(tmp_path / "news.jsonl", records)], Options(**options))

    return run


def test_an_imported_article_has_the_id_that_a_crawl_gives(store, run):
    urls = [f"https://www.rudaw.net/sorani/categories/{slug}/960218" for slug in ("opinion", "opinions")]
    run(*({"url": url, "text": SORANI} for url in urls))
    assert [(row["article_id"], row["source"]) for row in stored(store)] == [
        (article_id("rudaw", url=urls[1]), "rudaw")
    ]


def test_one_text_at_two_urls_is_two_articles_and_with_none_is_one(run):
    assert run({"url": "https://a.example/1", "text": FARSI}, {"url": "https://a.example/2", "text": FARSI}).added == 2
    assert run({"text": FARSI}, {"text": FARSI, "url": "N/A"}).added == 1


def test_row_numbers_of_two_files_are_not_taken_for_one_article(run):
    assert [run({"id": 1, "text": text}).added for text in (FARSI, SORANI, FARSI)] == [1, 1, 0]


def test_source_and_language_options_fill_in_what_rows_lack(store, run):
    run({"text": "OK"}, {"text": FARSI, "source": "Mehr", "lang": "fa-IR"}, source="Wire", language="ckb")
    assert [(row["source"], row["language"]) for row in stored(store)] == [("wire", "ckb"), ("mehr", "fa")]


def test_a_given_language_is_trusted_and_others_are_detected(store, run):
    summary = run(
        {"text": ARABIC, "language": "Persian"},
        {"text": SORANI, "language": "ku"},
        {"text": FARSI, "language": "und"},
        {"text": FARSI + "!", "language": "ar"},
        {"text": KURMANJI, "language": "ku"},
        {"text": ARABIC + "!"},
        {"text": "Rain in Erbil"},
        {"text": " \n", "title": "باران"},
    )
    assert stored(store, "language") == ["fa", "ckb", "fa"]
    assert places(summary) == [*((number, "other language") for number in (4, 5, 6, 7)), (8, "blank")]
    assert rejects(summary)[3]["row"] == {"text": "Rain in Erbil"}
    assert summary.failure is None


def test_files_with_no_article_are_a_failure(run):
    assert "no article" in run({"text": ARABIC}).failure
    assert "no article" in run().failure


def test_local_time_is_the_outlet_s_then_the_language_s(store, run):
    run(record(1, date="2024-08-05 00:10", source="rudaw"), record(2, date="2024-08-05 00:10", source="wire"))
    run(record(3, date="2024-08-05 00:10"), record(4, date="N/A"), time_zone="Asia/Kabul")
    times = [datetime(2024, 8, 4, *time, tzinfo=UTC) for time in [(21, 10), (20, 40), (19, 40)]]
    assert stored(store, "published_at") == [*times, None]
    assert stored(store, "published_on") == [date(2024, 8, 5)] * 3 + [None]


def test_a_user_s_own_outlet_is_known_by_its_host(store, run):
    outlet = 'name = "kabul"\nlanguage = "fa"\ntime_zone = "Asia/Kabul"\nfeed = "https://kabul.example/rss"\n'
    (store.root / "sources.toml").write_text("[[source]]\n" + outlet)
    run({"url": "https://www.kabul.example/7", "text": FARSI, "date": "2024-08-05 04:30"})
    (row,) = stored(store)
    assert (row["source"], row["published_at"]) == ("kabul", datetime(2024, 8, 5, tzinfo=UTC))


def test_a_later_date_settles_day_and_month(store, run):
    run(record(1, date="03/07/2025"), record(2, date="07/25/2025"))
    assert stored(store, "published_on") == [date(2025, 3, 7), date(2025, 7, 25)]


@pytest.mark.parametrize("others", [[], ["25/07/2025", "07/25/2025"]])
def test_an_ambiguous_date_names_the_option_that_settles_it(store, run, others):
    first = record(1, date="03/07/2025")
    summary = run(first, *(record(day, date=day) for day in others))
    assert places(summary) == [(1, "ambiguous date")]
    assert "'03/07/2025'" in summary.failure
    assert "--date-order" in summary.failure
    run(first, date_order="dmy")
    assert stored(store, "published_on")[-1] == date(2025, 7, 3)


def test_a_bad_date_is_rejected_unless_the_column_is_ignored(store, run):
    assert places(run(record(1, date="yesterday"))) == [(1, "bad date")]
    run(record(1, date="yesterday"), columns={"published": ""})
    assert stored(store, "published_on") == [None]


def test_the_command_reports_a_bad_row_and_keeps_the_rest(store, tmp_path):
    (tmp_path / "news.jsonl").write_bytes(line(1) + b"\n{oops\x1b[2J\n" + line(2))
    result = hewal("import", "news.jsonl", "--store", store.root, "--rejects", "bad.jsonl", check=False, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert "Added 2 articles. Rejected 1 (1 unparsable): see bad.jsonl" in result.stderr
    assert "news.jsonl, line 3: This is not valid JSON" in result.stderr
    assert json.loads((tmp_path / "bad.jsonl").read_text())["row"] == "{oops\x1b[2J"


def test_two_imports_at_once_store_each_article_once(store, tmp_path):
    path = write(tmp_path / "news.jsonl", [record(number, language="fa") for number in range(11_000)])
    jobs = [subprocess.Popen([*HEWAL, "import", path, "--store", store.root]) for _ in range(2)]
    assert [job.wait() for job in jobs] == [0, 0]
    assert sorted(stored(store, "text")) == sorted(f"{FARSI} {number}" for number in range(11_000))


def test_import_starts_without_the_heavy_libraries():
    code = "import sys, hewal.crawler.importing; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"scrapy", "apache_beam", "numba", "duckdb", "klpt", "lxml"} & set(loaded)


def test_the_real_news(store, shared):
    paths = sorted((shared / "data/news").glob("*.jsonl.gz"))
    first = import_files(store, paths)
    assert (first.added, first.known, first.rejected) == (17_469, 251, {})
    assert import_files(store, paths).added == 0


def test_the_real_csv_files_as_their_scraper_saved_them(store, shared):
    summary = import_files(store, [shared / "data/news/fa-isna-2025"])
    assert (summary.added, summary.known, summary.rejected, summary.failure) == (69, 8, {"blank": 2}, None)
    assert {(row["source"], row["language"]) for row in stored(store)} == {("isna", "fa")}
    assert stored(store, "published_at")[0] == datetime(2025, 8, 5, 23, 50, tzinfo=UTC)
    assert stored(store, "published_on")[0] == date(2025, 8, 6)
