"""Groups near-duplicate articles into stories. A copy joins the story of the first original that it resembles."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from . import derive, files, parquet
from .facts import fact_path, stories_path
from .mentions import Stamp
from .store import Store

# How many of the 16 sketch columns must agree. Bulletins such as prices and weather resemble each other for years,
# so an edited copy must also be close in time.
_SAME, _EDITED, _EDITED_WITHIN_DAYS = 15, 10, 2
_NEIGHBOURS = 8  # compared within a bucket, beside its first member, so that boilerplate can't make the work quadratic
_COPIES = pa.schema([("article_id", pa.string()), ("story_id", pa.string())])


def refresh(store: Store, stamps: Mapping[int, Stamp], *, rebuild: bool = False) -> None:
    """Groups the articles that were tagged since the last time. An article depends only on those stored before it."""
    state = {str(segment): [stamp.generation or stamp.version, stamp.articles] for segment, stamp in stamps.items()}
    copies, covered = _COPIES.empty_table(), {}
    with suppress(FileNotFoundError, parquet.DamagedFileError):
        if not rebuild:
            with parquet.opened(stories_path(store)) as file:
                if parquet.note(file) == state:
                    return
                copies, covered = file.read(), parquet.note(file)
    if not stamps:
        return

    parts, settled, unchanged = [], 0, covered.keys() <= state.keys()
    for segment, stamp in stamps.items():
        try:
            with parquet.opened(fact_path(store, segment, stamp.version, "articles")) as file:
                parts.append(file.read(["article_id", "published_on", "sketch"], use_threads=False))
        except FileNotFoundError:
            return  # another job has just replaced the segment, and refreshes after this one
        generation, count = covered.get(str(segment), ("", 0))
        if unchanged and generation == state[str(segment)][0]:
            settled += min(count, len(parts[-1]))
        unchanged = unchanged and covered.get(str(segment)) == state[str(segment)]
    articles = pa.concat_tables(parts)
    del parts

    with store.staged() as staged:
        parquet.write(staged, _group(articles, settled, copies), state, use_dictionary=False)
        files.publish(staged, stories_path(store))


def _group(articles: pa.Table, settled: int, copies: pa.Table) -> pa.Table:
    """The copies among `articles`. Those among the first `settled` are known already."""
    ids = articles["article_id"]
    copies = copies.filter(pc.is_in(copies["article_id"], _among(ids[:settled], copies["article_id"])))
    days = np.asarray(articles["published_on"].cast(pa.int32()).cast(pa.float32()))  # NaN where undated
    later, earlier = _similar_pairs(derive.unpack_sketches(articles["sketch"]), days, settled)
    usable = ~np.asarray(pc.is_in(ids.take(earlier), copies["article_id"].combine_chunks()), bool)
    originals: dict[int, int] = {}
    for copy, original in zip(later[usable].tolist(), earlier[usable].tolist(), strict=True):
        if original not in originals:
            originals.setdefault(copy, original)
    found = [ids.take(pa.array(rows, pa.int64())) for rows in (list(originals), list(originals.values()))]
    return pa.concat_tables([copies, pa.table(found, schema=_COPIES)])


def _among(many: pa.ChunkedArray, few: pa.ChunkedArray) -> pa.Array:
    return many.filter(pc.is_in(many, few.combine_chunks())).combine_chunks()


def _similar_pairs(sketches: np.ndarray, days: np.ndarray, settled: int) -> tuple[np.ndarray, np.ndarray]:
    """Sorted pairs of a new article and an earlier one like it. Those that agree on two adjacent columns are tried."""
    found = [np.empty(0, np.int64)]
    for band in sketches.view("<u8").T:
        band = np.ascontiguousarray(band)
        shared = np.asarray(pc.is_in(pa.array(band), pa.array(band[settled:]))) if settled else True
        rows = np.flatnonzero((band != 0) & shared)  # zero: too short to tell
        rows = rows[np.argsort(band[rows], kind="stable")]
        places = np.arange(len(rows))
        begins = np.concatenate([[True], band[rows[1:]] != band[rows[:-1]]])[: len(rows)]
        depth = places - np.maximum.accumulate(places * begins)
        for step in range(_NEIGHBOURS + 1):
            at = np.flatnonzero((depth > step) & (rows >= settled))
            later, earlier = rows[at], rows[at - (step or depth[at])]
            equal = (sketches[later] == sketches[earlier]).sum(axis=1)
            apart = np.abs(days[later] - days[earlier]) > _EDITED_WITHIN_DAYS
            found.append((later << 32 | earlier)[equal >= np.where(apart, _SAME, _EDITED)])
    pairs = np.unique(np.concatenate(found))
    return pairs >> 32, pairs & 0xFFFFFFFF
