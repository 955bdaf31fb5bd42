"""Stores with exactly the mentions that a test names, written as the pipeline writes them."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from hewal.text.keys import entity_key
from hewal.warehouse import articles, mentions
from hewal.warehouse.database import Warehouse
from hewal.warehouse.refresh import refresh
from hewal.warehouse.schema import MENTIONS
from tests.conftest import article

_MARKED = re.compile(r"\[([^\]]+) ([A-Z]+)(?: ([\d.]+))?\]")


def add(store, *texts, language="ckb", refreshed=True, **fields):
    """Adds articles in which each mention is marked as `[surface LABEL]`, or `[surface LABEL confidence]`."""
    count = sum(len(articles.read_segment(store, segment)[0]) for segment in store.segments())
    marked = {f"a{count + index}": text for index, text in enumerate(texts)}
    articles.Articles(store).add(
        [article(id, _MARKED.sub(r"\1", text), language, **fields) for id, text in marked.items()]
    )
    for segment in store.segments():
        table, generation = articles.read_segment(store, segment)
        old, stamp = mentions.read(store, segment) or (MENTIONS.empty_table(), None)
        if stamp and stamp.articles == len(table):
            continue
        new = table.slice(stamp.articles if stamp else 0).to_pylist()
        found = old.to_pylist() + [row for each in new for row in _mentions(each, marked[each["article_id"]])]
        ids = table["article_id"].to_pylist()
        tagged = mentions.Tagged(
            segment,
            mentions.Stamp(generation, len(table), {"ckb": "test", "fa": "test"}, {}),
            stamp,
            table,
            pa.Table.from_pylist(found, MENTIONS),
            np.array([ids.index(row["article_id"]) for row in found], np.int32),
            np.zeros((len(new), 16), np.uint32),
        )
        assert mentions.publish(store, tagged)
    if refreshed:
        refresh(store)


def _mentions(stored, marked):
    for found in _MARKED.finditer(marked):
        surface, label, confidence = found.groups()
        start = len(_MARKED.sub(r"\1", marked[: found.start()]))
        yield {name: stored[name] for name in ("article_id", "source", "language", "published_on")} | {
            "field": "text",
            "start_char": start,
            "end_char": start + len(surface),
            "sentence_start": 0,
            "sentence_end": len(stored["text"]),
            "surface": surface,
            "label": label,
            "entity_key": entity_key(surface, stored["language"]),
            "confidence": float(confidence or 0.9),
            "model": "test",
        }


def each(label, *surfaces):
    """One article for each surface."""
    return [f"[{surface} {label}]" for surface in surfaces]


def rows(store, sql):
    with Warehouse(store) as warehouse:
        return [tuple(row.values()) for row in warehouse.rows(sql)]


def counts(store, columns="name"):
    return Counter(row if len(row) > 1 else row[0] for row in rows(store, f"SELECT {columns} FROM entity_mentions"))
