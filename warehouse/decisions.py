"""The one SQLite file that holds all human work: the only data in a store that can't be recomputed."""

import errno
import getpass
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from ..errors import HewalError
from .store import Store

FORMAT_VERSION = 1
_WAIT_SECONDS = 120


def path(store: Store) -> Path:
    return store.root / "decisions.sqlite"


@contextmanager
def transaction(store: Store, schema: Sequence[str] = ()) -> Iterator[sqlite3.Connection]:
    """One writer at a time. Its changes are on disk when the block ends, or not made at all if it raises.

    `schema` holds the `CREATE … IF NOT EXISTS` statements of the caller's own tables.
    """
    # Writers queue on the file lock, since SQLite doesn't wait when two switch a new file to WAL at once.
    with store.lock("decisions"), connected(store) as connection:
        connection.execute("PRAGMA journal_mode = WAL")  # readers never wait
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")  # a removed article's sentences leave the file
        connection.execute("BEGIN IMMEDIATE")
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        for statement in schema:
            connection.execute(statement)
        yield connection
        connection.execute("COMMIT")


@contextmanager
def reading(store: Store, table: str) -> Iterator[sqlite3.Connection | None]:
    """One consistent state of the file, or None if nobody has written to `table` yet."""
    if not path(store).exists():
        yield None
        return
    with connected(store) as connection:
        connection.execute("BEGIN")
        exists = connection.execute("SELECT 1 FROM sqlite_schema WHERE name = ?", [table]).fetchone()
        yield connection if exists else None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def current_user() -> str:
    """`HEWAL_USER`, else the login name."""
    try:
        return os.environ.get("HEWAL_USER") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"user {os.getuid()}"


@contextmanager
def connected(store: Store) -> Iterator[sqlite3.Connection]:
    file = path(store)
    # WAL needs to create files even to read, which someone who may only read the store can't do.
    frozen = not os.access(store.root, os.W_OK) and not Path(f"{file}-wal").exists()
    address = file.as_uri() + ("?immutable=1" if frozen else "")
    try:
        with closing(sqlite3.connect(address, timeout=_WAIT_SECONDS, isolation_level=None, uri=True)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise HewalError(f"{file} was written by a newer Hewal (format {version}): upgrade.")
            yield connection
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_IOERR_SHMSIZE":  # whose message is only "disk I/O error"
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(file)) from error
        raise HewalError(f"{file} can't be used: {error}.") from error
