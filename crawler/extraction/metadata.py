"""What a page says about itself in `meta` elements and JSON-LD, which outlive most redesigns."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from typing import Any

from lxml.html import HtmlElement

from .html import one_line

_DATES = ("article:published_time", "og:article:published_time", "og:published_time")
_LESSER_DATES = ("datepublished", "dc.date.issued", "dc.date", "pubdate", "publish_date", "publishdate")
_SEPARATOR = re.compile(r"( [|\-–—:»]{1,2} )")


class Metadata:
    def __init__(self, root: HtmlElement) -> None:
        self.meta: dict[str, str] = {}
        for element in root.iter("meta"):
            name = element.get("property") or element.get("name") or element.get("itemprop")
            if name and (content := element.get("content")):
                self.meta.setdefault(name.lower(), content)
        things = [thing for script in root.iter("script") for thing in _things(script)]
        self.story = next((each for each in things if re.search("Article|Posting", str(each.get("@type")))), {})
        self.is_media = not self.story and any(each.get("@type") in ("VideoObject", "AudioObject") for each in things)
        self.canonical = next((link.get("href") for link in root.iter("link") if link.get("rel") == "canonical"), None)

    def get(self, name: str) -> str:
        return one_line(self.meta.get(name, ""))

    def of_story(self, key: str) -> str:
        value = self.story.get(key)
        value = value[0] if isinstance(value, list) and value else value
        # JSON can spell a lone surrogate, which no store can hold.
        return one_line(unescape(value).encode(errors="replace").decode()) if isinstance(value, str) else ""

    def dates(self) -> list[str]:
        return [*filter(None, [*map(self.get, _DATES), self.of_story("datePublished"), *map(self.get, _LESSER_DATES)])]

    def section(self) -> str:
        return self.get("article:section") or self.of_story("articleSection")

    def calls_itself_an_article(self) -> bool:
        return bool(self.story or self.get("og:type") == "article" or self.dates())


def without_names(title: str, names: set[str]) -> str:
    """`Headline | Section | Site` without the names at its ends. Empty if it is nothing but names."""
    parts = _SEPARATOR.split(title[:1000])
    while parts and parts[-1].casefold() in names:
        del parts[-2:]
    while parts and parts[0].casefold() in names:
        del parts[:2]
    return "".join(parts)


def names_in(*titles: str) -> set[str]:
    """A site often calls itself by several names in a row."""
    return {part.casefold() for title in titles for part in (title, *_SEPARATOR.split(title)[::2]) if part}


def _things(script: HtmlElement) -> Iterator[dict[str, Any]]:
    if script.get("type") == "application/ld+json":
        with suppress(ValueError, RecursionError):
            data = json.loads(script.text or "", strict=False)
            data = data.get("@graph", data) if isinstance(data, dict) else data
            yield from (thing for thing in (data if isinstance(data, list) else [data]) if isinstance(thing, dict))
