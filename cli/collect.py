"""Commands that collect news and watch over the collecting."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import click

from .options import format_option, store_option, workers_option
from .terminal import say

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _duration(_context: click.Context, _option: click.Parameter, written: str | None) -> float | None:
    if written is None:
        return None
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?(s|sec|m|min|h|d)", written.strip().lower())
    if not found or not float(found[1]):
        raise click.BadParameter(f"{written!r} is not a length of time such as 30s, 15m, 2h or 1d.")
    return float(found[1]) * _SECONDS[found[2][0]]


def _day(_context: click.Context, _option: click.Parameter, written: str | None) -> date | None:
    from ..text.dates import read_date

    return None if written is None else read_date(written).on


def _crawl_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in [
        store_option,
        click.option("--keep-days", type=click.IntRange(0, 36500), default=90, show_default=True, metavar="N",
                     help="How long to keep pages for --repair."),
        click.option("--retry", is_flag=True, help="Also try the links that are resting or were given up."),
        click.option("--base-url", metavar="URL", help="Fetch the one named source from a mirror's scheme and host."),
        click.option("--delay", type=click.FloatRange(0, 3600), default=1.0, show_default=True, metavar="S",
                     help="Seconds between requests to a site. A longer Crawl-delay wins."),
        click.option("--limit", type=click.IntRange(min=1), metavar="N", help="At most N new articles a source."),
        click.option("--since", callback=_day, metavar="DATE", help="Backfill to this day, Gregorian or Jalali."),
    ]:  # fmt: skip
        command = option(command)
    return command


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


def _end(failed: list[str], stopped: bool) -> None:
    if failed:
        sys.exit(f"Error: {', '.join(failed)} failed.")
    if stopped:
        sys.exit("Stopped early. The next run carries on from here.")


@click.command()
@click.argument("names", metavar="[SOURCE]...", nargs=-1)
@_crawl_options
@click.option("--repair", is_flag=True, help="Fetch nothing: read the kept pages again, and mend what differs.")
def crawl(names: tuple[str, ...], base_url: str | None, store: Path | None, repair: bool, **options: Any) -> None:
    """Fetch new articles from the named sources, or from all that run by default.

    Example: hewal crawl rudaw mehr --since 2026-12-01
    """
    from ..crawler.choosing import choose
    from ..crawler.crawl import crawl as fetch
    from ..crawler.plan import Options
    from ..jobs.stopping import stop_on_signals
    from ..warehouse.store import Store

    opened = Store.open(store, create=not repair)
    if repair:
        from ..crawler.repair import repair as mend
        from ..pipeline.run import tag

        say(str(mend(opened, names, options["since"])))
        say(str(tag(opened, progress=True)))
        return
    sites, stop = choose(opened, names, base_url), stop_on_signals(1)
    with _progress() as show:
        outcomes = fetch(opened, sites, Options(**options), on_progress=show, stop=stop)
    for line in outcomes or ["Every source is paused."]:
        say(str(line))
    _end([outcome.source for outcome in outcomes if outcome.failure], stop.is_set())


class _WithBeamOptions(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        ctx.meta["beam_options"] = args[cut + 1 :]
        return super().parse_args(ctx, args[:cut])


@click.command(cls=_WithBeamOptions)
@click.argument("names", metavar="[SOURCE]... [-- BEAM_OPTIONS]", nargs=-1)
@click.option("--every", callback=_duration, metavar="TIME", help="Keep running, with a crawl every 15m, 1h...")
@_crawl_options
@workers_option
@click.option("--on-failure", metavar="COMMAND", help="A shell command to call once when something starts to fail.")
@click.option("--on-recovery", metavar="COMMAND", help="And one to call once when it has recovered.")
def run(names: tuple[str, ...], base_url: str | None, store: Path | None, workers: int | None,
        on_failure: str | None, on_recovery: str | None, **options: Any) -> None:  # fmt: skip
    """Crawl and tag: once, for cron, or continuously.

    Example: hewal run --every 15m --on-failure 'mail -s Hewal me@example.org'
    """
    from ..crawler.plan import Options
    from ..jobs.alerts import Alerts
    from ..jobs.run import Run
    from ..jobs.stopping import stop_on_signals
    from ..warehouse.store import Store

    stop, beam_options = stop_on_signals(0 if options["every"] else 1), click.get_current_context().meta["beam_options"]
    with _progress() as show:
        problems = Run(Store.open(store, create=True), names, base_url, Options(**options), workers, beam_options,
                       Alerts(on_failure, on_recovery), say, show, stop)()  # fmt: skip
    if not options["every"]:
        _end(list(problems), stop.is_set())


@click.command()
@click.option("--max-age", callback=_duration, metavar="TIME",
              help="The job is dead after this long with no run.  [default: 3 usual intervals]")  # fmt: skip
@click.option("--dropped", is_flag=True, help="List the links that gave no article instead.")
@store_option
@format_option
def status(max_age: float | None, dropped: bool, store: Path | None, output_format: str) -> None:
    """Show how each source is doing.

    Exits with 3 if a source is failing, unusually quiet or has changed its markup, and with 4 if the job is dead or
    can't tag.

    Example: hewal status --format json
    """
    from ..crawler.ledger import Ledger
    from ..jobs.status import COLUMNS, as_row, exit_status, source_health
    from ..warehouse.store import Store
    from .output import print_rows

    opened = Store.open(store)
    if dropped:
        print_rows(["source", "url", "reason", "tries", "given_up"], Ledger(opened).dropped(), output_format)
        return
    healths, columns = source_health(opened, max_age=max_age), COLUMNS[output_format]
    print_rows(columns, [as_row(health, output_format) for health in healths], output_format)
    for health in healths:
        if not health.healthy:
            say(f"{health.source}: {health.detail}.")
    sys.exit(exit_status(healths))


@click.group(invoke_without_command=True)
@store_option
@format_option
@click.pass_context
def sources(context: click.Context, store: Path | None, output_format: str) -> None:
    """List the outlets, with how well their markup is known; or add, pause or resume one.

    Example: hewal sources pause yjc
    """
    context.obj = store
    if context.invoked_subcommand is None:
        from ..crawler.choosing import describe_sources
        from .output import print_records

        print_records(describe_sources(store), output_format)


@sources.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@store_option
@click.pass_obj
def add(outer_store: Path | None, file: Path, store: Path | None) -> None:
    """Add the outlets in a TOML file to the store's sources.toml.

    Example: hewal sources add my-outlet.toml
    """
    from ..crawler.catalogue import add_sources
    from ..warehouse.store import Store

    say(f"Added {', '.join(add_sources(Store.open(store or outer_store, create=True), file))}.")


def _switch(name: str, help: str) -> None:
    @sources.command(name, help=f"{help}\n\nExample: hewal sources {name} yjc")
    @click.argument("names", metavar="SOURCE...", nargs=-1, required=True)
    @store_option
    @click.pass_obj
    def switch(outer_store: Path | None, names: tuple[str, ...], store: Path | None) -> None:
        from ..crawler.choosing import set_paused
        from ..warehouse.store import Store

        set_paused(Store.open(store or outer_store, create=True), names, name == "pause")
        say(f"{name.title()}d {', '.join(names)}.")


_switch("pause", "Stop crawling sources, and stop watching over them.")
_switch("resume", "Crawl paused sources again. The next run catches up on what was missed.")


@click.command()
@click.option("--store", type=click.Path(file_okay=False, path_type=Path), default="hewal-demo", show_default=True,
              help="The demo's own store. HEWAL_STORE is ignored, and a store of your own is refused.")  # fmt: skip
def demo(store: Path) -> None:
    """Run the whole job offline, on invented stories that a small local site serves.

    Example: hewal demo
    """
    import shlex

    from ..jobs.demo import NEXT_STEPS, QUESTIONS, collect

    say("The demo's places are real. Its people and stories are invented.")
    collect(store, say)
    hewal = click.get_current_context().find_root().command
    for heading, arguments in QUESTIONS:
        click.echo(f"\n{heading}\n$ {shlex.join(['hewal', *arguments, '--store', str(store)])}")
        hewal.main([*arguments, "--store", str(store)], "hewal", standalone_mode=False)
    click.echo("\nWhat to type next:")
    for arguments in NEXT_STEPS:
        click.echo(f"  {shlex.join(['hewal', *arguments, '--store', str(store)])}")
    click.echo("To collect real news into a store of your own:\n  hewal run rudaw mehr --limit 50")


COMMANDS: list[click.Command] = [demo, crawl, run, status, sources]
