"""The process in which Scrapy runs, since its reactor can't be started twice.

It reads pickled plans from its parent on standard input, and writes pickled outcomes back as they grow.
"""

import asyncio
import os
import pickle
import signal
import sys
import threading
from importlib.metadata import version
from typing import BinaryIO

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess

from ..warehouse.articles import Articles
from .fetching import ROBOT_NAME
from .listings import MAX_PAGE_BYTES
from .plan import Outcome, Plan
from .spider import NewsSpider

SAVE_EVERY = 2  # seconds


def user_agent() -> str:
    contact = " ".join(os.environ.get("HEWAL_CONTACT", "").split())
    return f"{ROBOT_NAME}/{version('hewal')} (news research crawler{f'; +{contact}' if contact else ''})"


SETTINGS = {
    "USER_AGENT": user_agent(),
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xml;q=0.9,*/*;q=0.8"},
    # Scrapy's defaults open servers that run Python, trust any certificate and read local files.
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_HANDLERS": dict.fromkeys(["file", "ftp", "s3", "data"]),
    "DOWNLOAD_MAXSIZE": MAX_PAGE_BYTES,
    "DOWNLOAD_TIMEOUT": 60,
    "COOKIES_ENABLED": False,
    # `Fetcher` does these: Scrapy's own ignore Crawl-delay and Retry-After, and take a failing robots.txt for leave.
    "ROBOTSTXT_OBEY": False,
    "RETRY_ENABLED": False,
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "LOG_ENABLED": False,
}


class Reporter:
    def __init__(self, pipe: BinaryIO) -> None:
        self.pipe = pipe
        self.spiders: dict[str, NewsSpider] = {}
        self._timer: asyncio.TimerHandle | None = None

    def opened(self, spider: NewsSpider) -> None:
        self.spiders[spider.name] = spider
        if self._timer is None:
            asyncio.get_event_loop().add_signal_handler(signal.SIGTERM, self._stop)
            self._tick()

    def finished(self, item: Outcome) -> None:
        del self.spiders[item.source]
        self._send(item)

    def _tick(self) -> None:
        self._timer = asyncio.get_event_loop().call_later(SAVE_EVERY, self._tick)
        for spider in self.spiders.values():
            if not spider.outcome.finished:  # the last word is sent once, when Scrapy passes it on
                spider.save()
                self._send(spider.outcome)

    def _stop(self) -> None:
        """Requests in flight are not waited for: their links are still in the ledger."""
        self._tick()
        os._exit(0)

    def _send(self, outcome: Outcome) -> None:
        self.pipe.write(pickle.dumps(outcome))
        self.pipe.flush()


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    plans: list[Plan] = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    reporter = Reporter(sys.stdout.buffer)
    sys.stdout = sys.stderr
    process = AsyncCrawlerProcess(SETTINGS)
    articles = Articles(plans[0].store)  # shared, since it remembers every stored id
    for plan in plans:
        crawler = process.create_crawler(NewsSpider)
        crawler.signals.connect(reporter.opened, signals.spider_opened)
        crawler.signals.connect(reporter.finished, signals.item_scraped)
        process.crawl(crawler, plan, articles)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
