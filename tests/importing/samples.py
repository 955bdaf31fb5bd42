"""Invented records, and the ways to write them and read back what was stored."""

import csv
import gzip
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

FARSI = "امروز در شیراز باران آمد و هوا سرد شد."  # it rained in Shiraz today, and turned cold
SORANI = "ئەمڕۆ لە هەولێر باران باری."  # it rained in Erbil today


def record(number, **fields):
    return {"id": str(number), "source": "isna", "text": f"{FARSI} {number}"} | fields


def line(number, **fields):
    return json.dumps(record(number, **fields)).encode() + b"\n"


def write(path, records):
    """Writes records in the format that the file's name gives."""
    kind = path.name.lower().removesuffix(".gz").rpartition(".")[2]
    header = list({name: None for each in records for name in each})
    rows = [header, *([each.get(name) for name in header] for each in records)]
    if kind == "parquet":
        pq.write_table(pa.table({name: [each.get(name) for each in records] for name in header}), path)
    elif kind == "xlsx":
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(path)
    else:
        text = io.StringIO()
        if kind == "json":
            json.dump(records, text, ensure_ascii=False, indent=1)
        elif kind == "jsonl":
            text.writelines(json.dumps(each, ensure_ascii=False) + "\n" for each in records)
        else:
            csv.writer(text, delimiter="," if kind == "csv" else "\t").writerows(rows)
        content = text.getvalue().encode()
        path.write_bytes(gzip.compress(content, 1) if path.suffix == ".gz" else content)
    return path


def stored(store, column=None):
    rows = [row for path in sorted(store.root.glob("articles/*.parquet")) for row in pq.read_table(path).to_pylist()]
    return [row[column] for row in rows] if column else rows


def rejects(summary):
    lines = summary.rejects_file.read_text(encoding="utf-8").split("\n")[:-1] if summary.rejects_file else []
    return [json.loads(each) for each in lines]


def places(summary):
    return [(each["line"], each["reason"]) for each in rejects(summary)]
