"""A watch list: the names and phrases that a report follows."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from ..errors import HewalError
from ..text.spelling import INVISIBLE
from ..text.tables import Columns, read_table
from ..text.tables.streams import NOT_UTF8, open_text

MOST_ITEMS = 200
_LARGEST_FILE = 1 << 20
_COLUMNS = {
    "name": ["name", "entity", "entity_id", "ناو", "نام"],
    "text": ["text", "phrase"],
    "label": ["label"],
}
_EXCEL_HINT = re.compile(r"sep=.?\s*")
_SEPARATOR = re.compile("[,;\t|،؛]")
_PHRASE = re.compile(r"text\s*:\s*", re.IGNORECASE)


class Watched(NamedTuple):
    name: str | None = None
    text: str | None = None
    label: str | None = None


def read_watchlist(path: Path) -> list[Watched]:
    """A spreadsheet with a `name` column, or a text file with one name, or `text: PHRASE`, on each line."""
    if path.stat().st_size > _LARGEST_FILE:
        raise HewalError(f"{path} is over 1 MB, which is too large for a watch list.")
    if (lines := _plain_list(path)) is not None:
        entries = [(line, "") for line in lines]
    else:
        rows = [row for _, row in read_table(path, _COLUMNS, [])]
        entries = [
            (entry, row["label"]) for row in rows for entry in (row["name"], row["text"] and f"text:{row['text']}")
        ]
    items = list(dict.fromkeys(filter(None, (_item(*entry) for entry in entries))))
    if not 0 < len(items) <= MOST_ITEMS:
        raise HewalError(f"{path} has {len(items):,} names, and a watch list takes from 1 to {MOST_ITEMS}.")
    return items


def _plain_list(path: Path) -> list[str] | None:
    """The lines of a file with one column and no header."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return None
    with open_text(path) as file:
        content = file.read(_LARGEST_FILE)
    if NOT_UTF8.search(content):
        raise HewalError(f"{path} is not UTF-8 text: save it as UTF-8.")
    lines, columns = [line for line in content.splitlines() if not line.lstrip().startswith("#")], Columns(_COLUMNS, [])
    if any(columns.match(_SEPARATOR.split(line)) for line in lines):
        return None
    if path.suffix.lower() not in (".csv", ".tsv"):
        return lines
    try:
        rows = list(csv.reader((f"{line}\n" for line in lines if not _EXCEL_HINT.fullmatch(line)), strict=True))
    except csv.Error as error:
        raise HewalError(f"{path} isn't valid CSV ({error}): check its quotation marks.") from None
    return None if any("".join(row[1:]).strip() for row in rows) else [row[0] for row in rows if row]


def _item(entry: str, label: str) -> Watched | None:
    entry = " ".join(entry.split()).strip(INVISIBLE + " \N{ZERO WIDTH SPACE}\x1a")
    if not entry or entry.startswith("#"):
        return None
    if phrase := _PHRASE.match(entry):
        return Watched(text=entry[phrase.end() :])
    return Watched(name=entry, label=label.upper() or None)
