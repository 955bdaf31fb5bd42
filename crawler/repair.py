"""Reads kept pages again with today's selectors, and mends their articles. It asks no site for anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime

from ..warehouse.articles import Articles
from ..warehouse.schema import Article
from ..warehouse.store import Store
from . import pages
from .catalogue import all_sources, named
from .extraction.story import extract
from .failures import PageError
from .ledger import Ledger


@dataclass
class Repairs:
    pages: int = 0
    mended: int = 0
    recovered: int = 0  # pages in which no text had been found
    unreadable: int = 0  # their articles, if any, stay as they are

    def __str__(self) -> str:
        return (
            f"Read {self.pages:,} kept pages again: {self.mended:,} articles mended, {self.recovered:,} recovered, "
            f"{self.unreadable:,} pages gave no article."
        )


def repair(store: Store, names: Sequence[str] = (), since: date | None = None) -> Repairs:
    """`since` picks pages by the day on which they were fetched."""
    by_name, articles, repairs = all_sources(store), Articles(store), Repairs()
    if names:
        by_name = {source.name: source for source in named(by_name, names)}
    for batch in pages.kept(store):
        read: list[Article] = []
        for page in batch:
            source, fetched_at = by_name.get(page.source), datetime.fromtimestamp(page.fetched_at, UTC)
            if source is None or (since and fetched_at.date() < since):
                continue
            repairs.pages += 1
            try:
                story = extract(source, page.html, page.link, fetched_at)
            except PageError:
                repairs.unreadable += 1
            else:
                read.append(story.article(page.article_id, source, page.link.url, fetched_at))
        if read:
            repairs.mended += articles.replace(read)
            repairs.recovered += articles.add(read)
        for name in {article.source for article in read}:
            Ledger(store).settle(name, [article.article_id for article in read if article.source == name])
    return repairs
