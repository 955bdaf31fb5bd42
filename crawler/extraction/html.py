"""Parses a page, finds elements in it, and reads them as paragraphs."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from cssselect import HTMLTranslator
from lxml import etree, html  # pyright: ignore[reportAttributeAccessIssue]
from lxml.html import HtmlElement

from ...text.spelling import INVISIBLE, ZWNJ
from ..failures import PageError

# Trafilatura's own names for blocks follow HTML's.
_BLOCKS = frozenset(
    "p div br li ul ol dl dt dd h2 h3 h4 h5 h6 blockquote pre tr table section article header hr center "  # noqa: SIM905
    "head item list quote lb row".split()
)
_CELLS = frozenset(["td", "th", "cell"])
_NOT_TEXT = frozenset(
    "script style noscript template svg iframe video audio object figure figcaption caption "  # noqa: SIM905
    "nav aside footer form button select h1".split()
)
_ASIDE_CLASS = re.compile(r"(?:^|[\s_-])(?:caption|related|share|sr-only|advert|advertisement|ads)(?:$|[\s_-])", re.I)
_UNSEEN_STYLE = re.compile(r"display:\s*none")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_BLANK = f" \N{ZERO WIDTH SPACE}{ZWNJ}{INVISIBLE}"

# By default, lxml calls Python to choose a class for every element that it hands out.
_ONE_CLASS = etree.ElementDefaultClassLookup(HtmlElement, html.HtmlComment, html.HtmlProcessingInstruction)


def parse(page: str) -> HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, collect_ids=False)
    parser.set_element_class_lookup(_ONE_CLASS)
    root = etree.fromstring(page.encode(errors="replace").replace(b"\0", b""), parser)
    # Past its limit, the parser drops the rest of the page without raising.
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log.filter_from_fatals()):
        raise PageError("too_complex", "its elements are nested more than 2,048 deep")
    if root is None:
        raise PageError("no_text", "the page is empty")
    return root


@cache
def compiled(selector: str) -> etree.XPath:
    return etree.XPath(HTMLTranslator().css_to_xpath(selector))


def select(root: HtmlElement, selector: str) -> list[HtmlElement]:
    return compiled(selector)(root)


def select_each(root: HtmlElement, selectors: Iterable[str]) -> Iterator[HtmlElement]:
    for selector in selectors:
        yield from select(root, selector)


def empty(root: HtmlElement, selectors: Iterable[str]) -> None:
    """Empties what the selectors find below `root`. lxml's `drop_tree` fails beside a control character."""
    for element in select_each(root, selectors):
        if element is not root:
            element.clear(keep_tail=True)


def position(element: HtmlElement) -> list[int]:
    """Sorts elements in the order of the page."""
    return [parent.index(child) for child in (element, *element.iterancestors())
            if (parent := child.getparent()) is not None][::-1]  # fmt: skip


def one_line(text: str) -> str:
    line = _CONTROL.sub("", " ".join(text.split()))
    return line if line.strip(_BLANK) else ""


def value_of(element: HtmlElement) -> str:
    """What a `meta` or a `time` says, or what any other element shows."""
    return one_line(element.get("content") or element.get("datetime") or " ".join(_lines(element, skip=False)))


def paragraphs(container: HtmlElement) -> list[str]:
    """Without captions and the like, and without lines that are only a link: those point to other stories."""
    return list(_lines(container, skip=True))


def _lines(container: HtmlElement, *, skip: bool) -> Iterator[str]:
    pieces: list[str] = []
    links, has_link, has_words = 0, False, False
    walk = etree.iterwalk(container, events=("start", "end"))
    for event, element in walk:
        tag, starts = element.tag, event == "start"
        if pieces and (tag in _BLOCKS or (element is container and not starts)):
            if (has_words or not has_link or not skip) and (line := one_line("".join(pieces))):
                yield line
            pieces, has_link, has_words = [], False, False
        elif tag in _CELLS:
            pieces.append(" ")
        elif tag == "a" and "href" in element.attrib:
            links += 1 if starts else -1
        if starts and element is not container and (tag in _NOT_TEXT or (skip and _is_aside(element))):
            walk.skip_subtree()
        elif text := element.text if starts else element is not container and element.tail:
            pieces.append(text)
            has_link = has_link or links > 0
            has_words = has_words or (not links and any(map(str.isalnum, text)))


def _is_aside(element: HtmlElement) -> bool:
    attributes = element.attrib
    return bool(attributes) and bool(
        "hidden" in attributes
        or _ASIDE_CLASS.search(attributes.get("class", ""))
        or _UNSEEN_STYLE.search(attributes.get("style", ""))
    )
