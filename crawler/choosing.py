"""Which sources a run takes."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..errors import HewalError
from ..warehouse.store import Store
from .catalogue import all_sources, named
from .ledger import Ledger, Record
from .site import Site

ALL_PAUSED = "Every source is paused: `hewal sources resume NAME` starts one again."


def choose(store: Store, names: Sequence[str] = (), base_url: str | None = None) -> list[Site]:
    """The named sources, or those that run by default and are not paused."""
    sources = all_sources(store)
    if names:
        chosen = named(sources, names)
    else:
        records = Ledger(store).records()
        chosen = [s for s in sources.values() if s.runs_by_default and not records.get(s.name, Record()).paused]
    if base_url and (not names or len(chosen) != 1):
        raise HewalError("--base-url stands in for one site, so name exactly one source.")
    return [Site(source, base_url) for source in chosen]


def set_paused(store: Store, names: Sequence[str], paused: bool) -> None:
    for source in named(all_sources(store), names):
        with Ledger(store).changing(source.name) as record:
            record.paused = paused


def describe_sources(path: Path | None) -> list[dict[str, object]]:
    """It needs no store, and starts none."""
    store = Store(Path(path or os.environ.get("HEWAL_STORE") or "hewal-store").expanduser())
    records = Ledger(store).records()
    return [
        {
            "source": source.name,
            "language": source.language,
            "markup": source.evidence,
            "default": source.runs_by_default,
            "paused": records.get(source.name, Record()).paused,
            "site": source.home,
            "note": "challenges plain clients" if source.challenges else "",
        }
        for source in all_sources(store).values()
    ]
