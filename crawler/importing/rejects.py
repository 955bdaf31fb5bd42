"""Counts what was not imported, by reason, and writes each such row down."""

import json
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import IO, Any


class Reason(StrEnum):
    BLANK = "blank"
    OTHER_LANGUAGE = "other language"
    OTHER_FORMAT = "other format"
    UNPARSABLE = "unparsable"
    TOO_LONG = "too long"
    BAD_DATE = "bad date"
    AMBIGUOUS_DATE = "ambiguous date"
    UNREADABLE_FILE = "unreadable file"


# These hold no article that Hewal could use. Every other reason may have lost one.
HARMLESS = {Reason.BLANK, Reason.OTHER_LANGUAGE, Reason.OTHER_FORMAT}


class RejectedError(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        self.reason, self.detail = reason, detail


class Rejects:
    """The file is JSON Lines, and exists only if something was rejected."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.counts: Counter[Reason] = Counter()
        self.first: dict[Reason, str] = {}
        self._file: IO[str] | None = None

    def add(
        self, reason: Reason, detail: str, path: Path, line: int, row: Any = None, sheet: str | None = None
    ) -> None:
        self.counts[reason] += 1
        if reason not in self.first:
            place = f"{path}{f', sheet {sheet}' if sheet else ''}, line {line}"
            self.first[reason] = detail if str(path) in detail else f"{place}: {detail}"
        if self._file is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("w", encoding="utf-8", errors="replace")
        entry = {
            "file": str(path),
            **({"sheet": sheet} if sheet else {}),
            "line": line,
            "reason": reason,
            "detail": detail,
        }
        try:
            written = json.dumps(entry | {"row": row}, ensure_ascii=False, default=str)
        except RecursionError:
            written = json.dumps(entry | {"row": None}, ensure_ascii=False)
        self._file.write(written + "\n")

    def close(self) -> None:
        if self._file:
            self._file.close()
