"""What the store holds of each source: its articles by day, and how the latest were read."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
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
    for segment in reversed(store.segments()):
        with parquet.opened(store.articles_path(segment)) as file:
            table = file.read(["source", "language", "published_on", "fetched_at", "extraction"], use_threads=False)
        counts = table.group_by(["source", "language", "published_on"], use_threads=False).aggregate(
            [([], "count_all")]
        )
        for row in counts.to_pylist():
            volumes[row["source"]].language = row["language"]
            volumes[row["source"]].by_day[row["published_on"]] += row["count_all"]
        crawled = table.filter(pc.field("extraction") != "import")
        for source in crawled["source"].unique().to_pylist():
            if room := LATEST - len(volumes[source].latest):
                rows = crawled.filter(pc.field("source") == source)[-room:].to_pylist()[::-1]
                volumes[source].latest += [
                    Crawled(row["fetched_at"], row["extraction"] == "library", not row["published_on"]) for row in rows
                ]
    return dict(volumes)
