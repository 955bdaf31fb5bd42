"""One file with everything in a store that people made, and that crawling and tagging can't make again."""

import json
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ..errors import HewalError
from ..warehouse import decisions, files
from ..warehouse.articles import Articles
from ..warehouse.entities.refresh import refresh as refresh_entities
from ..warehouse.store import Store, StorePath
from .publishing import publish

FORMAT_VERSION = 1
_MANIFEST, _DECISIONS, _REMOVED = "hewal-backup.json", "decisions.sqlite", "removed.parquet"
_PATTERNS = (_DECISIONS, _REMOVED, "sources.toml", "collections.json", "models/*/*/[!.]*", "models/*/current")
_MEMBER = re.compile(r"decisions\.sqlite|removed\.parquet|sources\.toml|collections\.json|models(/\w[\w.-]*){2,3}")
_LARGEST = 20 << 30  # bytes, unpacked


def back_up(store: Store, target: Path) -> list[str]:
    """Writes a zip file and returns what it holds. Annotators and jobs may go on meanwhile."""
    with store.lock("models"), zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        names = _human_work(store)
        archive.writestr(_MANIFEST, json.dumps({"format": FORMAT_VERSION, "made_at": decisions.now()}))
        for name in names:
            with store.staged() as staged:
                source = store.root / name
                archive.write(_copy_database(source, staged) if name == _DECISIONS else source, name)
    files.flush(target)
    return names


def check_replaceable(target: Path) -> None:
    """A backup takes the place of an earlier backup, and of nothing else."""
    if target.is_file() and target.stat().st_size:
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(target) as archive:
            if _MANIFEST in archive.namelist():
                return
        raise HewalError(f"{target} exists and is not a Hewal backup: choose another name.")


def restore(path: StorePath, source: Path, *, replace: bool = False) -> tuple[list[str], Path | None]:
    """Returns what was restored and, if it replaced the store's own work, the backup that was made of that."""
    with tempfile.TemporaryDirectory() as folder:
        names = _unpack(source, Path(folder))
        store, kept = Store.open(path, create=True), None
        with store.lock("gazetteer"), store.lock("decisions"):
            if differing := [name for name in _human_work(store) if _differs(store, Path(folder), name)]:
                if not replace:
                    raise HewalError(
                        f"{store.root} has work that the backup lacks ({differing[0]}): restore to another store, "
                        "or add --replace, which first backs up what is there."
                    )
                kept = store.root / "backups" / f"before-restore-{decisions.now()[:26].replace(':', '')}.zip"
                with store.staged() as staged:
                    back_up(store, staged)
                    files.publish(staged, kept)
            _put_in_place(store, Path(folder), names)
        if _REMOVED in names:
            import pyarrow.parquet as pq

            Articles(store).remove(pq.read_table(Path(folder, _REMOVED))["article_id"].to_pylist())
    publish(store, rebuild=True)
    refresh_entities(store)
    return names, kept


def _human_work(store: Store) -> list[str]:
    """Models come before the file that names the current one."""
    found = (path for pattern in _PATTERNS for path in sorted(store.root.glob(pattern)) if path.is_file())
    return [name for path in found if _MEMBER.fullmatch(name := path.relative_to(store.root).as_posix())]


def _differs(store: Store, folder: Path, name: str) -> bool:
    """Whether restoring would lose something. Removed articles and model versions are only ever added to."""
    if name == _REMOVED or name.count("/") == 3:
        return False
    if name == _DECISIONS:
        return not _rows(store.root / name) <= (_rows(folder / name) if (folder / name).exists() else set())
    return not (folder / name).exists() or (folder / name).read_bytes() != (store.root / name).read_bytes()


def _put_in_place(store: Store, folder: Path, names: list[str]) -> None:
    # Through SQLite, in one transaction: a running server never sees half of it, nor a journal of the old file.
    if _DECISIONS in names or decisions.path(store).exists():
        _copy_database(folder / _DECISIONS, decisions.path(store))
    for name in sorted(set(names) - {_DECISIONS, _REMOVED}, key=lambda name: name.endswith("/current")):
        with store.staged() as staged:
            shutil.copyfile(folder / name, staged)
            files.publish(staged, store.root / name)
    for name in set(_human_work(store)) - {*names, _DECISIONS}:
        if _differs(store, folder, name):
            (store.root / name).unlink()


def _unpack(source: Path, folder: Path) -> list[str]:
    """Checks all of it before anything is restored."""
    try:
        with zipfile.ZipFile(source) as archive:
            if (version := json.loads(archive.read(_MANIFEST))["format"]) > FORMAT_VERSION:
                raise HewalError(f"{source} was written by a newer Hewal (format {version}): upgrade.")
            names = [name for name in archive.namelist() if _MEMBER.fullmatch(name)]
            if sum(archive.getinfo(name).file_size for name in names) > _LARGEST:
                raise HewalError(f"{source} unpacks to over {_LARGEST >> 30} GB, which no backup does.")
            archive.extractall(folder, names)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError) as error:
        raise HewalError(f"{source} is damaged, or is not a file that `hewal backup` made.") from error
    if _DECISIONS in names:
        with _database(folder / _DECISIONS) as connection:
            if connection.execute("PRAGMA user_version").fetchone()[0] > decisions.FORMAT_VERSION:
                raise HewalError(f"{source} was written by a newer Hewal: upgrade.")
            if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise HewalError(f"The decisions in {source} are damaged: use an earlier backup.")
    return names


def _rows(path: Path) -> set[tuple[str, int]]:
    with _database(path) as connection:
        names = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        # The queue and its loans are nobody's work.
        work = [name.replace('"', '""') for (name,) in names if name not in ("review_loans", "review_sentences")]
        return {(name, hash(row)) for name in work for row in connection.execute(f'SELECT * FROM "{name}"')}


def _copy_database(source: Path, target: Path) -> Path:
    with _database(source) as original, closing(sqlite3.connect(target, timeout=120)) as copy:
        original.backup(copy)
    return target


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=120)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        raise HewalError(f"{path.name} can't be used ({error}): if it is the store's, move it away first.") from error
