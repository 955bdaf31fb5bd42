"""CSV and TSV, with any usual separator."""

import csv
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from .columns import HEADER_WITHIN, BadRow, Columns, Header, Row
from .streams import EXCERPT, MAX_ROW, ROW_TOO_LONG, lines_of, open_text

# The first never occurs: it wins for a table of one column, whose commas are text.
_SEPARATORS = "\N{INFORMATION SEPARATOR ONE},\t;|\N{ARABIC COMMA}\N{ARABIC SEMICOLON}"
_LONGEST_HEADER = 1 << 14


class _TooLongError(Exception):
    pass


class _Lines:
    """Feeds the CSV parser, and remembers the lines of the row that it is on."""

    def __init__(self, source: Iterator[str]) -> None:
        self._source = source
        self.waiting: deque[str] = deque()
        self.row: list[str] = []
        self.number = 1  # of the row's first line
        self._size = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self.waiting.popleft() if self.waiting else next(self._source)
        self.row.append(line)
        self._size += len(line)
        if self._size >= MAX_ROW:
            raise _TooLongError
        return line

    def next_row(self) -> None:
        self.number += len(self.row)
        self.row, self._size = [], 0

    def keep_first_line(self) -> None:
        self.waiting.extendleft(reversed(self.row[1:]))
        del self.row[1:]

    def skip_row(self) -> None:
        """Passes over the rest of a row without holding it: it ends at the first line end outside quotes."""
        quotes, line = sum(each.count('"') for each in self.row), self.row[-1]
        self.number += sum(each.endswith("\n") for each in self.row)
        while line and (quotes % 2 or not line.endswith("\n")):
            line = self.waiting.popleft() if self.waiting else next(self._source, "")
            quotes += line.count('"')
            self.number += line.endswith("\n")
        self.row = []


def delimited_rows(path: Path, columns: Columns) -> Iterator[Row | BadRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
    with open_text(path) as file:
        source = lines_of(file, path)
        top, cut = _top(source)
        readings = [(at, separator) for at in range(len(top)) for separator in _SEPARATORS]
        candidates = [_split(top[at][:_LONGEST_HEADER], separator) for at, separator in readings]
        best = columns.find_header(candidates)
        if best is None:
            raise cut or columns.not_found(path, candidates[: 5 * len(_SEPARATORS)])
        at, separator = readings[best]
        # `name,` matches as it stands, since punctuation doesn't count, but its comma is a separator.
        separator = next((each for each in (separator, *_SEPARATORS) if each in top[at]), separator)
        lines = _Lines(source)
        lines.waiting.extend(top[at + 1 :])
        lines.number = at + 2
        yield from _rows(lines, separator, Header(_split(top[at], separator), columns))
        if cut:
            raise cut


def _top(source: Iterator[str]) -> tuple[list[str], EOFError | None]:
    """The lines where the header may be, and the error if the file is cut short among them."""
    top: list[str] = []
    try:
        for line in source:
            top.append(line)
            if len(top) == HEADER_WITHIN or sum(map(len, top)) >= MAX_ROW:
                break
    except EOFError as cut:
        return top, cut
    return top, None


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\n")], delimiter=separator, skipinitialspace=True))


def _rows(lines: _Lines, separator: str, header: Header) -> Iterator[Row | BadRow]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    width, reread_until = len(header.names), 0
    while True:
        lines.next_row()
        number = lines.number
        try:
            cells = next(reader)
        except StopIteration:
            return
        except _TooLongError:
            excerpt = lines.row[0][:EXCERPT]
            lines.skip_row()
            yield BadRow(number, f"{ROW_TOO_LONG} It ends at line {lines.number - 1}.", excerpt, too_long=True)
            continue
        except csv.Error:
            # A stray quote swallows the rows after it. They are read again, but only once, to keep time linear.
            if number >= reread_until:
                reread_until = number + len(lines.row) - 1
                lines.keep_first_line()
            raw = "".join(lines.row)
            cells = raw.removesuffix("\n").split(separator)
            # Many programs write TSV with no quoting, so that a quote is only text.
            if separator != "\t" or len(cells) != width or raw.count("\n") != 1:
                yield BadRow(number, "A quote is not closed, or not doubled inside a quoted cell.", raw)
                continue
        if row := header.row(number, cells):
            # Editors trim empty cells from the end of a row, but a lone cell is a stray line.
            if any(map(str.strip, cells[width:])) or len(cells) == 1 < width - 1:
                yield BadRow(
                    number, f"The header has {width} cells, but this row has {len(cells)}.", "".join(lines.row)
                )
            else:
                yield row
