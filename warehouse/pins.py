"""One consistent version of a store's files, held open so that no job can change what a query reads."""

import json
import os
import re
import resource
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from ..errors import HewalError
from .facts import KINDS, REVIEWED, fact_path, reviewed_path
from .literals import literal
from .store import Store

_PINNED_PATH = re.compile(r"/dev/fd/\d+")
_MOST_DESCRIPTORS = 1 << 20


class _Pin:
    """An open file. Connections to the same version share it, and it closes with the last of them."""

    def __init__(self, descriptor: int) -> None:
        self.path = f"/dev/fd/{descriptor}"
        self.identity = _identity(os.fstat(descriptor))
        weakref.finalize(self, os.close, descriptor)


_open_pins: weakref.WeakValueDictionary[tuple[int, ...], _Pin] = weakref.WeakValueDictionary()


def _identity(stat: os.stat_result) -> tuple[int, ...]:
    return stat.st_dev, stat.st_ino, stat.st_mtime_ns


def _identity_at(path: Path) -> tuple[int, ...] | None:
    try:
        return _identity(path.stat())
    except FileNotFoundError:
        return None


class Snapshot:
    """It takes no lock and writes nothing."""

    def __init__(self, store: Store, connection: duckdb.DuckDBPyConnection) -> None:
        self.store = store
        self._connection = weakref.proxy(connection)  # a snapshot may have to outlive its connection
        self._pins: dict[Path, _Pin | None] = {}
        self._notes: dict[str, dict[str, Any]] = {}
        self.articles: list[str] = []
        self.mentions: list[str] = []
        self.facts: dict[str, list[str]] = {}  # by kind, in the order of `mentions`
        self.key_files: dict[str, str] = {}  # by version
        self.segments: list[int] = []  # in the order of `articles`
        _allow_many_files()
        while not self._pin_tables():
            pass

    def pin(self, path: Path) -> str | None:
        """A path that leads to the file as it is now for as long as this snapshot lives; None if there is no file."""
        if path not in self._pins:
            try:
                known = _open_pins.get(_identity(path.stat()))
                pin = known or _Pin(os.open(path, os.O_RDONLY))
                self._pins[path] = _open_pins[pin.identity] = pin
            except FileNotFoundError:
                self._pins[path] = None
        pin = self._pins[path]
        return pin and pin.path

    def release(self) -> None:
        self._pins = {}

    def pinned(self) -> dict[Path, str]:
        return {path: pin.path for path, pin in self._pins.items() if pin}

    def note(self, pinned: str) -> dict[str, Any]:
        """What `parquet.write` put in the file's footer."""
        self._read_notes([pinned])
        return self._notes[pinned]

    def untagged(self) -> int:
        """How many articles wait for `tag`. Only segments that may have changed since they were tagged are read."""
        articles, tagged = [], 0
        for segment, pinned in zip(self.segments, self.articles, strict=True):
            stamp, text = self._pins[self.store.mentions_path(segment)], self._pins[self.store.articles_path(segment)]
            if not (stamp and text) or stamp.path == self.mentions[-1] or text.identity[2] >= stamp.identity[2]:
                articles.append(pinned)
                tagged += self._notes[stamp.path]["articles"] if stamp else 0
        return self.query(f"SELECT count(*) FROM read_parquet({literal(articles)})")[0][0] - tagged if articles else 0

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        try:
            with self._connection.cursor() as cursor:  # threads may share a snapshot
                return cursor.execute(sql).fetchall()
        except duckdb.Error as error:
            raise self.explain(error) from error

    def is_current(self) -> bool:
        """Whether a new snapshot would hold the same files."""
        return self.segments == self.store.segments() and not any(map(self._changed, list(self._pins)))

    def explain(self, error: duckdb.Error) -> HewalError:
        """DuckDB's message in one line, or the name of the file that it couldn't read."""
        paths = {pinned: path for path, pinned in self.pinned().items()}
        message = re.split(r"\n\s*\n|\nLINE ", str(error))[0]
        named = [paths[each] for each in _PINNED_PATH.findall(message) if each in paths]
        if named and not isinstance(error, duckdb.BinderException | duckdb.PermissionException):
            return HewalError(f"{named[0]} is damaged: run `hewal check`.")
        return HewalError(" ".join(message.removeprefix("Invalid Input Error: ").split()))

    def _changed(self, path: Path) -> bool:
        pin = self._pins[path]
        return _identity_at(path) != (pin and pin.identity)

    def _pin_tables(self) -> bool:
        """Writers withdraw mentions before they change an article, and delete facts after they replace mentions.

        So articles and facts fit the mentions if these are still in place once everything is held.
        """
        earlier, self._pins = self._pins, {}  # while they are open, no other file can take their paths
        self.segments = self.store.segments()
        stamped: dict[int | str, Path] = {segment: self.store.mentions_path(segment) for segment in self.segments}
        stamped[REVIEWED] = reviewed_path(self.store)
        held = {segment: pinned for segment, path in stamped.items() if (pinned := self.pin(path))}
        self._notes = {pinned: self._notes[pinned] for pinned in held.values() if pinned in self._notes}
        del earlier
        self._read_notes(list(held.values()))

        self.mentions = [pinned for segment, pinned in held.items() if segment != REVIEWED]
        self.facts, self.key_files, missing = {kind: [] for kind in KINDS}, {}, False
        for segment, stamped_file in held.items():
            version = self._notes[stamped_file]["version"]
            for kind in ["keys"] if segment == REVIEWED else KINDS:
                pinned = self.pin(fact_path(self.store, segment, version, kind))
                missing |= pinned is None
                self.facts[kind].append(pinned or "")
            self.key_files[version] = self.facts["keys"][-1]
        self.articles = [pinned for each in self.segments if (pinned := self.pin(self.store.articles_path(each)))]

        if len(self.articles) < len(self.segments) or any(map(self._changed, stamped.values())):
            return False
        if missing:
            raise HewalError(f"Some files under {self.store.root / 'derived'} are missing: `hewal tag` restores them.")
        return True

    def _read_notes(self, paths: list[str]) -> None:
        if unread := [path for path in paths if path not in self._notes]:
            footers = f"parquet_kv_metadata({literal(unread)})"
            notes = dict(self.query(f"SELECT file_name, value FROM {footers} WHERE key = 'hewal'"))
            self._notes |= {path: json.loads(notes.get(path, "{}")) for path in unread}


def _allow_many_files() -> None:
    """A snapshot holds five files a segment, and DuckDB opens each again. The usual soft limit is 256 or 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 10240 if hard == resource.RLIM_INFINITY else min(hard, _MOST_DESCRIPTORS)  # the most that macOS grants
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
