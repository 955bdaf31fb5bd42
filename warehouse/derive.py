"""Turns a segment's mentions into the integer facts that questions scan. It runs inside `tag`: columns, never rows."""

from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from . import keys, parquet
from .arrow import pc
from .entities.surnames import resolve_surnames
from .facts import DOCS_PER_SEGMENT

SKETCH_COLUMNS = 16
_OFFSETS = ("start_char", "end_char", "sentence_start", "sentence_end")
_ARTICLE_COLUMNS = ("article_id", "source", "language", "section", "published_on")
_REPEATED = ("key_id", "field", "label", "source", "language", "section", "published_on", "model", "repeats")

Column: TypeAlias = pa.Array | pa.ChunkedArray


class Keyed(NamedTuple):
    keys: pa.Table  # key_id, language, label, entity_key and the usual surface
    written: np.ndarray  # for each mention, the row in `keys` of its own spelling
    meant: np.ndarray  # the same, but a lone surname points to the full name


def key_ids(language: Column, label: Column, entity_key: Column) -> np.ndarray:
    """`keys.key_id` of each row."""
    if not len(entity_key):
        return np.empty(0, np.int64)
    parts = [column.cast(pa.string()) for column in (language, label, entity_key)]
    joined = _whole(pc.binary_join_element_wise(*parts, " "))
    offsets = np.frombuffer(joined.buffers()[1], np.int32, len(joined) + 1, joined.offset * 4)
    data = np.frombuffer(joined.buffers()[2], np.uint8)[offsets[0] : offsets[-1]]
    starts, lengths = offsets[:-1] - offsets[0], np.diff(offsets)
    powers = np.cumprod(np.full(lengths.max(), keys.BASE, np.uint64))
    terms = powers.take(np.arange(len(data), dtype=np.int32) - np.repeat(starts, lengths))
    terms *= data + np.uint8(1)  # UTF-8 never holds 255
    value = np.add.reduceat(terms, starts)
    for shift, factor in keys.MIXERS:
        value = (value ^ value >> np.uint64(shift)) * np.uint64(factor)
    places = pc.index_in(parts[1], pa.array(keys.LABELS)).fill_null(keys.NO_LABEL)
    return (value >> np.uint64(5) << np.uint64(4)).astype(np.int64) | np.asarray(places)


def find_keys(mentions: pa.Table, article_rows: np.ndarray) -> Keyed:
    coded = {name: _coded(mentions[name]) for name in ("language", "label", "entity_key", "surface")}
    combined = np.zeros(len(mentions), np.int64)
    for name in ("entity_key", "label", "language"):
        combined = combined * len(coded[name][1]) + coded[name][0]
    written, _ = _coded(pa.array(combined))

    # Sorting key and surface together counts each spelling. The most frequent one stands for the key.
    # Spellings are numbered as they appear, so that a tie doesn't depend on how the column was encoded.
    spellings, appearing = _coded(pa.array(coded["surface"][0]))
    coded["surface"] = spellings, coded["surface"][1].take(appearing)
    pairs, counts = np.unique(written.astype(np.int64) << 32 | coded["surface"][0], return_counts=True)
    starts = np.flatnonzero(np.diff(pairs >> 32, prepend=-1))
    usual = np.maximum.reduceat(counts << 32 | pairs & 0xFFFFFFFF, starts) & 0xFFFFFFFF
    example = np.empty(len(starts), np.int64)
    example[written] = np.arange(len(written))

    columns = {name: values.take(usual if name == "surface" else at[example]) for name, (at, values) in coded.items()}
    ids = key_ids(columns["language"], columns["label"], columns["entity_key"])
    table = pa.table({"key_id": ids} | columns)
    fields, field_names = _coded(mentions["field"])
    in_title = np.asarray(pc.equal(field_names, "title"))[fields]
    return Keyed(table, written, resolve_surnames(table, written, article_rows.astype(np.int32), in_title))


def mention_facts(segment: int, mentions: pa.Table, article_rows: np.ndarray) -> tuple[pa.Table, pa.Table]:
    """One row for each mention, in the same order, and the totals of each key."""
    table, written, meant = find_keys(mentions, article_rows)
    pair, pairs = _coded(pa.array(article_rows.astype(np.int64) << 32 | meant))
    size = len(table)
    confidence = np.asarray(mentions["confidence"].fill_null(1))
    totals = {
        "written": np.bincount(written, minlength=size).astype(np.int32),
        "mentions": np.bincount(meant, minlength=size).astype(np.int32),
        "articles": np.bincount(np.asarray(pairs) & 0xFFFFFFFF, minlength=size).astype(np.int32),
        "confidence": np.bincount(meant, confidence, minlength=size).astype(np.float32),
    }
    facts = {
        "doc": (segment * DOCS_PER_SEGMENT + article_rows).astype(np.int32),
        "key_id": np.asarray(table["key_id"])[meant],
        "repeats": np.bincount(pair).astype(np.int32)[pair],  # of this key in this article
        **{name: mentions[name] for name in ("confidence", "field", *_OFFSETS)},
    }
    return pa.table(facts), pa.table({name: table[name] for name in table.column_names} | totals)


def article_facts(segment: int, articles: pa.Table, models: dict[str, str], sketches: np.ndarray) -> pa.Table:
    """One row for each tagged article, whether or not it mentions anything."""
    model = pc.index_in(articles["language"].cast(pa.string()), pa.array(list(models), pa.string()))
    packed = pa.py_buffer(np.ascontiguousarray(sketches, "<u4").tobytes())
    return pa.table(
        {
            "doc": np.arange(len(articles), dtype=np.int32) + segment * DOCS_PER_SEGMENT,
            **{name: articles[name] for name in _ARTICLE_COLUMNS},
            "model": pa.array(list(models.values()), pa.string()).take(model),
            "sketch": pa.Array.from_buffers(pa.binary(4 * SKETCH_COLUMNS), len(articles), [None, packed]),
        }
    )


def unpack_sketches(column: Column) -> np.ndarray:
    packed = _whole(column)
    values = np.frombuffer(packed.buffers()[1] or b"", "<u4", (packed.offset + len(packed)) * SKETCH_COLUMNS)
    return values.reshape(-1, SKETCH_COLUMNS)[packed.offset :]


def write(path: Path, table: pa.Table) -> None:
    """Small for the columns that are seldom read, and quick to scan for the others."""
    names = table.column_names
    of_mentions = "repeats" in names
    repeated = [name for name in names if name in _REPEATED and (of_mentions or name != "key_id")]
    parquet.write(
        path,
        table,
        use_dictionary=[*repeated, "doc"] if of_mentions else repeated,
        column_encoding={name: "DELTA_BINARY_PACKED" for name in _OFFSETS if name in names},
        compression={name: "zstd" if name in ("entity_key", "surface") else "none" for name in names},
        compression_level=None,
        write_statistics=[name for name in ("doc", "published_on") if name in names],
        dictionary_pagesize_limit=64 << 20,
    )


def _whole(column: Column) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def _coded(column: Column) -> tuple[np.ndarray, pa.Array]:
    """Each row's place among the column's distinct values, and those values."""
    array = _whole(column)
    if not isinstance(array, pa.DictionaryArray):
        array = array.dictionary_encode()
        return np.asarray(array.indices), array.dictionary
    places, values = _coded(array.dictionary.cast(pa.string()))  # a dictionary may repeat a value
    return places[np.asarray(array.indices)], values
