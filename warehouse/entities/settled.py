"""The keys of a large store's older segments, resolved once and sorted, so that a look-up reads one row group."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from .. import files, parquet
from ..literals import literal
from ..store import Store
from . import tables
from .refresh import path

SETTLE_FROM_BYTES = 6 << 20  # of key totals; below that, doing everything anew is quicker than keeping two files
_SEGMENTS_AT_ONCE = 20  # bounds the memory of a rebuild


def settle(store: Store, key_files: Mapping[str, Path], rules: str, rebuild: bool) -> set[str]:
    """Folds in the segments that are no longer topped up, and returns the versions that are covered."""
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
    for start in range(0, len(sealed), _SEGMENTS_AT_ONCE):
        versions = sealed[start : start + _SEGMENTS_AT_ONCE]
        built = tables.build([key_files[each] for each in versions], partial(totals, store) if covered else None, None)
        kept = f"UNION ALL FROM read_parquet({literal(target)}) ANTI JOIN built USING (key_id)" if covered else ""
        covered.update(versions)
        note = json.dumps({"versions": sorted(covered), "rules": rules})
        with _duckdb(store) as connection, store.staged() as staged:
            connection.register("built", built)
            connection.execute(
                f"""COPY (FROM (FROM built {kept}) ORDER BY family) TO {literal(staged)} (FORMAT parquet,
                COMPRESSION lz4, ROW_GROUP_SIZE 61440, DICTIONARY_SIZE_LIMIT 256, KV_METADATA {{hewal: {literal(note)}}})"""
            )
            files.publish(staged, target)
    return covered


def totals(store: Store, families: pa.Array) -> pa.Table:
    with _duckdb(store) as connection:
        connection.register("wanted", pa.table({"family": families}))
        found = connection.execute(
            f"""SELECT {", ".join(tables.TOTALS.names)} FROM read_parquet({literal(path(store, "settled"))})
            SEMI JOIN wanted USING (family) WHERE written + mentions > 0"""
        )
        return found.to_arrow_table().cast(tables.TOTALS)


@contextmanager
def _duckdb(store: Store) -> Iterator[Any]:
    import duckdb  # a small store never pays for this

    spill = store.root / "staging" / "entities"
    with duckdb.connect(config={"temp_directory": str(spill), "memory_limit": "500MB"}) as connection:
        connection.execute("SET enable_progress_bar = false")
        yield connection
