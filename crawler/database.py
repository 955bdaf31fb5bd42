"""The crawler's SQLite files. They hold nothing that articles or mentions depend on."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import HewalError

FORMAT_VERSION = 1


@contextmanager
def transaction(path: Path, schema: str, *, write: bool = True) -> Iterator[sqlite3.Connection]:
    """Reading creates nothing, so it works on a read-only store."""
    if write:
        path.parent.mkdir(exist_ok=True)
    try:
        with closing(_connect(path, schema, write)) as connection, connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection
    except sqlite3.OperationalError as error:
        raise HewalError(f"Can't use {path}: {error}.") from error
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname not in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            raise
        raise HewalError(f"{path} is damaged: delete it. No stored article is lost or fetched again.") from error


def _connect(path: Path, schema: str, write: bool) -> sqlite3.Connection:
    connection = sqlite3.connect(path if write or path.exists() else ":memory:", timeout=120, isolation_level=None)
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise HewalError(f"{path} was written by a newer Hewal: upgrade.")
    if not version:
        connection.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT")
    connection.execute("PRAGMA secure_delete = ON")
    return connection
