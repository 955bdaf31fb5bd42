"""The keys of a large store's older segments, resolved once and sorted, so that a look-up reads one row group."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from .. import files, parquet
from ..arrow import pc
from ..store import Store
from . import tables
from .refresh import path

SETTLE_FROM_BYTES = 6 << 20  # of key totals; below that, doing everything anew is quicker than keeping two files
ROWS_AT_ONCE = 50_000
KEYS_AT_ONCE = 250_000  # bounds the memory of a rebuild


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
    while sealed:
        keys, count = tables.add_up([key_files[each] for each in sealed], KEYS_AT_ONCE)
        versions, sealed = sealed[:count], sealed[count:]
        built = tables.build(keys, partial(totals, store) if covered else None, None)
        parts = _merged(_batches(store) if covered else iter(()), built.sort_by("family"))
        covered.update(versions)
        with store.staged() as staged:
            with pq.ParquetWriter(staged, tables.SCHEMA, write_page_checksum=True, **tables.QUICK_TO_READ) as writer:
                for part in parts:
                    writer.write_table(part, ROWS_AT_ONCE * 3 // 2)
                writer.add_key_value_metadata({"hewal": json.dumps({"versions": sorted(covered), "rules": rules})})
            files.publish(staged, target)
    return covered


def totals(store: Store, families: pa.Array) -> pa.Table:
    """The settled keys of these families."""
    with parquet.opened(path(store, "settled")) as file:
        wanted, found = pc.is_in(file.read(["family"], use_threads=False)["family"], families), []
    for part in _batches(store, tables.TOTALS.names):
        occurs = pc.greater(pc.add(part["written"], part["mentions"]), 0)
        found.append(part.filter(pc.and_(wanted[: len(part)], occurs)))
        wanted = wanted[len(part) :]
    return pa.concat_tables([tables.TOTALS.empty_table(), *found])


def _batches(store: Store, columns: list[str] | None = None) -> Iterator[pa.Table]:
    with parquet.opened(path(store, "settled")) as file:
        for batch in file.iter_batches(ROWS_AT_ONCE, columns=columns, use_threads=False):
            yield pa.table(batch)


def _merged(old: Iterator[pa.Table], new: pa.Table) -> Iterator[pa.Table]:
    """Both are sorted by family, so one batch of `old` is in memory at a time. A key in `new` replaces its old row."""
    last = new[:0]
    for part in old:
        end = bisect_right(new["family"], part["family"][-1].as_py(), key=lambda family: family.as_py())
        # The batch before may have ended inside a family, and taken all of its new rows.
        last = pa.concat_tables([last.filter(pc.equal(last["family"], part["family"][0])), new[:end]])
        kept = part.filter(pc.invert(pc.is_in(part["key_id"], last["key_id"].combine_chunks())))
        yield pa.concat_tables([kept, new[:end]]).sort_by("family")
        new = new[end:]
    yield new
