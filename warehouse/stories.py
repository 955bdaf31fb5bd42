"""Groups near-duplicate articles into stories. A copy joins the story of the first original that it resembles."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa

from . import derive, files, parquet
from .arrow import pc
from .facts import fact_path, stories_path
from .keys import BASE
from .mentions import Stamp
from .store import Store

# How many of the 16 sketch columns must agree. Bulletins such as prices and weather resemble each other for years,
# so an edited copy must also be close in time.
_SAME, _EDITED, _EDITED_WITHIN_DAYS = 15, 10, 2
_NEIGHBOURS = 8  # compared within a bucket, beside its first member, so that boilerplate can't make the work quadratic
_SEGMENTS_AT_ONCE = 20  # bounds the memory
_COPIES = pa.schema([("article_id", pa.string()), ("story_id", pa.string())])
_SKETCHED = pa.schema(
    {"article_id": pa.string(), "published_on": pa.date32(), "sketch": pa.binary(4 * derive.SKETCH_COLUMNS)}
)
_BANDS, _MARKS = derive.SKETCH_COLUMNS // 2, 1 << 24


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

    settled, unchanged = {}, covered.keys() <= state.keys()  # how many of each segment's first rows are grouped already
    for segment, stamp in stamps.items():
        generation, count = covered.get(str(segment), ("", 0))
        settled[segment] = min(count, stamp.articles) if unchanged and generation == state[str(segment)][0] else 0
        unchanged = unchanged and covered.get(str(segment)) == state[str(segment)]
    paths = {segment: fact_path(store, segment, stamp.version, "articles") for segment, stamp in stamps.items()}
    pending = [segment for segment, count in settled.items() if count < stamps[segment].articles]
    earlier = {paths[segment]: count for segment, count in settled.items() if count}
    try:
        if sum(earlier.values()) < sum(count for _, count in covered.values()):  # some are gone, or grouped anew
            copies = _of_articles(copies, earlier)
        for start in range(0, len(pending), _SEGMENTS_AT_ONCE):
            segments = pending[start : start + _SEGMENTS_AT_ONCE]
            new = _joined(_read(paths[each])[settled[each] :] for each in segments)
            alike = _joined(_possibly_alike(earlier, new))
            copies = _group(_joined([alike, new]), len(alike), copies)
            earlier |= {paths[each]: stamps[each].articles for each in segments}
    except FileNotFoundError:
        return  # another job has just replaced the segment, and refreshes after this one

    with store.staged() as staged:
        parquet.write(staged, copies, state, use_dictionary=False)
        files.publish(staged, stories_path(store))


def _read(path: Path, columns: list[str] = _SKETCHED.names) -> pa.Table:
    with parquet.opened(path) as file:
        return file.read(columns, use_threads=False)


def _joined(parts: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([_SKETCHED.empty_table(), *(part.cast(_SKETCHED) for part in parts)])


def _of_articles(copies: pa.Table, first_rows: Mapping[Path, int]) -> pa.Table:
    ids = [chunk for path, count in first_rows.items() for chunk in _read(path, ["article_id"])[:count][0].chunks]
    many, few = pa.chunked_array(ids, pa.string()), copies["article_id"].combine_chunks()
    return copies.filter(pc.is_in(few, many.filter(pc.is_in(many, few)).combine_chunks()))


def _possibly_alike(first_rows: Mapping[Path, int], new: pa.Table) -> Iterator[pa.Table]:
    """Every earlier article that shares a band with a new one, and by chance a few more. The rest are never held."""
    marked = np.zeros(_MARKS, bool)
    marked[_marks(new)] = True
    for path, count in first_rows.items():
        if len(rows := np.flatnonzero(marked.take(_marks(_read(path, ["sketch"])[:count])))):
            yield _read(path).take(np.unique(rows // _BANDS))


def _marks(articles: pa.Table) -> np.ndarray:
    """A hash of each band of each article."""
    bands = derive.unpack_sketches(articles["sketch"]).view("<u8").ravel()
    return (bands * np.uint64(BASE) >> np.uint64(40)).view(np.int64)


def _group(articles: pa.Table, settled: int, copies: pa.Table) -> pa.Table:
    """Adds the copies among `articles` to those that are known, which cover the first `settled`."""
    ids = articles["article_id"]
    days = np.asarray(articles["published_on"].cast(pa.int32()).cast(pa.float32()))  # NaN where undated
    usable = ~np.asarray(pc.is_in(ids, copies["article_id"].combine_chunks()), bool)
    later, earlier = _similar_pairs(derive.unpack_sketches(articles["sketch"]), days, settled, usable)
    originals: dict[int, int] = {}
    for copy, original in zip(later.data, earlier.data, strict=True):
        if original not in originals:
            originals.setdefault(copy, original)
    found = [ids.take(pa.array(rows, pa.int64())) for rows in (list(originals), list(originals.values()))]
    return pa.concat_tables([copies, pa.table(found, schema=_COPIES)])


def _similar_pairs(
    sketches: np.ndarray, days: np.ndarray, settled: int, usable: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sorted pairs of a new article and a `usable` earlier one like it. Those that share a band are tried."""
    pairs = np.empty(0, np.int64)
    for band in sketches.view("<u8").T:
        band, found = np.ascontiguousarray(band), [pairs]
        shared = np.asarray(pc.is_in(pa.array(band), pa.array(band[settled:]))) if settled else True
        rows = np.flatnonzero((band != 0) & shared)  # zero: too short to tell
        rows = rows[np.argsort(band[rows], kind="stable")]
        places = np.arange(len(rows))
        begins = np.concatenate([[True], band[rows[1:]] != band[rows[:-1]]])[: len(rows)]
        depth = places - np.maximum.accumulate(places * begins)
        at = np.flatnonzero(rows >= settled)
        for step in range(_NEIGHBOURS + 1):
            at = at[depth[at] > step]
            later, earlier = rows[at], rows[at - (step or depth[at])]
            later, earlier = later[usable[earlier]], earlier[usable[earlier]]
            same = sketches.take(later, 0) == sketches.take(earlier, 0)
            equal = np.add(*np.bitwise_count(same.view(np.uint64)).T)  # eight columns at a time
            apart = np.abs(days[later] - days[earlier]) > _EDITED_WITHIN_DAYS
            found.append((later << 32 | earlier)[equal >= np.where(apart, _SAME, _EDITED)])
        pairs = np.sort(np.concatenate(found))
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]  # many times quicker than np.unique
    return pairs >> 32, pairs & 0xFFFFFFFF
