"""`status`."""

import sys
from pathlib import Path

import click

from ..options import format_option, store_option
from ..terminal import say
from .options import duration


@click.command()
@click.option("--max-age", callback=duration, metavar="TIME",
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
    from ...crawler.ledger import Ledger
    from ...jobs.status import COLUMNS, JOB_IS_DOWN, as_row, exit_status, source_health
    from ...warehouse.store import Store
    from ..output import print_rows

    opened = Store.open(store)
    if dropped:
        print_rows(["source", "url", "reason", "tries", "given_up"], Ledger(opened).dropped(), output_format)
        return
    healths, columns = source_health(opened, max_age=max_age), COLUMNS[output_format]
    print_rows(columns, [as_row(health, output_format) for health in healths], output_format)
    if not healths:
        say("Nothing has been crawled or imported yet.")
    for health in healths:
        if not health.healthy:
            say(f"{health.source}: {health.detail}.")
    if max_age and not any(health.last_run for health in healths):
        say("The job has never run on this store.")
        sys.exit(JOB_IS_DOWN)
    sys.exit(exit_status(healths))
