"""How workers tell the driver what they did. Files work on every runner; Beam's metrics don't."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from .plan import Task


class Receipt(NamedTuple):
    articles: int = 0  # tagged for the first time
    mentions: int = 0  # found in those
    retagged: int = 0  # articles that an earlier model had tagged
    searched: int = 0  # articles that were only searched again for the gazetteer's names
    overtaken: bool = False  # another job changed the segment first, so nothing was written
    problem: str = ""


def leave(task: Task, receipt: Receipt) -> None:
    target = task.receipts / f"{task.segment}.json"
    # A task that a runner repeats finds nothing left to do, and must not erase the record of its first run.
    if not target.exists():
        with task.store.staged() as staged:
            staged.write_text(json.dumps(receipt))
            staged.replace(target)


def collect(folder: Path) -> dict[int, Receipt]:
    return {int(path.stem): Receipt(*json.loads(path.read_text())) for path in folder.iterdir()}


@contextmanager
def showing_progress(folder: Path, total: int, shown: bool) -> Iterator[None]:
    if not shown:
        yield
        return
    finished = threading.Event()

    def watch() -> None:
        # A log file gets a line a minute; a quick run leaves none.
        quick = bar.fp.isatty()
        while not finished.wait(0.25 if quick else 60):
            bar.update(sum(1 for _ in folder.iterdir()) - bar.n)

    with tqdm(total=total, desc="Tagging", unit="segment", leave=False, delay=0.2) as bar:
        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()
