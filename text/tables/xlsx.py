"""Excel workbooks. The usual libraries hold all of a workbook's text in memory, so this reads the XML itself."""

import re
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO
from xml.parsers import expat

from ...errors import HewalError
from .columns import HEADER_WITHIN, BadRow, Columns, Header, Row
from .streams import EXCERPT, MAX_ROW, ROW_TOO_LONG
from .zipped_xml import ZippedXml

_DATE_FORMATS = {str(number) for number in [*range(14, 18), 22]}  # built into Excel
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')  # in a number format
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_MAX_COLUMNS = 16_384
_SPAN = struct.Struct("QQ")


def workbook_rows(path: Path, columns: Columns) -> Iterator[Row | BadRow]:
    """The rows of every sheet that has the required columns."""
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryFile() as texts, tempfile.TemporaryFile() as spans:
            workbook = _Workbook(ZippedXml(archive, path), texts, spans)
            found, seen = False, []
            for sheet, part in workbook.sheets:
                rows = workbook.rows(part)
                top = list(islice(rows, HEADER_WITHIN))
                at = columns.find_header([cells for _, cells in top])
                if at is None:
                    seen += [[cell[:EXCERPT] for cell in cells] for _, cells in top[:5]]
                    continue
                found, header = True, Header(top[at][1], columns, sheet)
                for number, cells in chain(top[at + 1 :], rows):
                    if sum(map(len, cells)) >= MAX_ROW:
                        yield BadRow(number, ROW_TOO_LONG, max(cells, key=len)[:EXCERPT], sheet, too_long=True)
                    elif row := header.row(number, cells):
                        yield row
            if not found:
                raise columns.not_found(path, seen)
    # RuntimeError is zipfile's answer to a password or an unknown compression.
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, struct.error, LookupError, ValueError, RuntimeError,
            EOFError) as error:  # fmt: skip
        raise HewalError(f"{path} is not an xlsx workbook, or is empty, damaged or locked by a password.") from error


class _Workbook:
    def __init__(self, xml: ZippedXml, texts: IO[bytes], spans: IO[bytes]) -> None:
        """The texts that cells share are kept in the two files given."""
        self._xml, self._texts, self._spans = xml, texts, spans
        parts: dict[str, str] = {}  # by id and by kind
        for tag, link, _ in xml.elements("xl/_rels/workbook.xml.rels"):
            if tag == "Relationship":
                parts[link["Id"]] = parts[link["Type"].rpartition("/")[2]] = str(PurePosixPath("/xl", link["Target"]))[
                    1:
                ]
        self.sheets: list[tuple[str, str]] = []
        self._epoch = datetime(1899, 12, 30)
        for tag, attributes, _ in xml.elements("xl/workbook.xml"):
            if tag == "sheet":
                link = next((value for name, value in attributes.items() if name.endswith(":id")), "")
                self.sheets.append((attributes["name"], parts[link]))
            elif tag == "workbookPr" and attributes.get("date1904") in ("1", "true"):
                self._epoch = datetime(1904, 1, 1)
        self._date_styles = self._find_date_styles(parts["styles"]) if "styles" in parts else set()
        if "sharedStrings" in parts:
            for _, _, text in self._holders(parts["sharedStrings"], ("si",)):
                encoded = text.encode()
                spans.write(_SPAN.pack(texts.tell(), len(encoded)))
                texts.write(encoded)

    def rows(self, part: str) -> Iterator[tuple[int, list[str]]]:
        """The rows that have a value, with their numbers."""
        cells: list[str] = []
        number = column = size = 0
        for tag, attributes, text in self._holders(part, ("c", "row")):
            if tag == "row":
                number = int(attributes.get("r", number + 1))
                if cells:
                    yield number, cells
                cells, column, size = [], 0, 0
                continue
            column = _column(attributes["r"]) if "r" in attributes else column + 1
            if not len(cells) < column <= _MAX_COLUMNS:
                raise ValueError(column)
            if text and size < MAX_ROW:
                cells += [""] * (column - 1 - len(cells)) + [self._value(attributes, text)]
                size += len(cells[-1])

    def _holders(self, part: str, tags: tuple[str, ...]) -> Iterator[tuple[str, dict[str, str], str]]:
        """These elements, each with the runs of text inside it joined."""
        runs: list[str] = []
        size = 0
        for tag, attributes, text in self._xml.elements(part):
            if tag in ("t", "v") and size < MAX_ROW:
                runs.append(text)
                size += len(text)
            elif tag == "rPh":  # a guide to pronunciation
                del runs[-1:]
            elif tag in tags:
                yield tag, attributes, "".join(runs)
                runs, size = [], 0

    def _value(self, cell: dict[str, str], text: str) -> str:
        kind = cell.get("t", "n")
        if kind == "n":
            number = float(text)
            if cell.get("s") in self._date_styles and 1 <= number < 100_000:
                moment = self._epoch + timedelta(seconds=round(number * 86400))
                return (moment if number % 1 else moment.date()).isoformat()
            return text if text.isdigit() or not number.is_integer() else str(int(number))
        if kind == "s":
            self._spans.seek(abs(int(text)) * _SPAN.size)
            start, length = _SPAN.unpack(self._spans.read(_SPAN.size))
            self._xml.spend(length)
            self._texts.seek(start)
            text = self._texts.read(length).decode()
        return "" if kind == "e" else _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)

    def _find_date_styles(self, part: str) -> set[str]:
        date_formats, formats = set(_DATE_FORMATS), []
        for tag, attributes, _ in self._xml.elements(part):
            if tag == "numFmt" and re.search("[dy]", _LITERALS.sub("", attributes["formatCode"][:EXCERPT]).lower()):
                date_formats.add(attributes["numFmtId"])
            elif tag == "xf":
                formats.append(attributes.get("numFmtId"))
            elif tag == "cellStyleXfs":  # cells count only the styles after these
                formats = []
        return {str(style) for style, each in enumerate(formats) if each in date_formats}


def _column(reference: str) -> int:
    """28 for AB7."""
    number = 0
    for letter in reference[:4].rstrip("0123456789"):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number
