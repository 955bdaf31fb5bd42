"""DuckDB over a snapshot of a store."""

import re
import tempfile
import threading
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import duckdb

from . import catalogue
from .entities.refresh import heal
from .literals import checked, literal
from .memory import Memory
from .pins import Snapshot
from .store import Store, StorePath

Row = dict[str, Any]
P = ParamSpec("P")
T = TypeVar("T")

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    # It knows files by their paths, and a descriptor's path may later be another file's.
    "enable_external_file_cache": False,
}
_ABOUT_THE_CATALOGUE = re.compile(r"(?i)\b(show\b|pragma|duckdb_|sqlite_|pg_|information_schema|export\b|database\b)")
_MEMORY_LIMIT = "1400MB"  # DuckDB spills to disk past this


class Warehouse:
    """The store as it was when this was opened. Threads may share one. Views are created when first named."""

    def __init__(self, store: StorePath = None, *, memory_limit: str | None = _MEMORY_LIMIT) -> None:
        self.store = Store.open(store)
        heal(self.store)
        self.name = f":memory:hewal-{uuid.uuid4().hex}"
        self.connection = duckdb.connect(self.name, config=_SETTINGS)
        spill = Path(tempfile.gettempdir(), self.name.removeprefix(":memory:"))
        self.connection.execute(f"SET temp_directory = {literal(spill)}; SET enable_progress_bar = false")
        self.connection.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL parquet_metadata_cache = true")
        if memory_limit:
            self.connection.execute(f"SET memory_limit = {literal(memory_limit)}")
        self.snapshot = Snapshot(self.store, self.connection)
        self.statements = catalogue.statements(self.snapshot)
        self._created: set[str] = set()
        self._creating = threading.Lock()
        self._memory = Memory()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()
        self.snapshot.release()

    def rows(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[Row]:
        with self.explained(), self.connection.cursor() as cursor:
            self.create(catalogue.names_in(sql))
            try:
                cursor.execute(checked(sql), parameters)
            except duckdb.CatalogException:  # a view named in some other way
                self.create(self.statements)
                cursor.execute(sql, parameters)
            columns = [column[0] for column in cursor.description]
            return [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()]

    def call(self, macro: str, **arguments: object) -> list[Row]:
        """The rows of a table macro. An argument that is None keeps its default."""
        given = ", ".join(f"{name} := {literal(value)}" for name, value in arguments.items() if value is not None)
        return self.rows(f"FROM {macro}({given})")

    def ask(self, question: Callable[Concatenate["Warehouse", P], T], *arguments: P.args, **options: P.kwargs) -> T:
        """The answer is remembered, and whoever asks again gets the same object, so it must not be changed."""
        key = (question, arguments, frozenset(options.items()))
        return self._memory.recall(key, lambda: question(self, *arguments, **options))

    @property
    def coverage(self) -> list[Row]:
        return self.ask(Warehouse.rows, "FROM coverage")

    def create(self, names: Iterable[str]) -> None:
        with self._creating, self.explained():
            for name in catalogue.in_order(self.statements, names, self._created):
                self.connection.execute(self.statements[name])
                self._created.add(name)

    def create_for(self, sql: str) -> None:
        """Whatever a person's SQL may use: all that it names, or everything if it asks what there is."""
        named = [word for word in re.findall(r"\w+", sql.lower()) if word in self.statements]
        self.create(named if named and not _ABOUT_THE_CATALOGUE.search(sql) else self.statements)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except duckdb.Error as error:
            raise self.snapshot.explain(error) from error


# The snapshots of databases whose first connection is gone. A cursor may still be reading them.
_orphans: list[tuple[str, Snapshot]] = []


def connect(store: StorePath = None) -> duckdb.DuckDBPyConnection:
    _release_orphans()
    warehouse = Warehouse(store, memory_limit=None)
    warehouse.create(warehouse.statements)
    weakref.finalize(warehouse.connection, _orphans.append, (warehouse.name, warehouse.snapshot))
    return warehouse.connection


def _release_orphans() -> None:
    """Connecting to a database's name finds its views if anything still uses it, and an empty one otherwise."""
    for _ in range(len(_orphans)):
        try:
            name, snapshot = _orphans.pop(0)
        except IndexError:  # another thread took it
            return
        with duckdb.connect(name, config=_SETTINGS) as probe:
            if probe.execute("FROM duckdb_views() WHERE NOT internal LIMIT 1").fetchall():
                _orphans.append((name, snapshot))
