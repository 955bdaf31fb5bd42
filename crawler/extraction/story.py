"""Reads a story from its page: by the source's selectors, else by the extraction library."""

import re
from dataclasses import dataclass
from datetime import datetime

from lxml.html import HtmlElement

from ...text.dates import Published
from ...text.detect import detect_language
from ...warehouse.articles import MAX_ARTICLE_BYTES
from ...warehouse.schema import Article
from ..failures import PageError
from ..listings import Link
from ..source import Markup, Source
from . import library
from .boilerplate import strip_boilerplate
from .html import empty, paragraphs, parse, position, select, select_each, value_of
from .metadata import Metadata, names_in, without_names
from .published import find_published

# "Read more" and "related news", in Farsi and in Sorani
_POINTER = re.compile(
    r"\W{0,4}(?:(?:ب[یي]شتر|همچن[یي]ن|ا[یي]ن را هم) بخوان[یي]د|(?:اخبار|خبر|خبرهای|مطالب) مرتبط"
    r"|(?:زیاتر|ئەمەش) بخوێنەوە|هەواڵی پەیوەندیدار)\s*(?:[:»]|\W*$)"
)
_LEAST_UNMARKED_TEXT = 300  # characters; less, on a page that claims no article, is an error or a notice
_MOST_CANDIDATES = 20


@dataclass(frozen=True)
class Story:
    title: str | None
    text: str
    section: str | None
    published: Published | None
    extraction: str
    canonical: str | None

    def article(self, article_id: str, source: Source, url: str, fetched_at: datetime) -> Article:
        at, on = self.published or (None, None)
        return Article(article_id, source.name, source.language, url, self.section, at, on, fetched_at,
                       self.title, self.text, self.extraction)  # fmt: skip


def extract(source: Source, page: str, link: Link, fetched_at: datetime) -> Story:
    """`link` has the feed's title and date, which stand in where the page has none. Raises PageError."""
    root, markup = parse(page), source.markup
    metadata = Metadata(root)
    body = _body(root, markup)
    if metadata.is_media and (markup.skips_media or not body):
        raise PageError("not_an_article", "it is a video or a recording")
    section = next(filter(None, map(value_of, select_each(root, markup.section))), "") or metadata.section()
    names = names_in(source.name, *source.own_names, *source.hosts, metadata.get("og:site_name"), section)
    title, headline = _title(root, markup, metadata, body, link, names)

    def in_header(element: HtmlElement) -> bool:
        return headline is not None and bool(body) and _stands_between(element, headline, body)

    published = find_published(root, source, metadata, link, fetched_at, in_header)
    lead = _lead(root, markup, headline, body)

    lines, extraction = _by_selectors(page, markup, body), "selectors"
    if lines is None:
        empty(root, markup.drop)
        lines, extraction = library.find_body(root, title, metadata.get("og:description")), "library"
        if body and sum(len(line) for line in lines if line != lead) < _LEAST_UNMARKED_TEXT:
            lines, extraction = [], "selectors"  # the body is rightly empty: a news flash has only a lead
        elif not _looks_like_a_story(root, metadata, link, "\n".join(lines)):
            lines, lead = [], ""
    text = _text(source, title, lead, lines)
    if not text:
        raise PageError("no_text", "no text was found on the page")
    if len(text.encode()) + len(title.encode()) > MAX_ARTICLE_BYTES:
        raise PageError("too_large", f"its text is over {MAX_ARTICLE_BYTES >> 20} MB")
    return Story(title or None, text, section[:200] or None, published, extraction, metadata.canonical)


def _body(root: HtmlElement, markup: Markup) -> list[HtmlElement]:
    """One container, with any more of its kind beside it; or paragraphs."""
    for selector in markup.body:
        if found := select(root, selector):
            first = next((each for each in found[:_MOST_CANDIDATES] if each.text_content().strip()), found[0])
            return [each for each in found if each.tag == "p" or each.getparent() is first.getparent()]
    return []


