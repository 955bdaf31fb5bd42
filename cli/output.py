"""Prints rows as a table, CSV or JSON."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], output_format: str) -> None:
    if output_format == "json":
        print(json.dumps([dict(zip(columns, row, strict=True)) for row in rows], ensure_ascii=False, default=str))
    else:
        csv.writer(sys.stdout, delimiter="," if output_format == "csv" else "\t").writerows([columns, *rows])


def print_records(records: Sequence[Mapping[str, Any]], output_format: str) -> None:
    print_rows(list(records[0]) if records else [], [list(record.values()) for record in records], output_format)
