"""Reads the links in a feed, a sitemap or a front page, whichever a route turns out to be."""

import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import NamedTuple

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from .extraction.html import one_line, parse
from .failures import PageError

MAX_LISTING_BYTES = 50 << 20  # the sitemap protocol's own limit
MAX_PAGE_BYTES = 8 << 20
_ROOT = re.compile(rb"<(?:\w+:)?(rss|feed|RDF|urlset|sitemapindex|html)[\s>]")


class Link(NamedTuple):
    url: str
    title: str | None = None
    published: str | None = None  # as written
    modified: str | None = None


@dataclass(frozen=True)
class Listing:
    kind: str  # feed, sitemap or page
    links: list[Link]
    sitemaps: list[Link] = field(default_factory=list)


def read_listing(body: bytes) -> Listing:
    if body.startswith(b"\x1f\x8b"):
        body = _gunzip(body)
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    root = found[1] if (found := _ROOT.search(body, 0, 4096)) else b"html"
    if root not in (b"urlset", b"sitemapindex") and len(body) > MAX_PAGE_BYTES:
        raise PageError("too_large", f"it is over {MAX_PAGE_BYTES >> 20} MB")
    if root == b"html":
        return Listing("page", [Link(each.get("href", "")) for each in parse(body.decode(errors="replace")).iter("a")])
    if b"<!ENTITY" in body:
        raise PageError("unreadable", "it declares XML entities")
    if root == b"sitemapindex":
        return Listing("sitemap", [], list(_sitemap(body)))
    return Listing("sitemap", list(_sitemap(body))) if root == b"urlset" else Listing("feed", list(_feed(body)))


def _gunzip(body: bytes) -> bytes:
    try:
        body = zlib.decompressobj(31).decompress(body, MAX_LISTING_BYTES + 1)
    except zlib.error as error:
        raise PageError("unreadable", "its gzip data is damaged") from error
    if len(body) > MAX_LISTING_BYTES:
        raise PageError("too_large", f"it unpacks to over {MAX_LISTING_BYTES >> 20} MB")
    return body


def _feed(body: bytes) -> Iterator[Link]:
    import feedparser

    entries: list[dict[str, str]] = feedparser.parse(io.BytesIO(body), sanitize_html=False)["entries"]  # pyright: ignore
    for entry in map(dict, entries):
        if url := entry.get("link"):
            title = one_line(unescape(entry.get("title", "")))[:1000].encode(errors="replace").decode()
            yield Link(url, title or None, entry.get("published") or entry.get("updated"), entry.get("updated"))


def _sitemap(body: bytes) -> Iterator[Link]:
    entries = etree.iterparse(io.BytesIO(body), tag=("{*}url", "{*}sitemap"), recover=True, resolve_entities=False)
    try:
        for _, entry in entries:
            if url := entry.findtext("{*}loc"):
                # `lastmod` says when a page last changed, not when it was published.
                yield Link(url, entry.findtext("{*}news/{*}title"), entry.findtext("{*}news/{*}publication_date"),
                           entry.findtext("{*}lastmod"))  # fmt: skip
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise PageError("unreadable", "its XML is damaged") from error
