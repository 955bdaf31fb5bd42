"""The sources that a store can crawl: the built-in ones, and those in its sources.toml."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..errors import HewalError
from ..text.dates import find_zone
from ..text.languages import find_language
from ..warehouse.store import Store
from .addresses import split
from .site import is_web_address
from .source import Markup, Source
from .sources import BUILT_IN

_ROUTES = ("feed", "sitemap", "front_page")
_SELECTORS = ("body", "title", "lead", "date", "section", "drop")
_KEYS = ("name", "language", "time_zone", *_ROUTES, "hosts", "article_path", "own_names", *_SELECTORS)


def sources_file(store: Store) -> Path:
    return store.root / "sources.toml"


def all_sources(store: Store) -> dict[str, Source]:
    path = sources_file(store)
    return BUILT_IN | (read_sources(path) if path.exists() else {})


def named(sources: dict[str, Source], names: Sequence[str]) -> list[Source]:
    for name in names:
        if name.lower() not in sources:
            close = get_close_matches(name.lower(), sources, 1)
            hint = f"did you mean {close[0]}?" if close else "`hewal sources` lists them."
            raise HewalError(f"There is no source called {name!r}: {hint}")
    return [sources[name] for name in dict.fromkeys(name.lower() for name in names)]


def add_sources(store: Store, path: Path) -> list[str]:
    """Appends a file's outlets to the store's own, if all of them are sound and new."""
    added, target = read_sources(path), sources_file(store)
    if not added:
        raise HewalError(f"{path} has no [[source]] table.")
    with store.lock("sources"):
        if target.exists() and (repeated := added.keys() & read_sources(target)):
            raise HewalError(f"{target} already has {min(repeated)}: edit it there.")
        texts = [each.read_text("utf-8-sig").strip() for each in (target, path) if each.exists()]
        store.write_bytes(target, ("\n\n".join(texts) + "\n").encode())
    return list(added)


def read_sources(path: Path) -> dict[str, Source]:
    """Each outlet is a `[[source]]` table. One named as a built-in source changes only what it gives."""
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise HewalError(f"{path} is not UTF-8 text: save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise HewalError(f"{path} is not valid TOML: {error}.") from error
    tables = document.pop("source", [])
    if document or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise HewalError(f"In {path}, each outlet must start with a line [[source]].")
    sources: dict[str, Source] = {}
    for number, table in enumerate(tables, 1):
        try:
            source = _source({key.lower().replace("-", "_"): value for key, value in table.items()})
            if sources.setdefault(source.name, source) is not source:
                raise HewalError("It is there twice.")
        except HewalError as error:
            raise HewalError(f"In {path}, source {table.get('name', number)}: {error}") from error
    return sources


def _source(table: dict[str, Any]) -> Source:
    for key in table:
        if key not in _KEYS:
            close = get_close_matches(key, _KEYS, 1)
            raise HewalError(f"{key!r} is no setting; use {close[0] if close else ', '.join(_KEYS)}.")
    name = _one(table, "name").lower()
    if not re.fullmatch(r"\w[\w.-]{0,39}", name):
        raise HewalError("A name has up to 40 letters, digits, dots and hyphens.")
    routes = tuple(url for key in _ROUTES for url in _several(table, key))
    if wrong := [url for url in routes if not is_web_address(url)]:
        raise HewalError(f"{wrong[0]!r} is not an address that starts with https:// or http://.")
    source = BUILT_IN.get(name)
    if source is None:
        if not routes:
            raise HewalError("It needs a feed or a sitemap.")
        if "front_page" in table and "article_path" not in table:
            raise HewalError("A front_page needs an article_path, to tell articles from other links.")
        home = "{}://{}".format(*split(routes[0]))
        source = Source(name, _one(table, "language"), _one(table, "time_zone"), home, routes, Markup(), "user")
    time_zone = _one(table, "time_zone", source.time_zone)
    find_zone(time_zone)
    return replace(
        source,
        language=find_language(_one(table, "language", source.language)).code,
        time_zone=time_zone,
        routes=routes or source.routes,
        markup=replace(source.markup, **{key: _selectors(table, key) for key in _SELECTORS if key in table}),
        article_path=_pattern(_one(table, "article_path")) if "article_path" in table else source.article_path,
        other_hosts=source.other_hosts + _several(table, "hosts"),
        own_names=source.own_names + _several(table, "own_names"),
    )


def _one(table: dict[str, Any], key: str, default: str | None = None) -> str:
    value = table.get(key, default)
    if not isinstance(value, str) or not value.strip():
        raise HewalError(f"It needs {key}, as text in quotes.")
    return value.strip()


def _several(table: dict[str, Any], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    return tuple(_one({key: each}, key) for each in (value if isinstance(value, list) else [value]))


def _selectors(table: dict[str, Any], key: str) -> tuple[str, ...]:
    from cssselect import SelectorError

    from .extraction.html import parse, select

    for selector in _several(table, key):
        try:
            select(parse("<p>"), selector)
        except (SelectorError, SyntaxError, RecursionError) as error:
            raise HewalError(f"{selector!r} is not a CSS selector of elements: {error}.") from error
    return _several(table, key)


def _pattern(written: str) -> re.Pattern[str]:
    try:
        return re.compile(written)
    except re.error as error:
        raise HewalError(f"article_path is not a regular expression: {error}.") from error
