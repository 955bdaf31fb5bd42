"""Reads a source's feeds, sitemaps, front pages and archives, and queues the links that are new."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import date, datetime, time

from ..text.dates import DateError, find_zone, read_date
from ..warehouse.articles import Articles
from .failures import MOMENTARY, KeepOutError, PageError
from .fetching import Fetcher
from .history import days_between
from .identity import article_id
from .ledger import Ledger
from .listings import MAX_LISTING_BYTES, Link, Listing, read_listing
from .plan import Plan
from .source import PAGE

_MOST_ARCHIVE_PAGES = 200  # of one day
_MOST_SITEMAPS = 20_000
_UNDATED_SITEMAPS = 10  # from each end of an index, in a routine run
_DEEPEST_INDEX = 3
_MOST_FAILURES_IN_A_ROW = 12


class Discovery:
    """`read_further` pauses after each listing, so that articles are fetched while a backfill goes on."""

    def __init__(self, plan: Plan, fetcher: Fetcher, articles: Articles) -> None:
        self.plan, self.site, self.source = plan, plan.site, plan.site.source
        self.fetcher, self.articles = fetcher, articles
        self.working: str | None = None  # the first listing that worked
        self.complete = True
        self.archive_days = 0  # that were read
        self.errors: list[PageError] = []
        self._sitemaps: list[tuple[str, int]] = []
        self._seen: set[str] = set()
        self._failures_in_a_row = 0

    async def read_routes(self) -> None:
        for route in self.source.routes:
            await self._read(self.site.resolve(route) or route)

    async def read_further(self) -> AsyncIterator[None]:
        """The sitemaps that indexes list, and then the archives, newest first."""
        while self._sitemaps:
            await self._read(*self._sitemaps.pop())
            yield
        if self.source.archive and self.plan.archives_from:
            for day in reversed(days_between(self.plan.archives_from, self.plan.started, self.source.time_zone)):
                path, seen = self.source.archive(day), set[str]()
                for page in range(1, (_MOST_ARCHIVE_PAGES if PAGE in path else 1) + 1):
                    listed = await self._read(self.source.home + path.replace(PAGE, str(page)), day_end=self._end(day))
                    yield
                    if listed <= seen:
                        break
                    seen |= listed
                self.archive_days += bool(seen)

    async def site_is_up(self) -> bool:
        working, self.working = self.working, None
        if working:
            await self._read(working)
        is_up, self.working = self.working is not None, working
        return is_up

    def cause(self) -> str:
        """Why no route works. A route that is merely missing says the least."""
        telling = [error for error in self.errors if error.reason != "not_found"] or self.errors
        challenged = [error for error in telling if error.reason == "challenge"]
        causes = Counter(map(str, challenged or telling)).most_common(2)
        return f"no feed, sitemap or front page works: {'; '.join(cause for cause, _ in causes)}"

    async def _read(self, url: str, depth: int = 0, day_end: float | None = None) -> set[str]:
        """Returns the ids of all the articles that a listing has."""
        try:
            final, response = await self.fetcher.get(url, MAX_LISTING_BYTES)
            listing = read_listing(response.body)
            found = self._articles_in(listing, final)
        except PageError as error:
            self._note(error)
            return set()
        self._failures_in_a_row = 0
        if not self._queue_sitemaps(listing.sitemaps, final, depth):
            self.working = self.working or url
        dated = {each: self._time(link) or day_end or self.plan.started for each, link in found.items()}
        if recent := {each for each in found if dated[each] >= self.plan.cutoff}:
            new = recent - self.articles.known(recent)
            Ledger(self.plan.store).add(self.source.name, [(e, found[e], dated[e]) for e in found if e in new])
        return set(found)

    def _note(self, error: PageError) -> None:
        self.errors = [*self.errors[-99:], error]
        may_pass = error.reason in (*MOMENTARY, "challenge")
        self.complete = self.complete and not may_pass
        self._failures_in_a_row = self._failures_in_a_row + 1 if may_pass else 0
        if self._failures_in_a_row >= max(_MOST_FAILURES_IN_A_ROW, len(self.source.routes) + 1):
            raise KeepOutError(f"its listings keep failing: {error}" if self.working else self.cause())

    def _articles_in(self, listing: Listing, base: str) -> dict[str, Link]:
        found: dict[str, Link] = {}
        if listing.kind != "page" or self.source.article_path:
            for link in listing.links:
                if (url := self.site.resolve(link.url, base)) and (url := self.site.article_url(url)):
                    found.setdefault(article_id(self.source.name, url=url, outlet_id=url), link._replace(url=url))
        if not found and (listing.links or listing.kind == "page"):
            raise PageError("unreadable", f"a {listing.kind} has no link that looks like one of its articles")
        if found and not any(self.site.owns(link.url) for link in found.values()):
            example = next(iter(found.values())).url[:80]
            raise PageError("off_host", f"its links lead to other hosts, as {example} does: add them to `hosts`")
        return found

    def _queue_sitemaps(self, links: list[Link], base: str, depth: int) -> bool:
        dated = sorted((when, link.url) for link in links if (when := self._time(link)) and when >= self.plan.cutoff)
        undated = [link.url for link in links if not self._time(link)]
        if not self.plan.archives_from and len(undated) > 2 * _UNDATED_SITEMAPS:
            undated = undated[:_UNDATED_SITEMAPS] + undated[-_UNDATED_SITEMAPS:]
        urls = [self.site.resolve(url, base) for url in [*undated[::-1], *(url for _, url in dated)]]
        new = [url for url in dict.fromkeys(urls) if url and url not in self._seen and self.site.owns(url)]
        new = new[: _MOST_SITEMAPS - len(self._seen)] if depth < _DEEPEST_INDEX else []
        self._seen.update(new)
        self._sitemaps += [(url, depth + 1) for url in new]
        return bool(new)

    def _time(self, link: Link) -> float | None:
        """A bare day counts as its end."""
        for written in filter(None, (link.published, link.modified)):
            with suppress(DateError):
                at, on = read_date(written.strip(), self.source.time_zone, "dmy")
                return at.timestamp() if at else self._end(on)
        return None

    def _end(self, day: date) -> float:
        return datetime.combine(day, time.max, find_zone(self.source.time_zone)).timestamp()
