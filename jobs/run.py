"""Crawls and tags, once or for ever. Tagging goes on beside the crawl, so articles can be queried as they come."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..crawler.choosing import ALL_PAUSED, choose
from ..crawler.crawl import crawl
from ..crawler.failures import cause_of
from ..crawler.ledger import Ledger
from ..crawler.plan import Options, Outcome
from ..crawler.site import Site
from ..errors import HewalError
from ..warehouse.store import Store
from .alerts import Alerts

_CATCH_UP = 2  # segments that are tagged again for a new model or gazetteer, between looks for new articles


@dataclass
class Run:
    store: Store
    names: Sequence[str] = ()
    base_url: str | None = None
    options: Options = field(default_factory=Options)  # with `every`, it runs until `stop` is set
    workers: int | None = None
    beam_options: Sequence[str] = ()
    alerts: Alerts = field(default_factory=Alerts)
    say: Callable[[str], None] = lambda _: None
    on_progress: Callable[[Outcome], None] = lambda _: None
    stop: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self._sites = choose(self.store, self.names, self.base_url)
        self._backfilling = {site.source.name for site in self._sites}  # `since` and `retry` hold until they succeed
        self._busy: set[str] = set()
        self._stored: dict[str, int] = {}
        self._wake = threading.Event()
        self._untagged = self._unchecked = False
        self._problems: dict[str, str] = {}  # by source, or by the step that failed
        self._tagging_failure: str | None = ""  # as last recorded

    def __call__(self) -> dict[str, str]:
        """Returns what failed last time round, with the causes."""
        every, next_round = self.options.every, time.monotonic()
        crawls: list[Future[None]] = []
        with ThreadPoolExecutor(64) as threads:
            while not self.stop.is_set():
                if time.monotonic() >= next_round:
                    next_round = time.monotonic() + (every or math.inf)
                    crawls += [threads.submit(self._crawl, *each) for each in self._round()]
                self._wake.wait(0.2)
                self._wake.clear()
                crawls = [each for each in crawls if not each.done()]
                last = not every and not crawls
                untagged, unchecked, self._untagged, self._unchecked = self._untagged, self._unchecked, False, False
                if untagged or unchecked or last:
                    self._tag(None if last else _CATCH_UP)
                if unchecked or last:
                    self._attempt("alerts", lambda: self.alerts.check(self.store, self._names(), self._own_problems()))
                if last:
                    break
        return self._problems

    def _round(self) -> list[tuple[list[Site], Options]]:
        """A source that is still at work, on a backfill perhaps, holds no other back."""

        def choose_again() -> None:  # pauses and edits to sources.toml need no restart
            self._sites = choose(self.store, self.names, self.base_url)

        self._attempt("sources", choose_again)
        if not self._sites:
            self.say(ALL_PAUSED)
            self._untagged = True  # imports and new models are still taken up
        free = [site for site in self._sites if site.source.name not in self._busy]
        self._busy.update(site.source.name for site in free)
        first = [site for site in free if site.source.name in self._backfilling]
        later = [site for site in free if site.source.name not in self._backfilling]
        routine = replace(self.options, since=None, retry=False)
        batches = [(free, routine)] if routine == self.options else [(first, self.options), (later, routine)]
        return [batch for batch in batches if batch[0]]

    def _crawl(self, sites: list[Site], options: Options) -> None:
        unfinished = {site.source.name for site in sites}

        def progress(outcome: Outcome) -> None:
            self.on_progress(outcome)
            if outcome.stored > self._stored.get(outcome.source, 0):
                self._stored[outcome.source], self._untagged = outcome.stored, True
            if outcome.finished:
                unfinished.remove(outcome.source)
                self._finished(outcome)
            self._wake.set()

        def work() -> None:
            for outcome in crawl(self.store, sites, options, on_progress=progress, stop=self.stop):
                if not outcome.finished:
                    self.say(str(outcome))

        self._attempt("crawling", work)
        self._busy -= unfinished
        self._unchecked = True
        self._wake.set()

    def _finished(self, outcome: Outcome) -> None:
        self.say(str(outcome))
        self._problems.pop(outcome.source, None)
        if outcome.failure:
            self._problems[outcome.source] = outcome.failure
            self._unchecked = True
        elif outcome.complete:
            self._backfilling.discard(outcome.source)
        self._stored.pop(outcome.source, None)
        self._busy.discard(outcome.source)

    def _tag(self, catch_up: int | None) -> None:
        from ..pipeline.run import tag

        def work() -> None:
            summary = tag(self.store, workers=self.workers, beam_options=self.beam_options, catch_up=catch_up)
            if summary.articles or summary.retagged or summary.searched:
                self.say(str(summary))
            if summary.postponed:
                self._untagged = True

        self._attempt("tagging", work)
        failure = self._problems.get("tagging")
        if failure != self._tagging_failure:
            with suppress(HewalError, OSError):  # a full disk has been reported already
                for name in self._names():
                    with Ledger(self.store).changing(name) as record:
                        record.tagging_failure = failure
                self._tagging_failure = failure

    def _attempt(self, step: str, work: Callable[[], object]) -> None:
        """No step's failure ends the loop: the disk may be freed, and the network come back."""
        try:
            work()
        except Exception as error:
            if self._problems.get(step) != cause_of(error):
                self.say(f"{step}: FAILED: {cause_of(error)}.")
            self._problems[step] = cause_of(error)
        else:
            self._problems.pop(step, None)

    def _names(self) -> list[str]:
        return [site.source.name for site in self._sites]

    def _own_problems(self) -> dict[str, str]:
        return {step: self._problems[step] for step in ("sources", "crawling", "tagging") if step in self._problems}
