"""The options of `crawl` and `run`."""

import re
from collections.abc import Callable
from datetime import date

import click

from ..options import store_option

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def duration(_context: click.Context, _option: click.Parameter, written: str | None) -> float | None:
    if written is None:
        return None
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?(s|sec|m|min|h|d)", written.strip().lower())
    if not found or not float(found[1]):
        raise click.BadParameter(f"{written!r} is not a length of time such as 30s, 15m, 2h or 1d.")
    return float(found[1]) * _SECONDS[found[2][0]]


def _day(_context: click.Context, _option: click.Parameter, written: str | None) -> date | None:
    from ...warehouse.filters import read_day

    return None if written is None else read_day(written)


def crawl_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in [
        store_option,
        click.option("--keep-days", type=click.IntRange(0, 36500), metavar="N",
                     help="How long to keep pages for --repair.  [default: as last given, else 90]"),
        click.option("--retry", is_flag=True, help="Also try the links that are resting or were given up."),
        click.option("--base-url", metavar="URL", help="Fetch the one named source from a mirror's scheme and host."),
        click.option("--delay", type=click.FloatRange(0, 3600), default=1.0, show_default=True, metavar="S",
                     help="Seconds between requests to a site. A longer Crawl-delay wins."),
        click.option("--limit", type=click.IntRange(min=1), metavar="N", help="At most N new articles a source."),
        click.option("--since", callback=_day, metavar="DATE", help="Backfill to 2026-06-01, 1405/03/11 or 30d."),
    ]:  # fmt: skip
        command = option(command)
    return command
