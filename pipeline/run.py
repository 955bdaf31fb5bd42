"""Brings a store's mentions up to date."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from ..errors import HewalError
from ..warehouse.refresh import refresh
from ..warehouse.store import Store, StorePath
from . import receipts
from .plan import Plan, Task, plan

_ATTEMPTS = 3  # when other jobs keep changing a segment first, the next `tag` finishes it


@dataclass
class Summary:
    articles: int = 0
    mentions: int = 0
    retagged: int = 0
    searched: int = 0
    postponed: int = 0  # segments left for a later call by `catch_up`

    def __str__(self) -> str:
        def some(count: int, noun: str = "earlier article") -> str:
            return f"{count:,} {noun}{'s' * (count != 1)}"

        sentences = {
            f"Tagged {some(self.articles, 'article')}: {some(self.mentions, 'mention')}.": self.articles,
            f"The model has changed: brought {some(self.retagged)} up to date.": self.retagged,
            f"The gazetteer has changed: searched {some(self.searched)} for its names.": self.searched,
            f"Still to be brought up to date: {some(self.postponed, 'segment')} of earlier articles.": self.postponed,
        }
        return " ".join(sentence for sentence, count in sentences.items() if count) or "Nothing to tag."


def tag(
    store: StorePath = None,
    *,
    workers: int | None = None,
    beam_options: Sequence[str] = (),
    progress: bool = False,
    catch_up: int | None = None,
) -> Summary:
    """Tags new articles first, and then those that an earlier model or gazetteer saw.

    `catch_up` limits how many segments of the latter are done, for a loop that must get back to new articles.
    """
    store, summary, problems = Store.open(store), Summary(), set()
    for _ in range(_ATTEMPTS):
        work = plan(store)
        problems.update(work.problems)
        stale = work.stale[:catch_up]
        summary.postponed = len(work.stale) - len(stale)
        done = _run(store, work, work.new + stale, workers or _cores(), beam_options, progress)
        for receipt in done:
            summary.articles += receipt.articles
            summary.mentions += receipt.mentions
            summary.retagged += receipt.retagged
            summary.searched += receipt.searched
        problems.update(receipt.problem for receipt in done if receipt.problem)
        if not any(receipt.overtaken for receipt in done):
            break
    pa.default_memory_pool().release_unused()
    refresh(store)
    if problems:
        raise HewalError(f"{min(problems)} All other segments are up to date.")
    return summary


def _run(
    store: Store, work: Plan, segments: list[int], workers: int, beam_options: Sequence[str], progress: bool
) -> list[receipts.Receipt]:
    if not segments:
        return []
    # Beam and Numba take a second to import, which a run with nothing to do never pays.
    from . import loaded
    from .graph import is_local, run_pipeline

    tools = dict(work.tools)
    for language in work.languages:
        loaded.tagger(language, tools[language])  # a damaged model stops the job here, before Beam starts
    if not is_local(beam_options):
        tools = {language: loaded.shared(store, language, each) for language, each in tools.items()}
    store.sweep()
    with tempfile.TemporaryDirectory(".tmp", dir=store.staging()) as name:
        folder = Path(name)
        folder.chmod(store.root.stat().st_mode)  # workers may run under another account
        with receipts.showing_progress(folder, len(segments), progress):
            run_pipeline([Task(store, segment, tools, folder) for segment in segments], workers, beam_options)
        done = receipts.collect(folder)
    if missing := set(segments) - set(done):
        raise HewalError(f"The runner ended with {len(missing)} of {len(segments)} segments undone: run it again.")
    return list(done.values())


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
