"""Finds the body with Trafilatura, for outlets that have no selectors or whose markup has changed."""

import copy
import logging

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]
from lxml.html import HtmlElement

from ..failures import PageError
from .html import one_line, paragraphs, select

# Its time grows faster than the page, and it recurses.
MAX_ELEMENTS = 20_000
MAX_DEPTH = 200
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_DEPTH + 1)})")


def find_body(root: HtmlElement, description: str) -> list[str]:
    import trafilatura  # slow to import, and most runs never need it

    if root.xpath("count(//*)") > MAX_ELEMENTS or _TOO_DEEP(root):
        raise PageError("too_complex", f"it has over {MAX_ELEMENTS:,} elements, or over {MAX_DEPTH} levels of them")
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    root = copy.deepcopy(root)
    for streamed in select(root, 'div[hidden][id^="S:"]'):  # React shows these once its scripts have run
        del streamed.attrib["hidden"]
    for element in select(root, "figure, figcaption, nav, aside, footer, h1"):
        element.drop_tree()
    shown = set(paragraphs(root))
    links = {one_line(link.text_content()) for link in root.iter("a")} - shown
    found = trafilatura.bare_extraction(root, include_comments=False, favor_precision=True)
    lines = [] if found is None or isinstance(found, dict) else paragraphs(found.body)
    lines = [line for line in lines if line not in links]
    # A lead often stands outside the body. The page's description is the lead if the page also shows it.
    return [description, *lines] if lines and description in shown and description not in lines else lines