def _by_selectors(page: str, markup: Markup, body: list[HtmlElement]) -> list[str] | None:
    """None when the markup is not the one expected. A photo or a video story has no lines."""
    shows_media = any(each.xpath("boolean(.//img | .//iframe | //video | //audio)") for each in body[:1])
    for container in body:
        empty(container, markup.drop)
    lines = [line for container in body for line in paragraphs(container)]
    if not lines and markup.embedded_body and (embedded := markup.embedded_body(page)) is not None:
        return paragraphs(parse(f"<div>{embedded}</div>"))
    return lines if lines or shows_media else None


def _looks_like_a_story(root: HtmlElement, metadata: Metadata, link: Link, text: str) -> bool:
    """Sites serve errors and notices with status 200. Stored, one would stand in its article's place for good."""
    if metadata.calls_itself_an_article() or select(root, "article h1"):
        return True
    if link.title and any(link.title in value_of(each) for each in select(root, "title, h1, h2")[:_MOST_CANDIDATES]):
        return True
    return len(text) >= _LEAST_UNMARKED_TEXT and detect_language(text) is not None


def _nearest_before(elements: list[HtmlElement], body: list[HtmlElement]) -> list[HtmlElement]:
    """Mastheads and teasers share the story's classes, but stand further from its body."""
    elements = elements[:_MOST_CANDIDATES]
    if not body or len(elements) < 2:
        return elements
    start = position(body[0])
    before = [element for element in elements if position(element) < start]
    return before[::-1] + elements[len(before) :]


def _title(
    root: HtmlElement, markup: Markup, metadata: Metadata, body: list[HtmlElement], link: Link, names: set[str]
) -> tuple[str, HtmlElement | None]:
    for selector in markup.title:
        for element in _nearest_before(select(root, selector), body):
            if title := without_names(value_of(element), names):
                return title, element
    stated = [metadata.get("og:title"), metadata.of_story("headline"), link.title or ""]
    in_tab = [value_of(element) for element in select(root, "head > title")]
    headings = [value_of(element) for element in _nearest_before(select(root, "h1"), body)]
    # A heading that opens a stated title is that title without whatever the site appends.
    confirmed = [each for each in headings if each and any(_opens(each, title) for title in stated + in_tab)]
    candidates = [*sorted(confirmed, key=len, reverse=True), *stated, *map(value_of, select(root, "article h1")[:1])]
    candidates += [*headings, *in_tab] if len(headings) == 1 else [*in_tab, *headings]
    return next(filter(None, (without_names(each, names) for each in candidates)), ""), None


def _opens(heading: str, title: str) -> bool:
    rest = title[len(heading) :]
    long_enough = len(heading) > len(rest) or (" " in heading and rest.startswith(" |"))  # more than a section's name
    return title.startswith(heading) and long_enough and rest[:2] in ("", " |", " -")


def _lead(root: HtmlElement, markup: Markup, headline: HtmlElement | None, body: list[HtmlElement]) -> str:
    """Only what stands between the headline and the body: teasers of other stories have the same classes."""
    for selector in markup.lead:
        for element in _nearest_before(select(root, selector), body):
            if _stands_between(element, headline, body) and (lead := value_of(element)):
                return lead
    return ""


def _stands_between(element: HtmlElement, headline: HtmlElement | None, body: list[HtmlElement]) -> bool:
    place = position(element)
    return (headline is None or place > position(headline)) and (not body or place < position(body[0]))


def _text(source: Source, title: str, lead: str, lines: list[str]) -> str:
    lines = [line for line in lines if not _POINTER.match(line)]
    body = strip_boilerplate("\n".join(lines[1:] if lines[:1] == [title] else lines), source)
    repeated = lead == title or lead in lines or lead.rstrip(".…") in body[: 2 * len(lead) + 200]
    return body if repeated else f"{lead}\n{body}".strip()
