"""The whole job on invented stories: a loopback site, the real spiders and the shipped models."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from ...crawler.choosing import set_paused
from ...crawler.crawl import crawl
from ...crawler.plan import Options
from ...crawler.site import Site
from ...crawler.sources import BUILT_IN
from ...errors import HewalError
from ...pipeline.run import tag
from ...warehouse.store import Store
from .site import DAYS, build_pages, serving

_MARKER = "demo.txt"
QUESTIONS = [
    ("The most mentioned names", ["top", "--limit", "10"]),
    ("Erbil, week by week", ["trend", "هەولێر", "--per", "week"]),
    ("Candidates for the gazetteer", ["candidates", "--limit", "8", "--examples", "0"]),
]
NEXT_STEPS = [["rising"], ["related", "هەڵەبجە"], ["context", "شیراز"], ["serve"]]  # Halabja, Shiraz


def collect(folder: Path, say: Callable[[str], None]) -> Store:
    store = _own_store(folder)
    # The stories are dated from the first run, so that a later one finds the same site.
    today = date.fromisoformat((store.root / _MARKER).read_text().split()[-1])
    # No invented story may have an outlet's real address, or the id of one of its articles.
    sources = [replace(BUILT_IN[name], home=f"https://{name}.example") for name in ("rudaw", "mehr")]
    names = [source.name for source in sources]
    set_paused(store, names, False)
    with serving(build_pages(today)) as url:
        say(f"Serving the stories at {url}, in Rudaw's and Mehr's markup.")
        options = Options(since=today - timedelta(DAYS), delay=0)
        outcomes = crawl(store, [Site(source, url) for source in sources], options)
    set_paused(store, list(BUILT_IN), True)  # so that `hewal run` adds no real news here
    for outcome in outcomes:
        if outcome.failure:
            raise HewalError(f"The demo's crawl failed: {outcome.failure}.")
        say(str(outcome))
    say(str(tag(store, progress=True)))
    return store


def _own_store(folder: Path) -> Store:
    marker = folder.expanduser() / _MARKER
    if not marker.exists() or not marker.stat().st_size:
        marker.parent.mkdir(parents=True, exist_ok=True)
        if any(path != marker for path in marker.parent.iterdir()):
            raise HewalError(f"{folder} holds other files, and the demo's stories are invented: name a new folder.")
        marker.write_text(f"Hewal's demo made this store. Its stories are invented, and lead up to {date.today()}\n")
    return Store.open(marker.parent, create=True)
