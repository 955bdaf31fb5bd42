"""Asks a site for pages through Scrapy's downloader, within the site's rules and hosts."""

import asyncio
import re
import time
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from ipaddress import ip_address

from protego import Protego
from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.exceptions import CannotResolveHostError, DownloadCancelledError, DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response
from w3lib.url import safe_url_string

from .addresses import split
from .failures import MOMENTARY, PASSING, KeepOutError, PageError
from .listings import MAX_PAGE_BYTES
from .plan import Plan

ROBOT_NAME = "Hewal"
ATTEMPTS = 4  # in one run
LONGEST_WAIT = 120  # seconds; a longer Retry-After ends the run, and later runs keep to it
_LONGEST_RETRY_AFTER = 7 * 86400
_LONGEST_CRAWL_DELAY = 600
_MOST_REDIRECTS = 8
_ROBOTS_KEPT_FOR = 6 * 3600
_ROBOTS_READ = 500 << 10  # bytes, as RFC 9309 allows
_CHALLENGE = re.compile(
    rb"__arcsjs|Transferring to the website|_cf_chl_opt|<title>Just a moment|Incapsula incident ID|captcha-delivery"
)

_CUT_SHORT = "the answer was cut short"
_CLOSED = re.compile(rb"</(?:\w+:)?(?:html|body|rss|feed|RDF|urlset|sitemapindex)\s*>", re.IGNORECASE)


class Fetcher:
    def __init__(self, plan: Plan, engine: ExecutionEngine) -> None:
        self.site, self.delay, self.engine = plan.site, plan.options.delay, engine
        self.not_before = plan.not_before
        self._last_request = 0.0
        self._turn, self._reading_robots = asyncio.Lock(), asyncio.Lock()
        self._robots: dict[str, tuple[float, Protego | PageError]] = {}

    async def get(self, url: str, max_bytes: int = MAX_PAGE_BYTES, *, obey: bool = True) -> tuple[str, Response]:
        """The address that redirects end at, and its page. Raises PageError or KeepOutError."""
        for _ in range(_MOST_REDIRECTS):
            if not self.site.owns(url):
                raise PageError("off_host", f"it leads to {split(url).netloc or url[:80]}, which is not the source's")
            actual = self.site.fetched_from(url)
            if obey:
                await self._obey_robots(url, actual)
            response = await self._with_retries(actual, max_bytes)
            if response.status < 300:
                return url, response
            url = self.site.resolve(safe_url_string(response.headers.get("Location") or b""), url) or ""
        raise PageError("redirect_loop", "it redirects without end")

    async def _obey_robots(self, url: str, actual: str) -> None:
        origin = "{}://{}".format(*split(actual))
        async with self._reading_robots:
            if origin not in self._robots or time.time() - self._robots[origin][0] > _ROBOTS_KEPT_FOR:
                self._robots[origin] = time.time(), await self._read_robots(url)
        rules = self._robots[origin][1]
        if isinstance(rules, PageError):
            raise PageError(rules.reason, str(rules))
        if (asked := rules.crawl_delay(ROBOT_NAME) or 0) > _LONGEST_CRAWL_DELAY:
            raise KeepOutError(f"robots.txt asks for {asked:,.0f} seconds between requests, so a run would never end")
        self.delay = max(self.delay, asked)
        if not rules.can_fetch(actual, ROBOT_NAME):
            raise PageError("robots", "robots.txt forbids it")

    async def _read_robots(self, url: str) -> Protego | PageError:
        """RFC 9309: a robots.txt that is missing allows everything; one that can't be reached allows nothing."""
        try:
            _, response = await self.get("{}://{}/robots.txt".format(*split(url)), obey=False)
        except PageError as error:
            if error.reason in ("not_found", "refused", "challenge", "redirect_loop"):
                return Protego.parse("")
            reason = error.reason if error.reason in PASSING else "refused"
            return PageError(reason, f"robots.txt can't be read, which means keep out ({error})")
        return Protego.parse(response.body[:_ROBOTS_READ].decode("utf-8-sig", errors="replace"))

    async def _with_retries(self, url: str, max_bytes: int) -> Response:
        sizes: list[int] = []  # of answers that seem cut short; one that always ends there is only sloppy
        attempt = 0
        while True:
            attempt += 1
            try:
                response = await self._download(url, max_bytes)
                sizes.append(len(response.body))
                if not _seems_cut_short(response) or sizes.count(len(response.body)) == ATTEMPTS:
                    return response
                raise PageError("network", _CUT_SHORT)
            except PageError as error:
                if error.reason not in MOMENTARY or attempt == ATTEMPTS:
                    raise
            await asyncio.sleep(min(max(self.delay, 0.05), 5) * 2 ** (attempt - 1))

    async def _download(self, url: str, max_bytes: int) -> Response:
        await self._wait_for_turn()
        meta = {"download_maxsize": max_bytes} | ({"proxy": None} if _is_loopback(url) else {})
        try:
            response = await self.engine.download_async(Request(url, meta=meta))
        except (DownloadCancelledError, IgnoreRequest) as error:
            raise PageError("too_large", f"it is, or unpacks to, over {max_bytes >> 20} MB") from error
        except Exception as error:  # Twisted, OpenSSL and the system each have their own
            raise PageError("network", _network_cause(error)) from error
        status = response.status
        if _is_challenge(response):
            raise PageError("challenge", "the site answers with a browser challenge, which Hewal does not bypass")
        if status == 429 or status >= 500 or status == 408:
            self.not_before = max(self.not_before, _retry_after(response))
            raise PageError("rate_limited" if status == 429 else "server_error", f"HTTP {status}")
        if status >= 300 and not (status < 400 and response.headers.get("Location")):
            raise PageError("not_found" if status in (404, 410) else "refused", f"HTTP {status}")
        return response

    async def _wait_for_turn(self) -> None:
        async with self._turn:
            while (wait := max(self.not_before - time.time(), self._last_request + self.delay - time.monotonic())) > 0:
                if self.not_before - time.time() > LONGEST_WAIT:
                    until = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(self.not_before))
                    raise KeepOutError(f"the site's Retry-After asks for no requests until {until}")
                await asyncio.sleep(wait)
            self._last_request = time.monotonic()


