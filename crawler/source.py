"""What Hewal needs to know about an outlet."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from .addresses import host_of

PAGE = "{page}"  # in an archive's path: counts up from 1 until a page has no further links


@dataclass(frozen=True)
class Markup:
    """Where an article's parts are. Each is a list of CSS selectors, and the first that finds something wins."""

    body: tuple[str, ...] = ()
    title: tuple[str, ...] = ()
    lead: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    section: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()  # all of these are taken out of the body
    skips_media: bool = False  # whether a page that calls itself a video or a recording has only a blurb
    # Finds the body's HTML in the page's scripts. An empty string means that the story has no text.
    embedded_body: Callable[[str], str | None] | None = None


@dataclass(frozen=True)
class Source:
    name: str
    language: str
    time_zone: str
    home: str  # scheme and host
    routes: tuple[str, ...]  # feeds, sitemaps and front pages: paths on `home`, or whole URLs
    markup: Markup
    # How well the markup is known.
    evidence: Literal["saved page", "same CMS", "recent scraper", "indirect", "user"]
    # Finds the paths of articles. A group named `id` is the outlet's own id. Without it, any link in a feed counts.
    article_path: re.Pattern[str] | None = None
    archive: Callable[[date], str] | None = None  # the path that lists one day's articles
    other_hosts: tuple[str, ...] = ()
    own_names: tuple[str, ...] = ()  # as its bylines and page titles spell it
    challenges: bool = False  # whether it answers plain clients with a JavaScript challenge
    ends_with_desk_code: bool = False  # a last line of digits alone

    @cached_property
    def hosts(self) -> frozenset[str]:
        listed = [route for route in self.routes if "://" in route]
        return frozenset(map(host_of, [self.home, *listed, *self.other_hosts]))

    @property
    def runs_by_default(self) -> bool:
        return self.evidence != "indirect" and not self.challenges
