"""When a story was published, by the best of what its page and its feed say."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from lxml.html import HtmlElement

from ...text.dates import DateError, Published, read_date
from ..listings import Link
from ..source import Source
from .html import select, value_of
from .metadata import Metadata

_MARKED_DATES = ('[itemprop="datePublished"]', "time[pubdate]")
_REPEATED_IN_ENGLISH = re.compile(r"(?<=[۰-۹])\W+[0-9]{1,2} [A-Z][a-z]+ [0-9]{4}$")  # after a Jalali date
_MOST_TIMES = 50


def find_published(
    root: HtmlElement,
    source: Source,
    metadata: Metadata,
    link: Link,
    fetched_at: datetime,
    in_header: Callable[[HtmlElement], bool],
) -> Published | None:
    """`in_header` tells whether an element is known to stand between the story's headline and its body."""

    def read(values: Iterable[str | None]) -> Published | None:
        for value in filter(None, values):
            with suppress(DateError):
                published = read_date(_REPEATED_IN_ENGLISH.sub("", value[:300]), source.time_zone, "dmy")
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
        times = select(root, "time[datetime]")[:_MOST_TIMES]
        return read(value_of(each) for each in times if len(times) == 1 or in_header(each))
    return next((each for each in found if each and each.at and each.on == best.on), best)
