"""Turns fetched pages into stored articles, a small batch at a time."""

import re
import time
from datetime import UTC, datetime
from urllib.parse import unquote

from ..warehouse.articles import Articles
from ..warehouse.schema import Article
from . import pages
from .addresses import split
from .extraction.story import extract
from .failures import PageError
from .identity import article_id
from .ledger import Ledger, Waiting
from .plan import Outcome, Plan


class Harvest:
    def __init__(self, plan: Plan, articles: Articles, outcome: Outcome) -> None:
        self.plan, self.site, self.source = plan, plan.site, plan.site.source
        self.articles, self.outcome = articles, outcome
        self._pages: list[pages.Page] = []
        self._read: list[tuple[str, Article]] = []  # with the id of the link that led to each

    def __len__(self) -> int:
        return len(self._read)

    def take(self, waiting: Waiting, url: str, html: str) -> None:
        """`url` is where redirects ended. Raises PageError."""
        if self.site.is_listing(url):
            raise PageError("not_found", "it redirects to a front page")
        now = datetime.fromtimestamp(round(time.time(), 3), UTC)
        moved_to = self.site.article_url(url)
        link = waiting.link._replace(url=moved_to or waiting.link.url)
        try:
            story = extract(self.source, html, link, now)
        except PageError as error:
            if error.reason == "no_text" and moved_to:  # a repair may find some
                self._keep(pages.Page(self._id(link.url), self.source.name, now.timestamp(), link, pages.pack(html)))
            raise
        if not moved_to and story.extraction != "selectors":
            raise PageError("not_an_article", "it redirects to something other than an article")
        # A built-in source's URL has the outlet's own id, and Rudaw's canonical URLs are those of its old site.
        if self.source.evidence == "user" and story.canonical:
            canonical = self.site.resolve(story.canonical, url)
            if canonical and self.site.owns(canonical) and _names_one_story(canonical):
                link = link._replace(url=self.site.article_url(canonical) or link.url)
        article = story.article(self._id(link.url), self.source, link.url, now)
        self._read.append((waiting.article_id, article))
        self._keep(pages.Page(article.article_id, self.source.name, now.timestamp(), link, pages.pack(html)))

    def store(self) -> None:
        """In this order, a kill at any point loses nothing: a link waits until its article is in the store."""
        read, kept, self._read, self._pages = self._read, self._pages, [], []
        if not read and not kept:
            return
        known = self.articles.known([page.article_id for page in kept] + [each.article_id for _, each in read])
        # Two links can lead to one article, and then the first wins.
        new = {each.article_id: each for _, each in reversed(read) if each.article_id not in known}
        if kept := [page for page in reversed(kept) if page.article_id not in known]:
            pages.keep(self.plan.store, kept)
        if new:
            self.outcome.stored += self.articles.add(list(new.values())[::-1])
        if self.source.markup.body:
            self.outcome.by_library += sum(article.extraction == "library" for article in new.values())
        aliases = [link_id for link_id, article in read if link_id != article.article_id]
        Ledger(self.plan.store).settle(self.source.name, [article.article_id for _, article in read], aliases)

    def _keep(self, page: pages.Page) -> None:
        if self.plan.options.keep_days:
            self._pages.append(page)

    def _id(self, url: str) -> str:
        return article_id(self.source.name, url=url, outlet_id=url)


def _names_one_story(url: str) -> bool:
    """By a number or a slug. Careless sites give every page a canonical URL such as /news or /detail.aspx."""
    parts = split(url)
    return bool(re.search(r"\d|-.*-", unquote(f"{parts.path}?{parts.query}")))
