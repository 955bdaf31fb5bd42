"""Finds the body with Trafilatura, for outlets that have no selectors or whose markup has changed."""

import copy
import logging
import re
import warnings

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]
from lxml.html import HtmlElement

from ..failures import PageError
from .html import one_line, paragraphs, select, value_of

# Its time grows faster than the page, and it recurses.
MAX_ELEMENTS = 20_000
MAX_DEPTH = 200
_SHORTEST_STORY = 50  # characters; to reach this many, it pads a news flash with whatever else the page has
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # lxml reads these, but refuses to write them
_NEVER_THE_BODY = ("figure", "figcaption", "nav", "aside", "footer", "h1", "style", "svg", "select")
_LEAD_CLASS = re.compile(r"(?:^|[\s_-])(?:lead|summary|intro|introtext|standfirst|subtitle)(?:$|\s)", re.IGNORECASE)
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_DEPTH + 1)})")


def find_body(root: HtmlElement, title: str, description: str) -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # about SOCKS proxies, for downloads that it never makes here
        import trafilatura  # slow to import, and most runs never need it
        from trafilatura.settings import Extractor

    if root.xpath("count(//*)") > MAX_ELEMENTS or _TOO_DEEP(root):
        raise PageError("too_complex", f"it has over {MAX_ELEMENTS:,} elements, or over {MAX_DEPTH} levels of them")
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    marked, root = _marked_lead(root, title), copy.deepcopy(root)
    for streamed in select(root, 'div[hidden][id^="S:"]'):  # React shows these once its scripts have run
        del streamed.attrib["hidden"]
    etree.strip_elements(root, *_NEVER_THE_BODY, with_tail=False)
    if _NOT_XML.search(root.text_content()):
        for element in root.iter():
            element.text, element.tail = (text and _NOT_XML.sub(" ", text) for text in (element.text, element.tail))
    shown = paragraphs(root)
    links = {one_line(link.text_content()) for link in root.iter("a")} - set(shown)
    options = Extractor(comments=False, precision=True)
    options.min_extracted_size = _SHORTEST_STORY
    found = trafilatura.bare_extraction(root, options=options)
    lines = [] if found is None or isinstance(found, dict) else paragraphs(found.body)
    lines = [line for line in lines if line not in links]
    if not lines:
        return lines
    # A lead often stands outside the body. It is the page's description, if the page also shows that.
    above = shown[: shown.index(lines[0])] if lines[0] in shown else []
    lead = description if description in shown else marked if marked in above else None
    return [lead, *lines] if lead and lead not in lines else lines


def _marked_lead(root: HtmlElement, title: str) -> str:
    """The first element after the headline whose class calls it a lead. Below the body, it is another story's."""
    headline = next((each for each in select(root, "h1")[:20] if value_of(each) == title), None)
    following = [] if headline is None else headline.xpath("following::*[@class][position() <= 100]")
    return next((value_of(each) for each in following if _LEAD_CLASS.search(each.get("class"))), "")
