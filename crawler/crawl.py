"""Crawls sources, each under its own lock, and records how they fared."""

import fcntl
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from subprocess import PIPE
from typing import BinaryIO

from ..warehouse.store import Store
from . import history
from .ledger import Ledger, Record
from .plan import Options, Outcome, Plan
from .site import Site

_HEARTBEAT = 30  # seconds
_LONGEST_SILENCE = 600  # a crawler reports every few seconds; one that hangs would hold its sources for ever


def crawl(
    store: Store,
    sites: Sequence[Site],
    options: Options,
    *,
    on_progress: Callable[[Outcome], None] = lambda _: None,
    stop: threading.Event | None = None,
) -> list[Outcome]:
    """`on_progress` gets a source's outcome every few seconds, and once more when it is finished."""
    stop, ledger = stop or threading.Event(), Ledger(store)
    records = ledger.records()
    outcomes = {site.source.name: Outcome(site.source.name) for site in sites}
    plans: dict[str, Plan] = {}
    locks: dict[str, BinaryIO] = {}

    def end(outcome: Outcome) -> None:
        history.end(plans.pop(outcome.source), outcome, time.time())
        locks[outcome.source].close()  # the next run may start on this source while others go on

    with ExitStack() as stack:
        for site in sorted(sites, key=lambda site: site.source.name):  # one order, since some runs wait
            name = site.source.name
            ledger.path.parent.mkdir(exist_ok=True)
            locks[name] = stack.enter_context(ledger.path.with_name(f"{name}.lock").open("ab"))
            if records.get(name, Record()).paused:
                outcomes[name].skipped = f"it is paused (`hewal sources resume {name}`)"
            # A routine run can leave the work to the one that holds the lock. A backfill can't.
            elif not _lock(locks[name], stop, wait=bool(options.since or options.retry)):
                outcomes[name].skipped = "another run is crawling it"
            else:
                plans[name] = history.begin(store, site, options, time.time())
                if options.retry:
                    ledger.try_again(name)
        beaten = dict.fromkeys(plans, time.monotonic())
        for outcome in stack.enter_context(closing(_in_a_process(list(plans.values()), stop))):
            outcomes[outcome.source] = outcome
            if outcome.finished:
                end(outcome)
            elif time.monotonic() - beaten[outcome.source] > _HEARTBEAT:
                beaten[outcome.source] = time.monotonic()
                with ledger.changing(outcome.source) as record:
                    record.seen_at = time.time()
            on_progress(outcome)
        for name in list(plans):
            end(outcomes[name])
    return list(outcomes.values())


def _lock(file: BinaryIO, stop: threading.Event, *, wait: bool) -> bool:
    while True:
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        if not wait or stop.wait(0.2):
            return False


def _in_a_process(plans: list[Plan], stop: threading.Event) -> Generator[Outcome, None, None]:
    if not plans:
        return
    latest = {plan.site.source.name: Outcome(plan.site.source.name) for plan in plans}
    # -P keeps the working folder off the import path. In its own session, it hears of Ctrl-C only from us.
    command = [sys.executable, "-P", "-m", f"{__package__}.process"]
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors, start_new_session=True) as child,
    ):
        assert child.stdin and child.stdout
        watch = _Watch(child, stop)
        watch.start()
        with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):
            child.stdin.write(pickle.dumps(plans))
            child.stdin.flush()
            while not all(outcome.finished for outcome in latest.values()):
                outcome = pickle.load(child.stdout)
                latest[outcome.source], watch.heard_at = outcome, time.monotonic()
                yield outcome
        for outcome in latest.values():
            if not outcome.finished and not stop.wait(0.2) and (status := child.wait()) not in (0, -signal.SIGTERM):
                errors.seek(0)
                said = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                how = "hung, and was killed" if watch.hung else f"died ({said or f'status {status}'})"
                yield replace(outcome, failure=f"the crawler {how}", finished=True)


class _Watch(threading.Thread):
    """Passes a request to stop on to the crawler, and kills one that has fallen silent."""

    def __init__(self, child: subprocess.Popen[bytes], stop: threading.Event) -> None:
        super().__init__(daemon=True)
        self.child, self.stop = child, stop
        self.heard_at, self.hung = time.monotonic(), False

    def run(self) -> None:
        while self.child.poll() is None:
            if self.stop.wait(0.2):
                self.child.terminate()
                return
            if time.monotonic() - self.heard_at > _LONGEST_SILENCE:
                self.hung = True
                self.child.kill()
