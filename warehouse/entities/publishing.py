"""Writes the Parquet files that the views of entities read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from ...text.languages import LANGUAGES
from .. import files, parquet
from ..gazetteer import history
from ..gazetteer.history import Decision
from ..gazetteer.listing import Entry, entries
from ..gazetteer.state import Gazetteer
from ..literals import literal
from ..store import Store
from . import tables
from .names import ENGLISH
from .refresh import path

SETTLE_FROM_BYTES = 8 << 20  # of key totals; below that, doing everything anew is quicker than keeping two files


def publish(store: Store, key_files: Mapping[str, Path], rules: str, *, rebuild: bool, decided: bool) -> bool:
    """False if a job replaced one of the key files meanwhile."""
    decisions = [decision for decision in history.read(store) if decision.action != "skip"]
    gazetteer = Gazetteer(history.in_force(decisions))
    settings: dict[str, Any] = {"temp_directory": str(store.root / "staging" / "entities"), "memory_limit": "1GB"}
    try:
        with duckdb.connect(config=settings | {"preserve_insertion_order": False}) as connection:
            settled = _settle(connection, store, key_files, rules, rebuild)
            recent = sorted(key_files.keys() - settled)
            base = path(store, "settled") if settled else None
            tables.build(connection, [key_files[version] for version in recent], base, gazetteer)
            _publish(connection, store, "recent", "FROM built", {"versions": recent, "outlets": _outlets(gazetteer)})
            if decided or rebuild:
                _publish_decisions(connection, store, decisions, gazetteer)
    except (duckdb.IOException, FileNotFoundError):
        if all(file.exists() for file in key_files.values()):
            raise
        return False
    return True


def _settle(
    connection: duckdb.DuckDBPyConnection, store: Store, key_files: Mapping[str, Path], rules: str, rebuild: bool
) -> set[str]:
    """Folds the segments that are no longer topped up into `settled`, and returns the versions that it covers."""
    target, covered = path(store, "settled"), set()
    with suppress(FileNotFoundError, parquet.DamagedFileError), parquet.opened(target) as file:
        note = parquet.note(file)
        if not rebuild and note["rules"] == rules and key_files.keys() >= set(note["versions"]):
            covered = set(note["versions"])
    segments = sorted((file.name, version) for version, file in key_files.items() if file.name[0].isdigit())
    sealed = [version for _, version in segments[:-1] if version not in covered]
    if not covered and sum(key_files[version].stat().st_size for version in sealed) < SETTLE_FROM_BYTES:
        target.unlink(missing_ok=True)
        return set()
    if sealed:
        tables.build(connection, [key_files[version] for version in sealed], target if covered else None, None)
        query = "FROM built"
        if covered:
            query += f" UNION ALL BY NAME FROM read_parquet({literal(target)}) ANTI JOIN built USING (key_id)"
        covered.update(sealed)
        # Sorted, so that looking up a name reads one row group.
        note = {"versions": sorted(covered), "rules": rules}
        _publish(connection, store, "settled", f"FROM ({query}) ORDER BY family", note)
    return covered


def _outlets(gazetteer: Gazetteer) -> list[tuple[str, int]]:
    """Each source with its own entities. The tagger gives an outlet's name other labels too, unless they are known."""
    sources: dict[Any, set[str]] = {}
    for source, name in gazetteer.outlets:
        sources.setdefault(gazetteer.root(name), set()).add(source)
    found = {(source, root.id) for root, names in sources.items() for source in names}
    for name in gazetteer.spellings:
        if name.language != ENGLISH and name.label == "ORG" and (names := sources.get(gazetteer.root(name))):
            others = (name._replace(label=label) for label in LANGUAGES[name.language].labels)
            found |= {(source, other.id) for other in others if other not in gazetteer.spellings for source in names}
    return sorted(found)


def _publish_decisions(
    connection: duckdb.DuckDBPyConnection, store: Store, decisions: Sequence[Decision], gazetteer: Gazetteer
) -> None:
    for name, fields, rows in [
        ("history", Decision._fields, decisions),
        ("gazetteer", Entry._fields, entries(gazetteer)),
    ]:
        if not rows:
            path(store, name).unlink(missing_ok=True)
            continue
        columns = [[None if cell in ("", None) else str(cell) for cell in column] for column in zip(*rows, strict=True)]
        connection.register("listed", pa.table(columns, schema=pa.schema(dict.fromkeys(fields, pa.string()))))
        _publish(connection, store, name, "FROM listed", {})


def _publish(connection: duckdb.DuckDBPyConnection, store: Store, name: str, query: str, note: dict[str, Any]) -> None:
    with store.staged() as staged:
        tables.write(connection, query, staged, note)
        files.publish(staged, path(store, name))
