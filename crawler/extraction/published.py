"""When a story was published, by the best of what its page and its feed say."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from lxml.html import HtmlElement

from ...text.dates import DateError, Published, read_date
from ..listings import Link
from ..source import Source
from .html import select, value_of
from .metadata import Metadata

_MARKED_DATES = ('[itemprop="datePublished"]', "time[pubdate]")


def find_published(
    root: HtmlElement, source: Source, metadata: Metadata, link: Link, fetched_at: datetime
) -> Published | None:
    def read(values: Iterable[str | None]) -> Published | None:
        for value in filter(None, values):
            with suppress(DateError):
                published = read_date(value, source.time_zone, "dmy")
                if published.on <= fetched_at.date() + timedelta(days=2):
                    return published
        return None

    def shown(selectors: Iterable[str]) -> Published | None:
        return read(value_of(each) for selector in selectors for each in select(root, selector)[:1])

    found = [shown(source.markup.date), read(metadata.dates())]
    found += [None if any(found) else shown(_MARKED_DATES), read([link.published])]
    best = next(filter(None, found), None)
    if best is None:
        # Where there are several, some are other stories'.
        return shown(["time[datetime]"]) if len(select(root, "time[datetime]")) == 1 else None
    return next((each for each in found if each and each.at and each.on == best.on), best)
