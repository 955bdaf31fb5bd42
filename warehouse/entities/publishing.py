"""Writes the Parquet files that the views of entities read."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from ...text.languages import LANGUAGES
from .. import files, parquet
from ..gazetteer import history
from ..gazetteer.history import Decision
from ..gazetteer.listing import Entry, entries
from ..gazetteer.state import Gazetteer
from ..store import Store
from . import settled, tables
from .names import ENGLISH, Name
from .refresh import path


def publish(store: Store, key_files: Mapping[str, Path], rules: str, *, rebuild: bool, decided: bool) -> bool:
    """False if a job replaced one of the key files meanwhile."""
    decisions = [decision for decision in history.read(store) if decision.action != "skip"]
    gazetteer = Gazetteer(history.in_force(decisions))
    try:
        covered = settled.settle(store, key_files, rules, rebuild)
        recent = [version for version in key_files if version not in covered]
        earlier = partial(settled.totals, store) if covered else None
        table = tables.build(tables.add_up([key_files[version] for version in recent])[0], earlier, gazetteer)
    except FileNotFoundError:
        return False
    note = {"versions": recent, "outlets": _outlets(gazetteer)}
    _write(store, "recent", table, note, **tables.QUICK_TO_READ)
    if decided or rebuild:
        _write_list(store, "history", Decision._fields, decisions)
        _write_list(store, "gazetteer", Entry._fields, entries(gazetteer))
    return True


def _outlets(gazetteer: Gazetteer) -> list[tuple[str, int]]:
    """Each source with its own entities. The tagger gives an outlet's name other labels too, unless they are known."""
    sources: dict[Name, set[str]] = {}
    for source, name in gazetteer.outlets:
        sources.setdefault(gazetteer.root(name), set()).add(source)
    found = {(source, root.id) for root, names in sources.items() for source in names}
    for name in gazetteer.spellings:
        if name.language != ENGLISH and name.label == "ORG" and (names := sources.get(gazetteer.root(name))):
            others = (name._replace(label=label) for label in LANGUAGES[name.language].labels)
            found |= {(source, other.id) for other in others if other not in gazetteer.spellings for source in names}
    return sorted(found)


def _write_list(store: Store, name: str, fields: Sequence[str], rows: Sequence[tuple]) -> None:
    columns = {
        field: [None if row[at] in ("", None) else str(row[at]) for row in rows] for at, field in enumerate(fields)
    }
    _write(store, name, pa.table(columns, schema=pa.schema(dict.fromkeys(fields, pa.string()))))


def _write(store: Store, name: str, table: pa.Table, note: dict[str, Any] | None = None, **options: Any) -> None:
    with store.staged() as staged:
        parquet.write(staged, table, note, **options)
        files.publish(staged, path(store, name))
