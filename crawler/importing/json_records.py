"""Records from JSON Lines and JSON."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import lru_cache
from io import BufferedReader
from pathlib import Path

import orjson

from ...text.tables import BadRow, Columns, Row
from ...text.tables.streams import EXCERPT, MAX_ROW, ROW_TOO_LONG, in_proportion, lines_of, open_bytes
from .json_values import json_values

Source = Callable[[BufferedReader, Path], Iterator[tuple[int, bytes]]]

# A .jsonl file is sometimes a list, or indented, or has old Mac line ends.
_NOT_LINES = re.compile(rb'\s*(?:\[\s*\{|\{\s*\n\s*")|[^\n]*\r\{')


def json_rows(path: Path, columns: Columns, *, one_a_line: bool) -> Iterator[Row | BadRow]:
    source: Source = _values
    with open_bytes(path) as file:
        if one_a_line and not _NOT_LINES.match(file.read1(1 << 16).removeprefix(BOM_UTF8)):
            source = _lines
    _check_keys(path, columns, source)
    return _rows(path, columns, source)


def _check_keys(path: Path, columns: Columns, source: Source) -> None:
    """Any record may lack a key, but a required one that none has is a mistake, such as a mistyped --column."""
    keys: dict[str, None] = {}
    try:
        for row in _rows(path, columns, source):
            if isinstance(row, Row) and not row.original.keys() <= keys.keys():
                keys |= dict.fromkeys(row.original)
                if not columns.missing(list(keys)):
                    return
                if len(keys) > 1000:
                    break
    except EOFError:
        return
    if keys:
        raise columns.not_found(path, [list(keys)])


def _rows(path: Path, columns: Columns, source: Source) -> Iterator[Row | BadRow]:
    @lru_cache(maxsize=64)
    def matches(keys: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(field, keys[position]) for field, position in columns.match(keys)]

    with open_bytes(path) as file:
        for line, raw in source(file, path):
            if len(raw) >= MAX_ROW:
                yield BadRow(line, ROW_TOO_LONG, raw[:EXCERPT].decode(errors="replace"), too_long=True)
                continue
            record = _parse(raw)
            if isinstance(record, str):
                yield BadRow(line, record, raw.decode(errors="surrogateescape").rstrip())
            else:
                fields = {
                    field: value for field, key in matches(tuple(record)) if (value := record[key]) not in (None, "")
                }
                yield Row(line, fields, record)


def _parse(raw: bytes) -> dict | str:
    """The record, or what is wrong with it."""
    try:
        record = orjson.loads(raw)
    except orjson.JSONDecodeError:
        try:
            # Python writes NaN, and files that were joined keep their byte-order marks and commas.
            record = json.loads(raw.rstrip(b", \r\n").decode("utf-8-sig"), strict=False, parse_constant=lambda _: None)
        except UnicodeError:
            return "The text is not UTF-8."
        except RecursionError:
            return "The JSON is nested too deeply."
        except ValueError as error:
            return f"This is not valid JSON: {str(error).partition(': line')[0]}."
    return record if isinstance(record, dict) else "This is not a JSON object."


def _values(file: BufferedReader, path: Path) -> Iterator[tuple[int, bytes]]:
    return in_proportion(json_values(file), path)


def _lines(file: BufferedReader, path: Path) -> Iterator[tuple[int, bytes]]:
    lines = lines_of(file, path)
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            yield number, line
        while len(line) == MAX_ROW and not line.endswith(b"\n"):
            line = next(lines, b"")
