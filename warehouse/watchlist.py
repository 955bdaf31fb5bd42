"""A watch list: the names and phrases that a report follows."""

import re
from pathlib import Path
from typing import NamedTuple

from ..errors import HewalError
from ..text.spelling import INVISIBLE
from ..text.tables import read_table

MOST_ITEMS = 200
_LARGEST_FILE = 1 << 20
_COLUMNS = {
    "name": ["name", "entity", "entity_id", "ناو", "نام"],
    "text": ["text", "phrase"],
    "label": ["label"],
}
_PHRASE = re.compile(r"text\s*:\s*", re.IGNORECASE)


class Watched(NamedTuple):
    name: str | None = None
    text: str | None = None
    label: str | None = None


def read_watchlist(path: Path) -> list[Watched]:
    """A spreadsheet with a `name` column, or a text file with one name, or `text: PHRASE`, on each line."""
    if path.stat().st_size > _LARGEST_FILE:
        raise HewalError(f"{path} is over 1 MB, which is too large for a watch list.")
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        rows = [row for _, row in read_table(path, _COLUMNS, ["name"])]
        entries = [
            (entry, row["label"]) for row in rows for entry in (row["name"], row["text"] and f"text:{row['text']}")
        ]
    else:
        try:
            entries = [(line, "") for line in path.read_text("utf-8-sig").splitlines()]
        except UnicodeDecodeError as error:
            raise HewalError(f"{path} is not UTF-8: save it as UTF-8.") from error
    items = list(dict.fromkeys(filter(None, (_item(*entry) for entry in entries))))
    if not 0 < len(items) <= MOST_ITEMS:
        raise HewalError(f"{path} has {len(items):,} names, and a watch list takes from 1 to {MOST_ITEMS}.")
    return items


def _item(entry: str, label: str) -> Watched | None:
    entry = " ".join(entry.split()).strip(INVISIBLE + " \N{ZERO WIDTH SPACE}\x1a")
    if not entry or entry.startswith("#"):
        return None
    if phrase := _PHRASE.match(entry):
        return Watched(text=entry[phrase.end() :])
    return Watched(name=entry, label=label.upper() or None)
