import csv
import io
import json
import os
import pty
import shutil
import subprocess

import duckdb
import pyarrow.parquet as pq
import pytest

from hewal.errors import HewalError
from hewal.warehouse.articles import Articles
from hewal.warehouse.store import Store
from tests.conftest import HEWAL, article, hewal
from tests.questions.stores import BAGHDAD, ERBIL, command, day


def test_one_answer_in_every_format(busy_store, tmp_path):
    rows = json.loads(command(busy_store, "trend", "هەولێر", "--format", "json").stdout)
    assert rows[12] | {"period": "2026-06-13", "mentions": None, "articles": None, "share": None} == rows[12]
    for kind in ("csv", "parquet"):
        command(busy_store, "trend", "Erbil", "--out", tmp_path / f"trend.{kind}", "--plot", tmp_path / "trend.png")
    assert (tmp_path / "trend.csv").read_bytes().startswith(b"\xef\xbb\xbfname,")
    saved = list(csv.DictReader(io.StringIO((tmp_path / "trend.csv").read_text("utf-8-sig"))))
    mentions = [row["mentions"] for row in rows]
    assert [int(row["mentions"]) if row["mentions"] else None for row in saved] == mentions
    assert pq.read_table(tmp_path / "trend.parquet")["mentions"].to_pylist() == mentions
    query = "SELECT mentions FROM trend('Erbil') WHERE period IS NOT NULL"
    assert [
        row["mentions"] for row in json.loads(command(busy_store, "sql", query, "--format", "json").stdout)
    ] == mentions
    assert (tmp_path / "trend.png").read_bytes().startswith(b"\x89PNG")
    drawn = command(busy_store, "trend", "Erbil").stdout.splitlines()
    assert "█" in drawn[2] and drawn[14].endswith("gap")


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(news):
    starts = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "＝1"]
    for start in starts:
        news.write(f'{start} {ERBIL}, "x"\x1b[2J')
    store = news.tag()
    rows = list(csv.DictReader(io.StringIO(command(store, "context", "Erbil", "--format", "csv").stdout)))
    assert sorted(row["sentence"] for row in rows) == sorted(f'\'{start} هەولێر, "x"\x1b[2J' for start in starts)
    assert command(store, "sql", 'SELECT -1 AS "=a"', "--format", "csv").stdout.split() == ["'=a", "-1"]
    for arguments in (["context", "Erbil"], ["sql", "FROM articles"]):
        assert "\x1b[2J" not in command(store, *arguments, color=True).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["trend", "Erbl"], r"did you mean \w+ \(Erbil"),
        (["trend"], "Give either a name"),
        (["top", "--source", "rudwa"], "no source called 'rudwa'.*rudaw"),
        (["top", "--label", "CITY"], "no label"),
        (["top", "--collection", "none"], "no collection"),
        (["top", "--since", "2026-07-01", "--until", "2026-06-01"], "before it begins"),
        (["top", "--min-confidence", "80"], "between 0 and 1"),
        (["top", "--limit", "0"], "limit"),
        (["top", "--out", "top.xlsx"], "format"),
        (["rising", "--since", "2026-12-01"], "newest article is from 2026-07-12"),
        (["sql", "SELEC 1"], "syntax error"),
        (["sql", "FROM mentoins"], "mentions"),
        (["sql", "FROM trend('Erbl')"], "^No entity has the name Erbl"),
        (["sql", " ; -- nothing"], "empty"),
    ],
)
def test_a_mistake_gets_one_sentence(busy_store, arguments, cause):
    with pytest.raises(HewalError, match=cause) as raised:
        command(busy_store, *arguments)
    assert "\n" not in str(raised.value)


