"""What a crawl is asked to do, and what came of it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date

from ..errors import HewalError
from ..warehouse.store import Store
from .site import Site


@dataclass(frozen=True)
class Options:
    since: date | None = None
    limit: int | None = None  # of new articles from each source
    delay: float = 1.0  # seconds between requests to a site
    keep_days: int | None = None  # by default, as last given for the source
    retry: bool = False  # also try links that were given up
    every: float | None = None  # the interval of the loop that asks for this crawl

    def __post_init__(self) -> None:
        if self.since and (self.since - date.today()).days > 1:
            raise HewalError(f"--since {self.since} is in the future.")


@dataclass(frozen=True)
class Plan:
    """One source's run."""

    store: Store
    site: Site
    options: Options
    started: float
    cutoff: float  # links dated before this are left
    archives_from: float | None  # set when feeds can't be trusted to reach back far enough
    not_before: float


@dataclass
class Outcome:
    source: str
    stored: int = 0
    by_library: int = 0  # of those, how many the source's selectors missed
    dropped: Counter[str] = field(default_factory=Counter)  # by reason
    failure: str | None = None
    skipped: str | None = None  # why it was not crawled
    complete: bool = False  # every listing that exists was read
    backfilled: bool = False  # and archives were among them
    not_before: float = 0
    finished: bool = False

    def __str__(self) -> str:
        if self.skipped:
            return f"{self.source}: skipped, since {self.skipped}."
        parts = [f"{self.stored:,} new article{'' if self.stored == 1 else 's'}"]
        if self.by_library:
            parts.append(f"{self.by_library:,} read without selectors, so the markup may have changed")
        if self.dropped:
            parts.append(f"not stored: {', '.join(f'{n:,} {why}' for why, n in self.dropped.most_common())}")
        if self.failure:
            parts.append(f"FAILED: {self.failure}")
        elif not self.finished:
            parts.append("stopped early")
        return f"{self.source}: {'; '.join(parts)}."
