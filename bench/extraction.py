"""Reading an article from its page, beside Trafilatura, on the saved pages that lie next to the data."""

import gzip
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import trafilatura

from hewal.crawler.extraction.story import extract
from hewal.crawler.listings import Link
from hewal.crawler.source import Markup
from hewal.crawler.sources import BUILT_IN

PAGES = [
    ("isna", "isna/article*2025*"),
    ("isna", "isna/article*wayback*"),
    ("asriran", "same-cms/*499654*"),
    ("voa", "same-cms/voa-english*"),
    ("rudaw", "rudaw"),
]
_ROUNDS = 15


def saved_page(folder: Path, pattern: str) -> str:
    if pattern == "rudaw":  # saved in fragments
        head, body, tail = (saved_page(folder, f"rudaw/*.{part}.*") for part in ("head", "article", "tail"))
        return f'<html><head>{head}</head><body><main></main><div hidden id="S:1">{body}</div>{tail}'
    (path,) = folder.glob(pattern)
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def measure(data: Path, work: Path) -> list[tuple[str, str]]:
    """Both sides start from the page's text, and find its title, date and body."""
    now, ours, generic, theirs = datetime.now(UTC), [], [], []
    for name, pattern in PAGES:
        source, page = BUILT_IN[name], saved_page(data.parent / "pages", pattern)
        ours.append(_best(partial(extract, source, page, Link(""), now)))
        generic.append(_best(partial(extract, replace(source, markup=Markup()), page, Link(""), now)))
        theirs.append(_best(partial(trafilatura.extract, page, with_metadata=True, include_comments=False)))

    def figure(times: list[float]) -> str:
        least = min(rival / own for rival, own in zip(theirs, times, strict=True))
        return (
            f"{1000 * sum(times) / len(times):.1f} ms a page, {sum(theirs) / sum(times):.1f} times as fast as "
            f"Trafilatura ({least:.1f} on the worst page)"
        )

    return [("Extracting an article", figure(ours)), ("Extracting an article with no selectors", figure(generic))]


def _best(work: Callable[[], object]) -> float:
    times = []
    for _ in range(_ROUNDS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)
