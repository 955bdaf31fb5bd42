"""A source's addresses: which are its own, and where they are fetched when a mirror stands in for it."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urljoin

from ..errors import HewalError
from .addresses import canonical, host_of, split
from .source import Source

_LONGEST_URL = 4000


@dataclass(frozen=True)
class Site:
    """Everything but the request itself uses the public address, so a mirror gives the same ids and URLs."""

    source: Source
    mirror: str | None = None

    def __post_init__(self) -> None:
        if self.mirror and (not is_web_address(self.mirror) or split(self.mirror).path.strip("/")):
            raise HewalError(f"{self.mirror!r} is not a mirror's scheme and host, such as http://127.0.0.1:8000.")

    def resolve(self, reference: str, base: str | None = None) -> str | None:
        """The public address that a link stands for."""
        try:
            url = urljoin(base or self.source.home, reference.strip().encode(errors="replace").decode())
        except ValueError:
            return None
        if self.mirror and host_of(url) == host_of(self.mirror):
            url = _moved(url, self.source.home)
        return url if len(url) <= _LONGEST_URL else None

    def owns(self, url: str) -> bool:
        return is_web_address(url) and host_of(url) in self.source.hosts

    def fetched_from(self, url: str) -> str:
        return _moved(url, self.mirror) if self.mirror else url

    def is_listing(self, url: str) -> bool:
        parts = split(url)
        return not (parts.path.strip("/") or parts.query) or canonical(parts) in self._routes

    def article_url(self, url: str) -> str | None:
        """The URL in its tidiest spelling, if it has the shape of one of the source's articles."""
        parts, pattern = split(url), self.source.article_path
        if pattern is None:
            return None if self.is_listing(url) else url
        if not self.owns(url) or not pattern.search(f"{parts.path}?{parts.query}" if self._by_query else parts.path):
            return None
        if self.source.evidence == "user":
            return url
        return _moved(parts._replace(query="", fragment="").geturl(), self.source.home)

    @cached_property
    def _by_query(self) -> bool:
        return self.source.article_path is not None and r"\?" in self.source.article_path.pattern

    @cached_property
    def _routes(self) -> set[str]:
        return {canonical(split(urljoin(self.source.home, route))) for route in self.source.routes}


def is_web_address(url: str) -> bool:
    parts = split(url)
    try:
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _moved(url: str, home: str) -> str:
    to = split(home)
    return split(url)._replace(scheme=to.scheme, netloc=to.netloc).geturl()
