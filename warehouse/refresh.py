"""Brings the derived tables up to date. Queries are right without it, but know fewer copies and spellings."""

from concurrent.futures import ThreadPoolExecutor

from . import mentions, reviewed, stories
from .entities import refresh as entities
from .facts import KINDS, fact_path
from .store import Store


def refresh(store: Store, *, rebuild: bool = False) -> None:
    """Does only what is outstanding. With `rebuild`, it derives everything again from the articles and mentions."""
    with store.lock("refresh"):
        stamps = {segment: stamp for segment in store.segments() if (stamp := mentions.read_stamp(store, segment))}
        for segment, stamp in stamps.items():
            if rebuild or not all(fact_path(store, segment, stamp.version, kind).exists() for kind in KINDS):
                mentions.rederive(store, segment)
        reviewed.refresh(store, rebuild=rebuild)
        with ThreadPoolExecutor(1) as pool:
            grouping = pool.submit(stories.refresh, store, stamps, rebuild=rebuild)
            entities.refresh(store, rebuild=rebuild)
            grouping.result()
