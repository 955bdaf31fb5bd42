"""Which article, and whose, a URL or a record is. Crawl and import both ask here, so they agree in every store."""

import hashlib
import unicodedata
from functools import lru_cache
from urllib.parse import SplitResult

from ..text.farsi import normalise
from ..text.spelling import latin_digits
from .addresses import canonical, host_of, split
from .sources import BUILT_IN

_BY_HOST = {host: source for source in BUILT_IN.values() for host in source.hosts}
_BY_NAME = {normalise(name.casefold()): each for each in BUILT_IN.values() for name in (each.name, *each.own_names)}


def article_id(
    source: str | None, *, url: str | None = None, outlet_id: str | None = None, text: str | None = None
) -> str:
    """By the outlet's own id in the URL, else the canonical URL, else the source and `outlet_id`, else the text."""
    if url and (parts := split(url)) and _names_a_page(parts):
        key = _outlet_key(parts) or f"url\n{canonical(parts)}"
    elif outlet_id and outlet_id.strip():
        key = f"id\n{source_name(source or '')}\n{latin_digits(outlet_id.strip())}"
    elif text:
        key = f"text\n{' '.join(unicodedata.normalize('NFC', text).split())}"
    else:
        raise ValueError("An article needs a URL, an id or a text.")
    return hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=10).hexdigest()


@lru_cache(maxsize=256)
def source_name(name: str) -> str:
    """One spelling for a source: `ISNA` and `ایسنا`, on any keyboard, are `isna`."""
    folded = unicodedata.normalize("NFKC", name).strip().casefold()
    built_in = _BY_NAME.get(normalise(folded))
    return built_in.name if built_in else folded


def _names_a_page(url: SplitResult) -> bool:
    """A cell such as `N/A`, `-` or a site's bare address would make one article of many."""
    has_host = "." in url.netloc or (url.scheme in ("http", "https") and bool(url.netloc))
    return has_host and bool(url.path.strip("/") or url.query or url.fragment)


def _outlet_key(url: SplitResult) -> str | None:
    source = _BY_HOST.get(host_of(url))
    found = source and source.article_path and source.article_path.search(url.path)
    return f"id\n{source.name}\n{found['id']}" if source and found and found["id"] else None
