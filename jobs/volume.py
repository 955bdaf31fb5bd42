"""What the store holds of each source: its articles by day, and how the latest were read."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute as pc

from ..warehouse import parquet
from ..warehouse.store import Store

LATEST = 10


class Crawled(NamedTuple):
    fetched_at: datetime
    by_library: bool
    undated: bool


@dataclass
class Volume:
    language: str | None = None
    by_day: Counter[date | None] = field(default_factory=Counter)
    latest: list[Crawled] = field(default_factory=list)  # newest first


def read_volumes(store: Store) -> dict[str, Volume]:
    volumes: dict[str, Volume] = defaultdict(Volume)
    for path in map(store.articles_path, reversed(store.segments())):
        stat = path.stat()
        for source, part in _in_segment(path, stat.st_ino, stat.st_mtime_ns, stat.st_size).items():
            whole = volumes[source]
            whole.language = whole.language or part.language
            whole.by_day.update(part.by_day)
            whole.latest = (whole.latest + part.latest)[:LATEST]
    return dict(volumes)


@lru_cache(maxsize=512)
def _in_segment(path: Path, *_version: int) -> dict[str, Volume]:
    """Remembered, so that a loop or a web page reads only the files that have changed."""
    volumes: dict[str, Volume] = defaultdict(Volume)
    with parquet.opened(path) as file:
        table = file.read(["source", "language", "published_on", "fetched_at", "extraction"], use_threads=False)
    days = table.group_by(["source", "language", "published_on"], use_threads=False)
    for row in days.aggregate([([], "count_all")]).to_pylist():
        volumes[row["source"]].language = row["language"]
        volumes[row["source"]].by_day[row["published_on"]] += row["count_all"]
    crawled = table.filter(pc.field("extraction") != "import")
    for source in crawled["source"].unique().to_pylist():
        volumes[source].latest = [
            Crawled(row["fetched_at"], row["extraction"] == "library", not row["published_on"])
            for row in crawled.filter(pc.field("source") == source)[-LATEST:].to_pylist()[::-1]
        ]
    return dict(volumes)
