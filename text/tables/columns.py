"""Matches a file's column names to the fields that a reader wants."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import HewalError
from ..farsi import normalise
from .streams import NOT_UTF8

HEADER_WITHIN = 50  # lines
_LONGEST_NAME = 200


class Row(NamedTuple):
    line: int
    fields: dict[str, Any]  # without those that are empty
    original: Any  # as read, for a report
    sheet: str | None = None


class BadRow(NamedTuple):
    line: int
    problem: str
    original: str
    sheet: str | None = None
    too_long: bool = False


class Columns:
    """The names that each field may have, best first. Letter case, spacing and punctuation don't count."""

    def __init__(self, names: Mapping[str, Sequence[str]], required: Sequence[str], advice: str = "") -> None:
        self.names, self.required, self._advice = names, required, advice
        self._keys = {field: [_key(name) for name in each] for field, each in names.items()}

    def match(self, header: Sequence[str]) -> list[tuple[str, int]]:
        """Fields with their positions. Where several columns give one field, the best comes last."""
        keys = [_key(name) for name in header]
        return [
            (field, position)
            for field, wanted in self._keys.items()
            for name in reversed(wanted)
            if name in keys
            for position in reversed(range(len(keys)))
            if keys[position] == name
        ]

    def missing(self, header: Sequence[str]) -> list[str]:
        found = {field for field, _ in self.match(header)}
        return [field for field in self.required if field not in found]

    def find_header(self, rows: Sequence[Sequence[str]]) -> int | None:
        """The first of the rows that name most fields: a title above the table may name one by chance."""
        scores = [0 if self.missing(row) else len(dict(self.match(row))) for row in rows]
        return scores.index(max(scores)) if any(scores) else None

    def not_found(self, path: Path, rows: Iterable[Sequence[str]]) -> HewalError:
        """Explains why none of these rows is the header."""
        nearest = max(rows, key=lambda row: (len(self.match(row)), len(row)), default=[])
        found = ", ".join(name.strip()[:30] for name in nearest[:20] if name.strip())
        if NOT_UTF8.search(found):
            return HewalError(f"{path} is not UTF-8 text: save it as UTF-8.")
        if not found:
            return HewalError(f"{path} is empty.")
        field = (self.missing(nearest) or list(self.names))[0]
        advice = self._advice.format(field=field)
        return HewalError(f"{path} has no column named {self.names[field][0]!r} (found: {found}){advice}.")


class Header:
    """Turns the rows below a header into fields."""

    def __init__(self, names: Sequence[str], columns: Columns, sheet: str | None = None) -> None:
        self.names, self.sheet = list(names), sheet
        self._positions = columns.match(names)
        self._labels = [name.strip() or f"column {number}" for number, name in enumerate(names, 1)]

    def row(self, line: int, cells: list[str]) -> Row | None:
        """None for an empty row, and for the header again, as where files were joined."""
        if cells == self.names or not any(map(str.strip, cells)):
            return None
        fields = {field: cells[at] for field, at in self._positions if at < len(cells) and cells[at].strip()}
        return Row(line, fields, dict(zip(self._labels, cells, strict=False)), self.sheet)


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", normalise(name[:_LONGEST_NAME])) or name.strip()
