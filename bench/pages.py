"""Times each page of a real `hewal serve` on a large synthetic store."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import quote
from urllib.request import urlopen

from .queries import archive

NAMES = ("Baghdad", "Iran", "Tehran")
MONTHS = [f"since=2025-{month}&until=2025-{month}" for month in ("09", "10", "11")]
# The server remembers its answers, so each page is timed on three views that it hasn't been asked for.
VIEWS = {
    "overview (one month)": [f"/?{month}" for month in MONTHS],
    "overview (one month, by language, stories)": [f"/?{month}&by=language&stories=1" for month in MONTHS],
    "entity (last 30 days)": [f"/entity?name={name}" for name in NAMES],
    "entity compared with two (one month)": [f"/entity?name=Erbil&compare=Iraq&compare=Iran&{m}" for m in MONTHS],
    "search": [f"/search?q={quote(words)}" for words in ("Erbil", "هەولیر", "بغدا")],
    "SQL (form)": ["/sql"],
    "SQL (a count by source)": [f"/sql?q={quote('SELECT source, count(*) FROM tagged_articles GROUP BY ALL')}"] * 3,
    "phrase (one month)": [f"/entity?text={quote('نفت خام')}&{month}" for month in MONTHS],
    "overview (three years)": ["/?last=all"],
    "entity (three years)": [f"/entity?name={name}&last=all" for name in NAMES],
}


def measure(data: Path, work: Path) -> list[tuple[str, str]]:
    """Until the last byte of the page, every panel included."""
    with _served(archive(work)) as (address, server):
        figures = [("first page after starting", f"{_visit(address + '/')[0]:.2f} s")]
        articles = re.findall(r'href="(/article/[^"?]+)', _visit(f"{address}/entity?name=Erbil")[1])
        for name, paths in ({"article": list(dict.fromkeys(articles))[:3]} | VIEWS).items():
            first, again = (median(_visit(address + path)[0] for path in paths) for _ in range(2))
            figures.append((f"page: {name}", f"{first:.2f} s, {again:.2f} s again"))
        if sys.platform == "linux":
            peak = Path(f"/proc/{server.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
            figures.append(("the server's peak memory", f"{int(peak) / 1024:,.0f} MB"))
    return figures


@contextmanager
def _served(store: Path) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    command = [sys.executable, "-m", "hewal.cli", "serve", "--store", str(store), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline()
            if not (address := re.search(r"(http://\S+)/$", said)):
                raise RuntimeError(f"hewal serve failed: {said}")
            yield address[1], server
        finally:
            server.terminate()


def _visit(url: str) -> tuple[float, str]:
    start = time.perf_counter()
    with urlopen(url) as response:
        page = response.read().decode()
    seconds = time.perf_counter() - start
    if "</html>" not in page or "note failed" in page:
        raise RuntimeError(f"{url} didn't give a whole page.")
    return seconds, page
