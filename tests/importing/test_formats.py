import json
import tempfile
from datetime import UTC, date, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hewal.crawler.importing import Options, import_files, json_values
from hewal.errors import HewalError
from hewal.warehouse.store import Store

from .samples import FARSI, SORANI, line, places, record, rejects, stored, write

FORMATS = ["jsonl", "json", "csv", "tsv", "xlsx", "parquet", "jsonl.gz", "json.gz", "csv.gz", "TSV.gz"]


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_articles_once(store, tmp_path, kind):
    text = f'{FARSI}\n"{FARSI}", ;\t\\ }}]'
    records = [
        {"Link": "https://www.isna.ir/news/1403051500001/a", "Headline": " باران ", "BODY": text, "Views": 7,
         "Date": "۱۵ مرداد ۱۴۰۳ / ۰۱:۰۰", "Category": "weather"},
        {"Link": "https://news.example/7", "BODY": SORANI, "Date": "2026-05-25"},
    ]  # fmt: skip
    path = write(tmp_path / f"news.{kind}", records)
    first, again = import_files(store, [path]), import_files(store, [path])
    assert (first.added, first.failure, again.added, again.known, again.failure) == (2, None, 0, 2, None)
    columns = ["source", "language", "title", "text", "section", "published_at", "published_on"]
    assert [[row[name] for name in columns] for row in stored(store)] == [
        ["isna", "fa", "باران", text, "weather", datetime(2024, 8, 4, 21, 30, tzinfo=UTC), date(2024, 8, 5)],
        ["news.example", "ckb", None, SORANI, None, None, date(2026, 5, 25)],
    ]


@pytest.mark.parametrize("kind", ["jsonl", "json", "csv", "xlsx", "parquet"])
def test_column_names_the_rest_and_a_wrong_name_is_an_error(store, tmp_path, kind):
    path = write(tmp_path / f"news.{kind}", [{"Matn": FARSI, "title": "2024-08-05", "date": "x"}])
    assert "no column named 'text' (found: Matn, title, date): choose one with --column text=NAME" in (
        import_files(store, [path]).failure
    )
    mistyped = import_files(store, [path], Options(columns={"text": "matn", "published": "titel"}))
    assert "no column named 'titel'" in mistyped.failure
    assert stored(store) == []
    import_files(store, [path], Options(columns={"text": "matn", "date": "title"}))
    assert [(row["text"], row["title"], row["published_on"]) for row in stored(store)] == [
        (FARSI, None, date(2024, 8, 5))
    ]


A, B = (json.dumps(record(number, tags=[{"name": "}"}])) for number in (1, 2))


