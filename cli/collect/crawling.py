"""`crawl` and `run`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from ..options import workers_option
from ..terminal import say
from .options import crawl_options, duration


@contextmanager
def _progress() -> Iterator[Callable[[Any], None]]:
    """A running count, on a terminal only."""
    from tqdm import tqdm

    stored: dict[str, int] = {}
    with tqdm(desc="Crawling", unit=" articles", disable=None, leave=False) as bar:

        def show(outcome: Any) -> None:
            bar.update(max(0, outcome.stored - stored.get(outcome.source, 0)))
            stored[outcome.source] = 0 if outcome.finished else outcome.stored
            if outcome.finished:
                bar.clear()

        yield show


def _log(message: str) -> None:
    """A log is read months later."""
    say(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {message}")


def _end(failed: list[str], stopped: bool) -> None:
    if failed:
        sys.exit(f"Error: {', '.join(failed)} failed.")
    if stopped:
        sys.exit("Stopped early. The next run carries on from here.")


@click.command()
@click.argument("names", metavar="[SOURCE]...", nargs=-1)
@crawl_options
@click.option("--repair", is_flag=True, help="Fetch nothing: read the kept pages again, and mend what differs.")
def crawl(names: tuple[str, ...], base_url: str | None, store: Path | None, repair: bool, **options: Any) -> None:
    """Fetch new articles from the named sources, or from all that run by default.

    Example: hewal crawl rudaw mehr --since 2026-12-01
    """
    from ...crawler.choosing import ALL_PAUSED, choose
    from ...crawler.crawl import crawl as fetch
    from ...crawler.plan import Options
    from ...jobs.stopping import stop_on_signals
    from ...warehouse.store import Store

    opened = Store.open(store, create=not repair)
    if repair:
        from ...crawler.repair import repair as mend
        from ...pipeline.run import tag

        say(str(mend(opened, names, options["since"])))
        say(str(tag(opened, progress=True)))
        return
    sites, stop = choose(opened, names, base_url), stop_on_signals(1)
    with _progress() as show:
        outcomes = fetch(opened, sites, Options(**options), on_progress=show, stop=stop)
    for line in outcomes or [ALL_PAUSED]:
        say(str(line))
    _end([outcome.source for outcome in outcomes if outcome.failure], stop.is_set())


class _WithBeamOptions(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        ctx.meta["beam_options"] = args[cut + 1 :]
        return super().parse_args(ctx, args[:cut])


@click.command(cls=_WithBeamOptions)
@click.argument("names", metavar="[SOURCE]... [-- BEAM_OPTIONS]", nargs=-1)
@click.option("--every", callback=duration, metavar="TIME", help="Keep running, with a crawl every 15m, 1h...")
@crawl_options
@workers_option
@click.option("--on-failure", metavar="COMMAND", help="A shell command to call once when something starts to fail.")
@click.option("--on-recovery", metavar="COMMAND", help="And one to call once when it has recovered.")
def run(names: tuple[str, ...], base_url: str | None, store: Path | None, workers: int | None,
        on_failure: str | None, on_recovery: str | None, **options: Any) -> None:  # fmt: skip
    """Crawl and tag: once, for cron, or continuously.

    Example: hewal run --every 15m --on-failure 'mail -s Hewal me@example.org'
    """
    from ...crawler.plan import Options
    from ...jobs.alerts import Alerts
    from ...jobs.run import Run
    from ...jobs.stopping import stop_on_signals
    from ...warehouse.store import Store

    stop, beam_options = stop_on_signals(0 if options["every"] else 1), click.get_current_context().meta["beam_options"]
    with _progress() as show:
        problems = Run(Store.open(store, create=True), names, base_url, Options(**options), workers, beam_options,
                       Alerts(on_failure, on_recovery), _log, show, stop)()  # fmt: skip
    if not options["every"]:
        _end(list(problems), stop.is_set())
