"""Hostile and damaged files. What can be kept is kept, and memory doesn't follow the file's size."""

import gzip
import json
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hewal.crawler.importing import formats, import_files, job, json_values
from hewal.text.tables import streams, zipped_xml
from hewal.warehouse.articles import MAX_ARTICLE_BYTES

from .samples import FARSI, line, places, record, stored, write

MB = 1 << 20
# The kernel's own high-water mark: `ru_maxrss` would inherit the test runner's.
PEAK = """import re, sys
from hewal.crawler.importing import import_files
summary = import_files(sys.argv[1], sys.argv[2:])
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(summary.added, sum(summary.rejected.values()), peak)
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")


def measured(store, *paths):
    """Articles added, rejects, and peak memory in bytes."""
    result = subprocess.run([sys.executable, "-c", PEAK, store, *paths], capture_output=True, text=True, check=True)
    added, rejected, kilobytes = map(int, result.stdout.split())
    return added, rejected, kilobytes * 1024


def bomb(path, start, filler, megabytes, end):
    """Gzip members may follow one another, so a large file is quick to make."""
    path.write_bytes(
        gzip.compress(start) + gzip.compress(filler * (MB // len(filler))) * megabytes + gzip.compress(end)
    )
    return path


def rewritten(path, part, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, change(content) if name.endswith(part) else content)
    return path


@pytest.mark.parametrize("kind", ["jsonl", "json", "csv", "tsv.gz", "parquet"])
@pytest.mark.parametrize(
    "huge", ["ا" * (MAX_ARTICLE_BYTES // 2 + 1), ("a" * 999 + '"\n') * 10_500], ids=["2MB", "10MB"]
)
def test_a_huge_article_is_rejected_between_good_ones(store, tmp_path, kind, huge):
    records = [record(1), record(2, text=huge), record(3), record(4, text="")]
    summary = import_files(store, [write(tmp_path / f"news.{kind}", records)])
    assert stored(store, "text") == [f"{FARSI} 1", f"{FARSI} 3"]
    assert summary.rejected == {"too long": 1, "blank": 1}
    assert summary.rejects_file.stat().st_size < 2000
    if kind == "csv":
        assert places(summary) == [(3, "too long"), (5 + huge.count("\n"), "blank")]


def test_the_longest_article_fits_even_in_escapes(store, tmp_path):
    (tmp_path / "news.jsonl").write_bytes(line(1, text="ا" * (MAX_ARTICLE_BYTES // 2), language="fa"))
    assert import_files(store, [tmp_path / "news.jsonl"]).added == 1


@pytest.mark.parametrize("kind", ["jsonl", "json"])
@pytest.mark.parametrize(
    "bad",
    [line(2, text=f"{FARSI}\0{FARSI}"), line(2, text=FARSI + "\ud83d"), line(2, url="https://a.example/\udc00"),
     line(2, title="\ud83d"), b'{"text": "\xff\xfe"}\n', b"\0" * 500 + b"\n", line(2, text={"a": 1}),
     b'{"text": ' + b"[" * 100_000 + b"]" * 100_000 + b"}\n", b'{"text": ' + b"[" * 990 + b"]" * 990 + b"}\n"],
    ids=["nul", "surrogate", "in url", "in title", "not utf-8", "only nul", "object", "very deep", "deep"],
)  # fmt: skip
def test_a_malformed_row_spoils_only_itself(store, tmp_path, kind, bad):
    (tmp_path / f"news.{kind}").write_bytes(line(1) + bad + line(3))
    summary = import_files(store, [tmp_path / f"news.{kind}"])
    assert (summary.added, places(summary)) == (2, [(2, "unparsable")])


@pytest.mark.parametrize("kind", ["jsonl", "json", "csv"])
@pytest.mark.parametrize("count", [40, 3000])
def test_a_truncated_gzip_keeps_the_rows_before_the_cut(store, tmp_path, kind, count):
    path = write(tmp_path / f"news.{kind}.gz", [record(number) for number in range(count)])
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 2 // 3])
    summary = import_files(store, [path])
    assert "is cut short" in str(summary.examples)
    assert count // 4 < summary.added < count
    assert stored(store, "text") == [f"{FARSI} {number}" for number in range(summary.added)]
    path.write_bytes(whole)
    assert import_files(store, [path]).added == count - summary.added


def test_a_gzip_with_a_wrong_checksum_gives_no_row(store, tmp_path):
    packed = gzip.compress(b"".join(map(line, range(2000))), 0)
    (tmp_path / "news.jsonl.gz").write_bytes(packed.replace(b"isna", b"irna", 1))
    summary = import_files(store, [tmp_path / "news.jsonl.gz"])
    assert summary.added == 0
    assert "damaged gzip" in summary.failure


@on_linux
def test_endless_lines_are_passed_over_in_little_memory(store, tmp_path):
    def csv_row(number):
        return f"{number},isna,{FARSI} {number}\n".encode()

    paths = [
        bomb(tmp_path / "a.jsonl.gz", line(1) + b'{"text": "', b"a", 400, b'"}\n' + line(2)),
        bomb(tmp_path / "b.json.gz", b"[" + line(3) + b',{"text": "', b"a", 400, b'"},' + line(4) + b"]"),
        bomb(tmp_path / "c.csv.gz", b"id,source,text\n" + csv_row(5) + b"0,isna,", b"a", 400, b"\n" + csv_row(6)),
        bomb(tmp_path / "d.txt.gz", b"", b"\0", 400, b""),
    ]
    added, rejected, peak = measured(store.root, *paths)
    assert (added, rejected) == (6, 4)
    assert peak < 250 * MB


@pytest.mark.parametrize(
    ("name", "filler", "message"),
    [("a.jsonl.gz", b"\n", "more rows than bytes"), ("a.jsonl.gz", b"{}\n", "was left after"),
     ("a.json.gz", b"{},", "was left after"), ("a.json.gz", b" ", "white space"), ("a.json.gz", b"[", "parts")],
)  # fmt: skip
def test_a_bomb_of_small_things_is_left_early(store, tmp_path, monkeypatch, name, filler, message):
    monkeypatch.setattr(job, "_REJECT_ALLOWANCE", 1000)
    monkeypatch.setattr(json_values, "_MAX_TOKENS", 1000)
    summary = import_files(store, [bomb(tmp_path / name, line(1), filler, 20, b"")])
    assert summary.added == 1
    assert message in summary.failure
    assert sum(summary.rejected.values()) < 10_000


def test_gzip_that_expands_out_of_all_proportion_is_refused(store, tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_GZIP_ALLOWANCE", MB)
    assert "gzip bomb" in import_files(store, [bomb(tmp_path / "a.jsonl.gz", b"", b"a", 300, b"")]).failure


def test_parquet_that_expands_out_of_all_proportion_is_refused(store, tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "_PARQUET_ALLOWANCE", MB)
    pq.write_table(pa.table({"text": ["a" * (20 * MB)]}), tmp_path / "a.parquet", compression="zstd")
    assert "compression bomb" in import_files(store, [tmp_path / "a.parquet"]).failure


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"</t>", lambda: b"a" * (20 * MB) + b"</t>", "zip bomb"),
        (b"<t>", lambda: b"<a>" * 1000 + b"<t>", "deep nesting"),
        (b"<t>", lambda: b'<t a="' + b"a" * (9 * MB) + b'">', "endless tag"),
        (b"<worksheet", lambda: b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet', "entities"),
        (b'r="A2"', lambda: b'r="ZZZZ2"', "damaged"),
    ],
)
def test_a_hostile_workbook_is_refused(store, tmp_path, monkeypatch, old, new, message):
    monkeypatch.setattr(zipped_xml, "_ALLOWANCE", 10 * MB)
    path = write(tmp_path / "news.xlsx", [record(1)])
    for part in ("sheet1.xml", "sharedStrings.xml"):
        rewritten(path, part, lambda xml: xml.replace(old, new(), 1))
    assert message in import_files(store, [path]).failure


def test_a_huge_cell_spoils_only_its_row(store, tmp_path):
    path = write(tmp_path / "news.xlsx", [record(1), record(2, text="HUGE"), record(3)])
    for part in ("sheet1.xml", "sharedStrings.xml"):
        rewritten(path, part, lambda xml: xml.replace(b"HUGE", b"a" * (10 * MB)))
    summary = import_files(store, [path])
    assert (summary.added, places(summary)) == (2, [(3, "too long")])


@on_linux
def test_memory_does_not_grow_with_the_file(tmp_path):
    text = json.dumps(" ".join([FARSI] * 150), ensure_ascii=False)
    peaks = []
    for count in (10_000, 40_000):  # 100 MB and 400 MB
        path = tmp_path / "news.jsonl"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f'{{"id": {n}, "source": "isna", "lang": "fa", "text": {text}}}\n' for n in range(count))
        added, _, peak = measured(tmp_path / str(count), path)
        path.unlink()
        assert added == count
        peaks.append(peak)
    assert peaks[1] < peaks[0] + 100 * MB