def _is_challenge(response: Response) -> bool:
    """An article that quotes a marker is larger, or has a headline for social media; a feed is not HTML."""
    body = response.body
    if response.headers.get("cf-mitigated") == b"challenge":
        return True
    return len(body) < 64_000 and bool(_CHALLENGE.search(body)) and not re.search(rb"og:title|<article|<rss", body)


def _seems_cut_short(response: Response) -> bool:
    """Where no length was sent, a broken connection looks like the page's end. Only its closing tags can tell."""
    body = response.body
    unframed = "partial" in response.flags and response.status == 200
    return unframed and body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and not _CLOSED.search(body)


def _retry_after(response: Response) -> float:
    written, now = (response.headers.get("Retry-After") or b"").decode("latin-1").strip(), time.time()
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"[0-9.]+", written):
            return now + min(float(written), _LONGEST_RETRY_AFTER)
        moment = parsedate_to_datetime(written)
        return min(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), now + _LONGEST_RETRY_AFTER)
    return 0


def _network_cause(error: Exception) -> str:
    said = f"{type(error).__name__} {error}".lower()
    if isinstance(error, CannotResolveHostError):
        return "the host's name can't be resolved"
    if isinstance(error, DownloadTimeoutError):
        return "the site did not answer in time"
    if "certificate" in said or "verificationerror" in said:
        return "the site's TLS certificate can't be verified"
    if "refused" in said:
        return "connection refused"
    return _CUT_SHORT if "dataloss" in said else f"the connection failed ({str(error)[:120]})"


def _is_loopback(url: str) -> bool:
    """A proxy in the environment can't reach this machine's own ports."""
    host = split(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