def test_an_empty_store_says_what_to_do(store):
    result = hewal("top", "--store", store.root, check=False)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "hewal import" in result.stderr
    for query in ("FROM top()", "FROM rising()", "FROM entity_mentions", "FROM labels", "FROM context(phrase := 'a')"):
        assert command(store, "sql", query, "--format", "json").stdout == "[]\n"
    Articles(store).add([article("one", "هەولێر")])
    with pytest.raises(HewalError, match="hewal tag"):
        command(store, "trend", "Erbil")


def test_rows_are_utf8_in_any_locale(busy_store):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "هەولێر" in hewal("top", "--language", "ckb", "--store", busy_store.root, env=ascii_only).stdout


def test_a_name_with_two_meanings_is_refused_in_sql(news):
    news.write("[زێڕین|PER] [زێڕین|ORG]", times=12)  # Golden
    store = news.tag()
    with pytest.raises(HewalError, match=r"can mean E\w+ \(...\) or E"):
        command(store, "sql", "FROM trend('زێڕین')")
    assert command(store, "sql", "SELECT mentions FROM trend('زێڕین', labels := 'ORG')").stdout.split()[-1] == "12"


@pytest.mark.parametrize("typed", ["erbil", "اربيل", "هه\N{ZERO WIDTH NON-JOINER}ولێر"])
def test_sql_takes_a_name_in_ordinary_spellings(busy_store, typed):
    found = command(busy_store, "sql", f"FROM spellings('{typed}')").stdout
    assert "هەولێرەوە" in found and " fa " in found


def test_the_prompt_survives_a_mistake(busy_store):
    ours, theirs = pty.openpty()
    os.write(ours, b"SELEC 1;\nSELECT count(*) + 1000\nFROM articles;\n.quit\n")
    arguments = [*HEWAL, "sql", "--store", busy_store.root]
    result = subprocess.run(arguments, stdin=theirs, capture_output=True, text=True, timeout=300, check=True)
    os.close(ours), os.close(theirs)
    assert "hewal>" in result.stdout and "1500" in result.stdout and "syntax error" in result.stderr


def test_collections(news):
    news.write(ERBIL)
    news.write(BAGHDAD, source="nrt")
    store = news.tag()
    assert "No articles yet from kurdistan24" in command(store, "collection", "set", "a", "Rudaw", "kurdistan24").stderr
    rows = json.loads(command(store, "top", "--by", "collection", "--format", "json").stdout)
    assert [(row["collection"], row["english"], row["share"]) for row in rows] == [("a", "Erbil", 1)]
    command(store, "collection", "remove", "a")
    assert command(store, "collection", "list", "--format", "json").stdout == "[]\n"
    for content, cause in [
        ('{"format": 2}', "newer"),
        ("{", "damaged"),
        ('{"format":1,"collections":{"a":"nrt"}}', "damaged"),
    ]:
        (store.root / "collections.json").write_text(content)
        with pytest.raises(HewalError, match=cause):
            command(store, "collection", "list")


def test_a_snapshot_answers_in_stock_duckdb_without_the_store(busy_store, tmp_path):
    source, folder = Store.open(shutil.copytree(busy_store.root, tmp_path / "source")), tmp_path / "june's"
    command(source, "snapshot", folder)
    with pytest.raises(HewalError, match="isn't empty"):
        command(source, "snapshot", folder)
    with pytest.raises(HewalError, match="inside the store"):
        command(source, "snapshot", source.root / "mentions" / "copy")
    shutil.rmtree(source.root)
    with duckdb.connect(folder / "hewal.duckdb", read_only=True) as database:
        for query in (
            "SELECT name, mentions FROM top(group_by := 'collection', one_per_story := true)",
            f"SELECT sentence FROM context('Erbil', until := '{day(9)}', with_phrase := 'باران')",
            "SELECT count(*) FROM entity_mentions",
        ):
            expected = json.loads(command(busy_store, "sql", query, "--format", "json").stdout)
            assert database.sql(query).to_dicts() == expected != []
        assert database.sql(f"""SELECT count(*) FROM "{folder}/articles/**/*.parquet" """).fetchall() == [(500,)]
