"""Inspects the rest of a store: small derived tables, models, databases and settings."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from ...crawler.catalogue import all_sources, sources_file
from ...errors import HewalError
from ...models.folders import FILE_NAMES, model_file, shipped_folder
from ...models.opening import read_model
from ...text.languages import LANGUAGES
from ...warehouse import decisions, parquet
from ...warehouse.entities import refresh as entities
from ...warehouse.facts import REVIEWED, fact_path, reviewed_path
from ...warehouse.models import current_model, models_folder, versions
from ...warehouse.source_collections import collections_path, read_collections
from ...warehouse.store import Store
from .damage import FROM_BACKUP, Damage, derived, parquet_problem, set_aside


def inspect_if_present(path: Path) -> list[Damage]:
    return derived(path, parquet_problem(path)) if path.exists() else []


def inspect_entities(store: Store) -> list[Damage]:
    """The state is written last, so with it in place the tables must be there too."""
    state = entities.path(store, "state").with_suffix(".json")
    required = [entities.path(store, name) for name in ("recent", "history", "gazetteer") if state.exists()]

    def clear(path: Path) -> None:
        state.unlink(missing_ok=True)
        path.unlink(missing_ok=True)

    paths = sorted({*required, *state.parent.glob("*.parquet")})
    return [Damage(path, problem, clear=partial(clear, path)) for path in paths if (problem := parquet_problem(path))]


def inspect_reviewed(store: Store) -> list[Damage]:
    """The labels are published last, so with them in place the reviewed sentences must be there too."""
    path = reviewed_path(store)
    if not path.exists() and not store.labels_path().exists():
        return []
    if problem := parquet_problem(path, "version"):
        return derived(path, problem)
    with parquet.opened(path) as file:
        keys = fact_path(store, REVIEWED, parquet.note(file)["version"], "keys")
    return derived(keys, parquet_problem(keys))


def inspect_labels(store: Store) -> list[Damage]:
    path = store.labels_path()
    return derived(path, parquet_problem(path)) if path.exists() or reviewed_path(store).exists() else []


def inspect_models(store: Store) -> list[Damage]:
    found = []
    for language in LANGUAGES:
        current = current_model(store, language)
        home = models_folder(store) / language
        if problem := _refusal(partial(versions, store, language)):
            found.append(Damage(home, problem, "`hewal models list` names the record to restore or delete"))
        kept = {path.parent for name in FILE_NAMES for path in home.glob(f"*/{name}")}
        for folder in [shipped_folder(language), *sorted(kept | {current} if current else kept)]:
            if not (problem := _refusal(partial(read_model, folder))):
                continue
            path = model_file(folder)
            problem = problem if path.exists() else "is missing"
            if folder == shipped_folder(language):
                found.append(Damage(path, problem, "install Hewal again"))
            elif folder == current:
                remedy = f"{FROM_BACKUP}, or go back with `hewal models rollback --language {language}`"
                found.append(Damage(path, problem, remedy))
            else:
                remedy = f"it is not in use: {FROM_BACKUP}, or run `hewal check --set-aside`"
                found.append(Damage(path, problem, remedy, partial(set_aside, store, folder)))
    return found


def inspect_decisions(store: Store) -> list[Damage]:
    """People's work is never moved, not even when asked."""
    path, remedy = decisions.path(store), "it holds people's decisions and labels: `hewal restore` a backup"
    if not path.exists() or not path.stat().st_size:
        published = (entities.path(store, "history"), store.labels_path())
        return [Damage(path, "is missing", remedy)] if any(map(_has_rows, published)) else []

    def read() -> None:
        with decisions.connected(store) as connection:
            _check_integrity(connection)

    return [Damage(path, problem, remedy)] if (problem := _refusal(read)) else []


def inspect_crawl(store: Store) -> list[Damage]:
    losses = {"ledger": "pauses, waiting links and the history of runs", "pages": "the pages kept for --repair"}
    found = []
    for name, loss in losses.items():
        path = store.root / "crawl" / f"{name}.sqlite"
        if path.exists() and (problem := _refusal(partial(_check_file, path))):
            remedy = f"run `hewal check --set-aside`, which loses {loss}, but no article"
            found.append(Damage(path, problem, remedy, partial(set_aside, store, Path(f"{path}-journal"), path)))
    return found


def inspect_settings(store: Store) -> list[Damage]:
    readers = {sources_file(store): all_sources, collections_path(store): read_collections}
    problems = {path: _refusal(partial(read, store)) for path, read in readers.items()}
    return [Damage(path, problem, f"mend it, or {FROM_BACKUP}") for path, problem in problems.items() if problem]


def _refusal(read: Callable[[], object]) -> str | None:
    try:
        read()
    except sqlite3.DatabaseError as error:
        return f"is damaged ({error})"
    except HewalError as error:
        if "newer Hewal" in str(error):  # that is no damage, and nothing may be done to such a file
            raise
        return "is damaged"
    return None


def _check_file(path: Path) -> None:
    with closing(sqlite3.connect(path, timeout=120)) as connection:
        _check_integrity(connection)


def _check_integrity(connection: sqlite3.Connection) -> None:
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def _has_rows(path: Path) -> bool:
    if parquet_problem(path):
        return False
    with parquet.opened(path) as file:
        return file.metadata.num_rows > 0
