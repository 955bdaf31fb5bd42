"""Puts a segment's mentions together: those kept, those of the model and those of the gazetteer."""

import numpy as np
import pyarrow as pa

from ..warehouse.arrow import pc
from ..warehouse.schema import GAZETTEER_MODEL, MENTIONS

FIELDS = ("title", "text")
_FROM_ARTICLE = ("article_id", "source", "language", "published_on")
# Mentions on their way: `place` is the article's row * 2 + the field's number.
_FOUND = pa.schema(
    [("place", pa.int64())]
    + [
        (column.name, pa.dictionary(pa.int32(), pa.string()) if column.type == pa.string() else column.type)
        for column in MENTIONS
        if column.name not in (*_FROM_ARTICLE, "field")
    ]
)


def located(found: pa.Table, rows: np.ndarray, field: str, model: str) -> pa.Table:
    """What a tagger found in one field of the articles in `rows`."""
    places = rows[found["row"].to_numpy()] * 2 + FIELDS.index(field)
    models = pa.DictionaryArray.from_arrays(np.zeros(len(found), np.int32), [model])
    return found.append_column("place", [places]).append_column("model", models).select(_FOUND.names)


def still_valid(earlier: pa.Table, articles: pa.Table, modelled: np.ndarray, searched: np.ndarray) -> pa.Table:
    """The model's mentions of the `modelled` articles, and the gazetteer's of the `searched` ones."""
    rows = pc.index_in(earlier["article_id"], articles["article_id"]).to_numpy()
    places = rows.astype(np.int64) * 2 + pc.index_in(earlier["field"], pa.array(FIELDS)).to_numpy()
    valid = np.where(pc.equal(earlier["model"], GAZETTEER_MODEL).to_numpy(), searched[rows], modelled[rows])
    return earlier.append_column("place", [places]).select(_FOUND.names).filter(valid).cast(_FOUND)


def assemble(found: list[pa.Table], articles: pa.Table) -> tuple[pa.Table, np.ndarray]:
    """The `mentions` table in reading order, and each mention's row in `articles`."""
    table = pa.concat_tables([each for each in found if len(each)] or [_FOUND.empty_table()]).combine_chunks()
    starts, ends = (table["place"].to_numpy() << 32 | table[side].to_numpy() for side in ("start_char", "end_char"))
    order = np.argsort(starts, kind="stable")
    if table["confidence"].null_count:
        listed = table["confidence"].is_null().to_numpy()[order]
        order = order[_standing(starts[order], ends[order], listed)]
    table = table.take(order)
    rows, fields = np.divmod(table["place"].to_numpy().astype(np.int32), 2)
    columns = {name: table[name] for name in table.column_names}
    columns["field"] = pa.DictionaryArray.from_arrays(fields, FIELDS)
    for name in _FROM_ARTICLE:
        values = articles[name].combine_chunks()
        columns[name] = (values.dictionary_encode() if values.type == pa.string() else values).take(rows)
    return pa.table({name: columns[name] for name in MENTIONS.names}), rows


def with_listed_names(earlier: pa.Table, articles: pa.Table) -> np.ndarray:
    """Which articles have a mention of the gazetteer's, and so may lack some of the model's."""
    listed = earlier["article_id"].filter(pc.equal(earlier["model"], GAZETTEER_MODEL))
    return pc.is_in(articles["article_id"], listed.combine_chunks()).to_numpy()


def _standing(starts: np.ndarray, ends: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """An accepted name replaces the pieces of it that the model found. In any other overlap, the model's stands."""
    start, end = starts[listed], ends[listed]
    model_starts, model_ends = np.append(starts[~listed], np.iinfo(np.int64).max), np.append(ends[~listed], 0)
    first, after = np.searchsorted(model_ends[:-1], start, "right"), np.searchsorted(model_starts, end)
    inside = (start <= model_starts[first]) & (model_ends[after - 1] <= end)
    wins = (first == after) | inside & (model_ends[first] - model_starts[first] < end - start)
    opened, closed = (np.bincount(each[wins], minlength=len(model_starts)) for each in (first, after))
    standing = np.empty(len(listed), bool)
    standing[listed], standing[~listed] = wins, np.cumsum(opened - closed)[:-1] == 0
    return standing
