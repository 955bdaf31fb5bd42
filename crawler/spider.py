"""The spider. What differs between outlets is data (see sources/), so every one of them runs this."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy import Spider
from scrapy.http import TextResponse

from ..errors import HewalError
from ..warehouse.articles import Articles
from .discovery import Discovery
from .failures import PASSING, KeepOutError, PageError, Reason, cause_of, rest_after
from .fetching import Fetcher
from .harvest import Harvest
from .ledger import Ledger, Waiting
from .plan import Outcome, Plan

PARALLEL_REQUESTS = 4  # they still start no faster than the delay allows
_BATCH = 200
_MOST_FAILURES_IN_A_ROW = 12
_LEAST_FOR_AN_OUTAGE = 3  # fewer failures, with nothing to compare them to, are taken for the pages' own
_ROUTES_READ_EVERY = 15 * 60  # seconds, during a long backfill


class NewsSpider(Spider):
    """The ledger is its queue, not Scrapy's scheduler: it outlives a kill, and memory stays flat."""

    name = "news"

    def __init__(self, plan: Plan, articles: Articles, **arguments: Any) -> None:
        super().__init__(plan.site.source.name, **arguments)
        self.plan, self.ledger, self.articles = plan, Ledger(plan.store), articles
        self.outcome = Outcome(self.name)
        self.harvest = Harvest(plan, self.articles, self.outcome)
        self._served = 0  # articles that were read
        self._in_a_row = 0
        self._doubtful: list[tuple[Waiting, Reason]] = []  # failures since the last article that was served
        self._new_errors: list[PageError] = []  # of those, the ones whose links are not known to be at fault
        self._unnoted: list[tuple[Waiting, Reason]] = []
        self._at_fault: list[tuple[Waiting, Reason]] = []

    async def start(self) -> AsyncIterator[Outcome]:
        assert self.crawler.engine
        self.fetcher = Fetcher(self.plan, self.crawler.engine)
        self.discovery = Discovery(self.plan, self.fetcher, self.articles)
        try:
            await self._crawl()
        except Exception as error:  # whatever it is, the other sources go on
            self.outcome.failure = cause_of(error)
        self.save()
        self.outcome.finished = True
        yield self.outcome

    def save(self) -> None:
        """Also called every few seconds, and on SIGTERM."""
        unnoted, at_fault, self._unnoted, self._at_fault = self._unnoted, self._at_fault, [], []
        try:
            self.harvest.store()
            if unnoted:
                self.ledger.note_failures(self.name, self.plan.started, unnoted)
            if at_fault:
                self.ledger.charge(self.name, self.plan.started, at_fault, at_fault=True)
        except (HewalError, OSError) as error:
            self.outcome.failure = cause_of(error)
        if hasattr(self, "fetcher"):
            self.outcome.not_before = self.fetcher.not_before

    async def _crawl(self) -> None:
        discovery = self.discovery
        await discovery.read_routes()
        self._routes_read_at = time.monotonic()
        if read_all := await self._fetch_due():
            async for _ in discovery.read_further():
                if not (read_all := await self._fetch_due()):
                    break
        self.save()
        failure = await self._judge_failures()
        if not discovery.working and (read_all or not self._served):
            failure = discovery.cause()
        self.outcome.failure = self.outcome.failure or failure
        self.outcome.complete = read_all and discovery.complete
        self.outcome.backfilled = self.outcome.complete and discovery.archive_days > 0

    async def _fetch_due(self) -> bool:
        """Returns whether the run may go on."""
        while room := self._room():
            due = self.ledger.due(self.name, self.plan.started, room)
            if not due:
                return True
            if known := self.articles.known(each.article_id for each in due):
                self.ledger.settle(self.name, known)
            queue = iter([each for each in due if each.article_id not in known])
            async with asyncio.TaskGroup() as group:
                for _ in range(PARALLEL_REQUESTS):
                    group.create_task(self._work_through(queue))
            self.save()
            if time.monotonic() - self._routes_read_at > _ROUTES_READ_EVERY:
                await self.discovery.read_routes()
                self._routes_read_at = time.monotonic()
        return False

    def _room(self) -> int:
        if self.outcome.failure or self._in_a_row >= _MOST_FAILURES_IN_A_ROW:
            return 0
        limit = self.plan.options.limit
        return _BATCH if limit is None else min(_BATCH, limit - self.outcome.stored)

    async def _work_through(self, queue: Iterator[Waiting]) -> None:
        while self._room() and (waiting := next(queue, None)):
            try:
                await self._fetch(waiting)
            except PageError as error:
                self._failed(waiting, error)
            else:
                self._served += 1
                self._at_fault += self._doubtful
                self._in_a_row, self._doubtful, self._new_errors = 0, [], []

    async def _fetch(self, waiting: Waiting) -> None:
        try:
            url, response = await self.fetcher.get(waiting.link.url)
            declared = (response.headers.get("Content-Type") or b"").lower()
            if b"html" not in declared and b"<" not in response.body[:1024].lstrip()[:4]:
                raise PageError("not_an_article", "it is not a web page")
            page = response if isinstance(response, TextResponse) else response.replace(cls=TextResponse)
            self.harvest.take(waiting, url, page.text)
        except (PageError, KeepOutError):
            raise
        except Exception as error:  # one odd page must not block its source for ever
            raise PageError("unreadable", cause_of(error)) from error

    def _failed(self, waiting: Waiting, error: PageError) -> None:
        self.outcome.dropped[error.reason] += 1
        self._unnoted.append((waiting, error.reason))
        may_pass = rest_after(error.reason, 1) is not None
        (self._doubtful if may_pass else self._at_fault).append((waiting, error.reason))
        self._in_a_row += error.reason in PASSING and not waiting.at_fault
        if not waiting.at_fault and error.reason != "not_an_article":
            self._new_errors.append(error)

    async def _judge_failures(self) -> str | None:
        """Tells an outage, which uses up no tries, from pages that are broken. Returns why the run failed."""
        errors = self._new_errors
        nothing_served = not self._served and len(errors) >= _LEAST_FOR_AN_OUTAGE
        challenged = next((error for error in errors if error.reason == "challenge"), None)
        if nothing_served or (challenged and not self._served):
            return f"no article can be read: {challenged or errors[-1]}"
        if self._doubtful and not await self.discovery.site_is_up():
            return f"the site went down: {errors[-1] if errors else self._doubtful[-1][1]}"
        if self._doubtful:
            self.ledger.charge(self.name, self.plan.started, self._doubtful, at_fault=self._served > 0)
        if self._in_a_row >= _MOST_FAILURES_IN_A_ROW:
            return f"{self._in_a_row} articles in a row failed: {errors[-1]}"
        return None
