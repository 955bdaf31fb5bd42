"""Writes the gazetteer for a spreadsheet."""

import hashlib
from contextlib import suppress
from pathlib import Path

from ...errors import HewalError
from .. import exports, files
from ..store import Store
from .importing import check_replaceable
from .listing import Entry, entries
from .state import Gazetteer


def current_entries(store: Store) -> list[Entry]:
    return entries(Gazetteer.of(store))


def export_file(store: Store, path: Path) -> int:
    """Returns the number of rows. No cell runs as a formula."""
    write = {".csv": _write_csv, ".xlsx": _write_xlsx}.get(path.suffix.lower())
    if write is None:
        raise HewalError(f"The gazetteer is exported as .csv or .xlsx, and {path.name} is neither.")
    if not path.parent.is_dir():
        raise HewalError(f"There is no folder {path.parent}.")
    # An untouched export may be out of date, and would then read as someone's verdicts.
    if path.is_file() and not _is_untouched(store, path):
        check_replaceable(store, path)
    rows = current_entries(store)
    with files.staged(path.parent) as staged:
        write(staged, rows)
        files.publish(staged, path)
    with suppress(OSError):  # a read-only store can still be exported
        store.write_bytes(_receipt(store, path), hashlib.sha256(path.read_bytes()).digest())
    return len(rows)


def _receipt(store: Store, export: Path) -> Path:
    """Holds the checksum of the last export to this path."""
    return store.root / "derived" / "exports" / hashlib.sha256(bytes(export.resolve())).hexdigest()


def _is_untouched(store: Store, export: Path) -> bool:
    receipt = _receipt(store, export)
    return receipt.is_file() and receipt.read_bytes() == hashlib.sha256(export.read_bytes()).digest()


def _write_csv(path: Path, rows: list[Entry]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to read UTF-8
        file.writelines(exports.csv_lines(Entry._fields, rows))


def _write_xlsx(path: Path, rows: list[Entry]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("gazetteer")
    sheet.freeze_panes = "A2"
    sheet.column_dimensions["A"].width = 40
    for row in [Entry._fields, *rows]:
        cells = [WriteOnlyCell(sheet, value) for value in row]
        for cell in cells:
            cell.data_type = "s"
        sheet.append(cells)
    workbook.save(path)
