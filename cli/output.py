"""Prints rows as a table, CSV or JSON, or saves them to a file."""

import io
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import HewalError
from ..warehouse import exports
from .terminal import printable

_MEASURED_ROWS = 1000  # columns are as wide as these need, and later rows stream
_WIDEST_PADDING = 100
_LONGEST_CELL = 50_000  # characters, so that a freak name floods no terminal; CSV and JSON are never cut
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]")


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], output_format: str) -> None:
    if output_format == "json":
        lines = exports.json_lines(list(columns), rows)
    elif output_format == "csv":
        lines = exports.csv_lines(columns, rows)
        if sys.stdout.isatty():
            lines = (printable(line).rstrip() + "\n" for line in lines)
        elif _starts_a_file():  # for a spreadsheet, then; a program at the end of a pipe wouldn't expect it
            lines = chain([exports.BOM], lines)
    else:
        lines = _table_lines(columns, rows)
    utf8_output()
    sys.stdout.writelines(lines)
    sys.stdout.flush()


def utf8_output() -> None:
    """Rows are UTF-8 whatever the locale says: under cron it may be ASCII."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def print_records(records: Sequence[Mapping[str, Any]], output_format: str) -> None:
    print_rows(list(records[0]) if records else [], [list(record.values()) for record in records], output_format)


def file_format(path: Path, asked: str = "table") -> str:
    """The format that was asked for, or else the one that the file's name gives."""
    found = asked if asked != "table" else path.suffix.lower().lstrip(".")
    if found not in ("csv", "json", "parquet"):
        raise HewalError(f"Can't tell the format of {path}: end its name in .csv, .json or .parquet.")
    return found


def save_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], path: Path, output_format: str = "table") -> None:
    output_format = file_format(path, output_format)
    with replacing(path) as staged:
        if output_format == "parquet":
            import pyarrow as pa
            import pyarrow.parquet as pq

            values = list(zip(*rows, strict=True)) or [()] * len(columns)
            pq.write_table(pa.table(list(map(pa.array, values)), names=list(columns)), staged)
        else:
            lines = exports.csv_lines if output_format == "csv" else exports.json_lines
            with staged.open("w", encoding="utf-8-sig" if output_format == "csv" else "utf-8", newline="") as file:
                file.writelines(lines(list(columns), rows))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to. It takes the place of `path` only if all goes well."""
    if path.exists() and not path.is_file():  # a device or a pipe
        yield path
        return
    if not path.parent.is_dir():
        raise HewalError(f"There is no folder {path.parent} to put {path.name} in.")
    path = path.resolve()
    staged = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield staged
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def _starts_a_file() -> bool:
    with suppress(OSError):
        status = os.fstat(sys.stdout.fileno())
        return stat.S_ISREG(status.st_mode) and not status.st_size
    return False


def _table_lines(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    from wcwidth import wcswidth

    if not columns:
        return
    rows = iter(rows)
    first = list(islice(rows, _MEASURED_ROWS))
    by_column = list(zip(columns, *first, strict=True))
    widths = [min(max(wcswidth(_cell(value)) for value in column), _WIDEST_PADDING) for column in by_column]
    numeric = [any(type(value) in (int, float, Decimal) for value in column) for column in by_column]
    # Without the mark, a terminal that reorders right-to-left text would carry the next columns along with it.
    mark = "\N{LEFT-TO-RIGHT MARK}" if sys.stdout.isatty() else ""
    for row in chain([columns, ["─" * width for width in widths]], first, rows):
        cells = []
        for value, width, right in zip(row, widths, numeric, strict=True):
            text = _cell(value)
            padding = " " * (width - wcswidth(text))
            text += mark if _RIGHT_TO_LEFT.search(text) else ""
            cells.append(padding + text if right else text + padding)
        yield "  ".join(cells).rstrip(" ") + "\n"


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.2g}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
    text = exports.as_text(value)
    return printable(text[:_LONGEST_CELL]) + "…" * (len(text) > _LONGEST_CELL)
