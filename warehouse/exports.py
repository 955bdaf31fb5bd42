"""Rows as CSV and JSON, for files, pipes and downloads."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain
from typing import Any

BOM = "\N{ZERO WIDTH NO-BREAK SPACE}"  # without it, Excel doesn't read a CSV file as UTF-8

_FORMULA = re.compile("[\t\r]|[\\s\x00-\x1f]*[=+\\-@＝＋－＠]")
_UNESCAPED_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

Rows = Iterable[Sequence[Any]]


def csv_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([columns], rows):
        writer.writerow(
            ["'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else as_text(cell) for cell in row]
        )
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def json_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """One array of objects, a row to a line. A repeated column name gets a number."""
    names = [f"{name}_{count}" if (count := columns[:at].count(name)) else name for at, name in enumerate(columns)]
    opening = "["
    for row in rows:
        record = json.dumps(plain(dict(zip(names, row, strict=True))), ensure_ascii=False)
        yield opening + _UNESCAPED_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", record)
        opening = ",\n "
    yield "[]\n" if opening == "[" else "]\n"


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(plain(value), ensure_ascii=False)
    return str(value)


def plain(value: Any) -> Any:
    """A value as JSON can hold it."""
    match value:
        case None | str() | int():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case date():
            return value.isoformat()
        case dict():
            return {str(key): plain(each) for key, each in value.items()}
        case list() | tuple():
            return [plain(each) for each in value]
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)
