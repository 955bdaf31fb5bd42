"""Finds damage in a store, rebuilds what can be derived, and names what can't. Other jobs may run meanwhile."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from tqdm import tqdm

from ...crawler.history import publish_down_days
from ...errors import HewalError
from ...pipeline.run import tag
from ...review import publishing
from ...warehouse.facts import reviewed_path, stories_path
from ...warehouse.store import Store, StorePath
from . import records, segments
from .damage import Damage

Inspection = Callable[[], list[Damage]]


class Finding(NamedTuple):
    path: Path
    problem: str
    outcome: Literal["rebuilt", "set aside", "remains"]
    remedy: str = ""  # for what remains


def check(
    store: StorePath = None, *, repair: bool = True, set_aside: bool = False, progress: bool = False
) -> list[Finding]:
    """Without `repair`, nothing changes. `set_aside` moves damaged files that can't be rebuilt to STORE/damaged."""
    store = Store.open(store)
    writable = os.access(store.root, os.W_OK)
    cleared, left = [], []
    for lock, inspect in tqdm(list(_inspections(store)), "Checking", leave=False, disable=None if progress else True):
        if not inspect():
            continue
        # What looks wrong may be a job's change half made, so only a second look, with jobs kept out, counts.
        with store.lock(lock) if writable else nullcontext():
            for damage in inspect():
                if damage.clear and repair and writable and (set_aside or not damage.remedy):
                    damage.clear()
                    cleared.append(damage)
                else:
                    left.append(damage)
    failure = _rebuild(store, {damage.path for damage in cleared}) if cleared else None
    again = "run `hewal check`" + ("" if writable else " with the right to write")
    return [
        *(_outcome(damage, failure) for damage in cleared),
        *(Finding(damage.path, damage.problem, "remains", damage.remedy or again) for damage in left),
    ]


def _inspections(store: Store) -> Iterator[tuple[str, Inspection]]:
    """Each with the lock under which jobs change what it reads."""
    yield "decisions", partial(records.inspect_decisions, store)
    yield "write", partial(records.inspect_reviewed, store)
    for segment in segments.expected_segments(store):
        yield "write", partial(segments.inspect_segment, store, segment)
    yield "write", partial(segments.inspect_strays, store)
    yield "write", partial(segments.inspect_ids, store)
    yield "refresh", partial(records.inspect_if_present, stories_path(store))
    yield "entities", partial(records.inspect_entities, store)
    yield "labels", partial(records.inspect_labels, store)
    yield "down-days", partial(records.inspect_if_present, _down_days(store))
    for inspect in (records.inspect_models, records.inspect_crawl, records.inspect_settings):
        yield "write", partial(inspect, store)


def _rebuild(store: Store, cleared: set[Path]) -> HewalError | None:
    """Each step does what it can. Returns what stopped one, which is damage that remains."""
    steps: list[Callable[[], object]] = [partial(tag, store)]
    if cleared & {store.labels_path(), reviewed_path(store)}:
        steps.append(partial(publishing.publish, store, rebuild=True))
    if _down_days(store) in cleared:
        steps.append(partial(publish_down_days, store, time.time()))
    failure = None
    for step in steps:
        try:
            step()
        except HewalError as error:
            failure = error
    return failure


def _outcome(damage: Damage, failure: HewalError | None) -> Finding:
    if damage.remedy:
        return Finding(damage.path, damage.problem, "set aside")
    if failure and not damage.path.exists():
        return Finding(damage.path, damage.problem, "remains", "put the other damage right, then run `hewal check`")
    return Finding(damage.path, damage.problem, "rebuilt")


def _down_days(store: Store) -> Path:
    return store.root / "crawl" / "down_days.parquet"
