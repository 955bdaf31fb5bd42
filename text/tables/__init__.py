"""Reads tables as people save them: CSV, TSV and xlsx, streamed, with the header wherever it is."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ...errors import HewalError
from .columns import BadRow, Columns, Row
from .delimited import delimited_rows
from .streams import NOT_UTF8, format_of

__all__ = ["BadRow", "Columns", "Row", "read_table", "scan_table"]


def scan_table(path: Path, columns: Columns) -> Iterator[Row | BadRow]:
    """Every row below the header that isn't empty. A bad row doesn't stop those after it."""
    if format_of(path) in ("xlsx", "xlsm"):
        from .xlsx import workbook_rows

        return workbook_rows(path, columns)
    return delimited_rows(path, columns)


def read_table(
    path: Path, columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and its stripped cell for every field, "" if it has none. A bad row is an error.

    `columns` gives the header names that each field may have, best first.
    """
    try:
        for row in scan_table(path, Columns(columns, required)):
            if isinstance(row, BadRow):
                raise HewalError(f"{path}, line {row.line}: {row.problem}")
            fields = dict.fromkeys(columns, "") | {field: cell.strip() for field, cell in row.fields.items()}
            if NOT_UTF8.search("".join(fields.values())):
                raise HewalError(f"{path}, line {row.line}: The text is not UTF-8: save the file as UTF-8.")
            yield row.line, fields
    except EOFError as error:
        raise HewalError(f"{path} is cut short.") from error