@pytest.mark.parametrize("name", ["news.json", "news.jsonl"])
@pytest.mark.parametrize(
    "content",
    [f"[{A},{B}]", f"\ufeff[\n{A},\n{B},\n]\n\n", f"\ufeff{A}\r\n \r\n{B}", f"{A}\r{B}\r", f"{A},\n{B},\n",
     json.dumps(record(1), indent=2) + json.dumps(record(2), indent=2)],
)  # fmt: skip
def test_json_in_any_usual_shape(store, tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    summary = import_files(store, [tmp_path / name])
    assert (summary.added, summary.rejected) == (2, {})


def test_the_pages_of_an_api(store, tmp_path):
    page = '{"status": "ok", "meta": {"n": 1}, "articles": [%s], "next": {"page": [2]}}'
    (tmp_path / "api.json").write_text(page % A + "\n" + page % B)
    summary = import_files(store, [tmp_path / "api.json"])
    assert (summary.added, summary.rejected) == (2, {})


def test_a_bad_item_of_a_list_spoils_only_itself(store, tmp_path):
    (tmp_path / "news.json").write_text(f'[\n{A},\n{{"text": oops}},\nnull, "x",\n[1],\n{B}\n]')
    summary = import_files(store, [tmp_path / "news.json"])
    assert summary.added == 2
    assert places(summary) == [(number, "unparsable") for number in (3, 4, 4, 5)]


@settings(max_examples=30)
@given(
    st.lists(
        st.dictionaries(st.text("ab", max_size=2), st.recursive(st.text('\\"{}[],\nی') | st.integers(), st.lists)),
        max_size=5,
    ),
    st.integers(1, 9),
    st.sampled_from([None, 1]),
)
def test_json_is_cut_alike_wherever_its_blocks_end(records, block, indent):
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryFile() as file:
        patch.setattr(json_values, "_BLOCK", block)
        patch.setattr(json_values, "_LOOKAHEAD", 3)
        file.write(json.dumps(records, indent=indent, ensure_ascii=False).encode())
        file.seek(0)
        assert [json.loads(raw) for _, raw in json_values.json_values(file)] == records


def test_values_as_programs_write_them(store, tmp_path):
    fields = {"text": [FARSI, FARSI], "title": float("nan"), "source": {"name": "ISNA"}, "section": ["a", "b"]}
    (tmp_path / "news.jsonl").write_bytes(line(1, **fields, id=7.0, date={"$date": 1722850200000}) + line(7))
    assert import_files(store, [tmp_path / "news.jsonl"]).known == 1
    (row,) = stored(store)
    assert (row["text"], row["title"], row["source"], row["section"]) == (f"{FARSI}\n{FARSI}", None, "isna", "a")
    assert row["published_at"] == datetime(2024, 8, 5, 9, 30, tzinfo=UTC)


def test_parquet_with_nanoseconds(store, tmp_path):
    moments = pa.array([1722850200_000000123], pa.timestamp("ns", "UTC"))
    pq.write_table(pa.table({"text": pa.array([FARSI]).dictionary_encode(), "date": moments}), tmp_path / "a.parquet")
    import_files(store, [tmp_path / "a.parquet"])
    assert stored(store, "published_at") == [datetime(2024, 8, 5, 9, 30, tzinfo=UTC)]


def test_one_store_s_articles_are_the_same_in_another(store, tmp_path):
    records = [record(1, date="2024-08-05"), record(2, date="2024-08-05 01:00"), {"text": SORANI}]
    import_files(store, [write(tmp_path / "news.jsonl", records)])
    other = Store.open(tmp_path / "other", create=True)
    import_files(other, [store.root / "articles"])
    assert [row | {"fetched_at": 0} for row in stored(other)] == [row | {"fetched_at": 0} for row in stored(store)]


def test_a_folder_is_read_to_any_depth_but_for_hidden_files_and_the_store(store, tmp_path):
    (tmp_path / "2024").mkdir()
    (tmp_path / "2024" / "a.TXT").write_bytes(f"\ufeff{FARSI} \r\n\r\n{FARSI}\r\n".encode())
    (tmp_path / ".hidden.txt").write_bytes(SORANI.encode())
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8")
    write(tmp_path / "b.csv", [record(1)])
    import_files(store, [tmp_path])
    again = import_files(store, [tmp_path])
    assert stored(store, "text") == [f"{FARSI} 1", f"{FARSI}\n{FARSI}"]
    assert (again.known, again.failure) == (2, None)
    assert [(Path(each["file"]).name, each["reason"]) for each in rejects(again)] == [("photo.jpg", "other format")]


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "csv"])
@pytest.mark.parametrize("content", [b"", FARSI.encode("utf-16")])
def test_an_unreadable_file_is_named_and_stops_no_other(store, tmp_path, kind, content):
    (tmp_path / f"bad.{kind}").write_bytes(content)
    summary = import_files(store, [tmp_path / f"bad.{kind}", write(tmp_path / "good.csv", [record(1)])])
    assert summary.added == 1
    assert summary.failure.startswith(f"{tmp_path}/bad.{kind} is ")


def test_mistakes_in_the_command_are_caught_before_anything_is_written(tmp_path):
    path = write(tmp_path / "news.csv", [record(1)])
    (tmp_path / "news.xls").touch()
    for paths, options, keywords, message in [
        ([path, tmp_path / "gone.csv"], None, {}, "no file or folder"),
        ([tmp_path / "news.xls"], None, {}, "imports jsonl"),
        ([path], Options(columns={"author": "by"}), {}, "the fields are"),
        ([path], Options(time_zone="Iran/Tehran"), {}, "not a time zone"),
        ([tmp_path], None, {"rejects_file": path}, "would overwrite"),
    ]:
        with pytest.raises(HewalError, match=message):
            import_files(tmp_path / "new", paths, options, **keywords)
    assert not (tmp_path / "new").exists()
