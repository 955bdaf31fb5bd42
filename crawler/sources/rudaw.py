"""Rudaw's Sorani edition, on the Next.js site that it has had since May 2026."""

import json
import re

from ..source import Markup, Source

_SECTIONS = ("kurdistan", "iraq", "middleeast", "world", "localnews", "economic", "sport", "health")
_CHUNK = re.compile(r'self\.__next_f\.push\(\[1,(?=")')


def body_in_payload(page: str) -> str | None:
    """The story's HTML in the data that the page's scripts carry."""
    decode = json.JSONDecoder().raw_decode
    try:
        payload = "".join(decode(page, chunk.end())[0] for chunk in _CHUNK.finditer(page))
        story = decode(payload, payload.index('"article":{"id"') + len('"article":'))[0]
        content = story["content"] or ""
        if not re.fullmatch(r"\$[0-9a-f]+", content):
            return content
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    # A long body is a row of its own. Its length counts UTF-8 bytes, and no newline ends it.
    row = re.search(rf"(?<![0-9a-f]){content[1:]}:T([0-9a-f]+),", payload)
    return row and payload[row.end() :].encode(errors="replace")[: int(row[1], 16)].decode(errors="replace")


RUDAW = Source(
    name="rudaw",
    language="ckb",
    time_zone="Asia/Baghdad",
    home="https://www.rudaw.net",
    routes=("/sitemap.xml", "/sorani", *(f"/sorani/categories/{section}" for section in _SECTIONS)),
    # One id appears under several slugs, and the sitemap lists the other editions too.
    article_path=re.compile(r"^/sorani/categories/[^/]+/(?P<id>\d+)/?$"),
    markup=Markup(
        # The story comes in a hidden element after the footer. Related stories are `article` too, and come first.
        body=("article.max-w-none", "article:has(span.tts-word)"),
        title=('meta[property="og:title"]', "h1"),
        embedded_body=body_in_payload,
    ),
    evidence="saved page",
    own_names=("رووداو", "ڕووداو", "Rudaw"),
)
