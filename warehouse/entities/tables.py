"""Builds the table of keys and their entities. Whole columns go through Arrow; few keys need Python."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from .. import parquet
from ..arrow import pc
from ..gazetteer.state import Gazetteer
from .clitics import GRAMMARS
from .resolution import RESOLVED, Key, resolve
from .tidying import tidy_names

_FILES_AT_ONCE = 5
_COUNTS = ("written", "mentions", "articles")
# `peak` is how often the key was written in the segment that `surface` comes from.
TOTALS = pa.schema(
    {"key_id": pa.int64()}
    | dict.fromkeys(("language", "tagged_label", "entity_key", "surface", "family"), pa.string())
    | dict.fromkeys(("peak", *_COUNTS), pa.int64())
)
SCHEMA = pa.unify_schemas([RESOLVED, TOTALS])
QUICK_TO_READ: dict[str, Any] = {
    "compression": "snappy",
    "compression_level": None,
    "use_dictionary": ["language", "tagged_label", "label", "status", "english"],
    "write_statistics": ["status", "family"],
}


def add_up(key_files: Sequence[Path], most: float = math.inf) -> tuple[pa.Table, int]:
    """The `TOTALS` of the first files, stopping once they have `most` keys; and how many files that took."""
    keys, count = TOTALS.empty_table(), 0
    while count < len(key_files) and len(keys) < most:
        files = key_files[count : count + _FILES_AT_ONCE]
        keys, count = _add_up(pa.concat_tables([keys, *map(_read, files)])), count + len(files)
    return keys.set_column(TOTALS.get_field_index("family"), "family", _families(keys)), count


def build(keys: pa.Table, earlier: Callable[[pa.Array], pa.Table] | None, gazetteer: Gazetteer | None) -> pa.Table:
    """Every family that has a key in the totals `keys` or a name in the gazetteer.

    `earlier` gives the `TOTALS` that older segments have for some families. `bare_key` and `name` are null where they
    equal `entity_key` and `surface`.
    """
    names = gazetteer.spellings if gazetteer else ()
    named = pa.array([GRAMMARS[code].family(key) if code in GRAMMARS else key for code, _, key in names], pa.string())
    if earlier:
        keys = _add_up(pa.concat_tables([keys, earlier(pa.chunked_array([named, *keys["family"].chunks]).unique())]))
    changing = _by_language(keys, pa.bool_(), lambda rules, key: pc.match_substring_regex(key, rules.pattern))
    touched = pc.is_in(keys["family"], pa.chunked_array([named, *keys["family"].filter(changing).chunks]).unique())
    table = pa.concat_tables([_resolved(keys.filter(touched), gazetteer), _alone(keys.filter(pc.invert(touched)))])
    return table.set_column(SCHEMA.get_field_index("name"), "name", tidy_names(table))


def _read(path: Path) -> pa.Table:
    with parquet.opened(path) as file:
        table = file.read(use_threads=False)
    columns = {name: table[name] for name in table.column_names} | {"tagged_label": table["label"]}
    return _table(TOTALS, columns | {"peak": table["written"], "family": pa.nulls(len(table), pa.string())})


def _families(keys: pa.Table) -> pa.Array:
    def family(rules: Any, key: pa.Array) -> pa.Array:
        folded = pc.replace_substring_regex(key, f"{rules.doubled}{{2,}}", rules.doubled) if rules.doubled else key
        return pc.utf8_rtrim(folded, rules.letters)

    return _by_language(keys, pa.string(), family, keys["entity_key"].combine_chunks())


def _by_language(
    keys: pa.Table, kind: pa.DataType, compute: Callable[..., pa.Array], otherwise: Any = None
) -> pa.Array:
    result = pa.nulls(len(keys), kind) if otherwise is None else otherwise
    for language, rules in GRAMMARS.items():
        own = pc.equal(keys["language"], language).combine_chunks()
        result = pc.replace_with_mask(result, own, compute(rules, keys["entity_key"].filter(own).combine_chunks()))
    return result


def _add_up(keys: pa.Table) -> pa.Table:
    """One row for each key. It takes the spelling of the segment that wrote it most."""
    if not len(keys):
        return keys
    ids = keys["key_id"].to_numpy()
    order = np.argsort(ids)
    starts = np.flatnonzero(np.diff(ids[order], prepend=-1))
    # Of equal peaks, the last in `keys` wins.
    best = np.maximum.reduceat(keys["peak"].to_numpy()[order] << 32 | order, starts) & 0xFFFFFFFF
    sums = {name: np.add.reduceat(keys[name].to_numpy()[order], starts) for name in _COUNTS}
    kept = np.zeros(len(keys), bool)
    kept[best] = True  # a filter copies runs of rows, and so is far quicker than `take`
    places = np.argsort(best)
    keys = keys.drop_columns(list(sums)).filter(kept)
    return _table(TOTALS, {name: sums[name][places] if name in sums else keys[name] for name in TOTALS.names})


def _resolved(keys: pa.Table, gazetteer: Gazetteer | None) -> pa.Table:
    fields = ("key_id", "language", "tagged_label", "entity_key", "surface", "written", "mentions")
    table = resolve(list(map(Key, *(keys[name].to_pylist() for name in fields))), gazetteer)
    rows = pc.index_in(table["key_id"], keys["key_id"].combine_chunks())
    counts = {name: keys[name].take(rows).fill_null(0) for name in ("peak", *_COUNTS)}
    return _table(SCHEMA, {name: table[name] for name in RESOLVED.names} | counts | {"family": _families(table)})


def _alone(keys: pa.Table) -> pa.Table:
    """Each of these keys is an entity of its own."""
    columns = dict.fromkeys(("bare_key", "name", "english", "status"), pa.nulls(len(keys), pa.string()))
    columns |= {"entity": keys["key_id"], "label": keys["tagged_label"], "total": keys["mentions"]}
    return _table(SCHEMA, columns | {name: keys[name] for name in TOTALS.names} | {"leads": np.ones(len(keys), bool)})


def _table(schema: pa.Schema, columns: dict[str, Any]) -> pa.Table:
    return pa.table({name: columns[name] for name in schema.names}).cast(schema)
