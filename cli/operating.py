"""Commands that look after a store."""

import sys
from pathlib import Path

import click

from ..errors import HewalError
from .options import format_option, store_option
from .terminal import printable, say

_SHOWN = 20  # rows of a table; CSV and JSON have them all


@click.command()
@click.option("--dry-run", is_flag=True, help="Only report, and change nothing.")
@click.option("--set-aside", is_flag=True, help="Move damaged files that can't be rebuilt to STORE/damaged.")
@store_option
@format_option
def check(dry_run: bool, set_aside: bool, store: Path | None, output_format: str) -> None:
    """Find damage in the store, and rebuild what can be derived.

    Names each file that can't be rebuilt, with what to do about it. The exit status is 1 if any damage remains.
    Other jobs may run meanwhile.

    \b
    Examples:
      hewal check
      hewal check --dry-run --format json
    """
    from ..jobs import check as job
    from .output import print_rows

    findings = job.check(store, repair=not dry_run, set_aside=set_aside, progress=True)
    if output_format != "table":
        print_rows(job.Finding._fields, [(str(each.path), *each[1:]) for each in findings], output_format)
    else:
        for each in findings:
            click.echo(printable(f"{each.path} {each.problem}: {each.remedy or each.outcome}."))
    if remaining := [each.path for each in findings if each.outcome == "remains"]:
        more = f" and {len(remaining) - 1:,} more" if remaining[1:] else ""
        raise HewalError(f"Damage remains in {remaining[0]}{more}.")
    say("No damage remains." if findings else "No damage found.")


@click.command()
@click.argument("named", metavar="[URL]...", nargs=-1)
@click.option("--source", "sources", metavar="NAME", multiple=True, help="Articles from this source. Repeat for more.")
@click.option("--since", metavar="DATE", help="Articles published on this day or later.")
@click.option("--until", metavar="DATE", help="Articles published on this day or earlier.")
@click.option("--dry-run", is_flag=True, help="Only list what would go.")
@click.option("--yes", "-y", is_flag=True, help="Don't ask first.")
@store_option
@format_option
def remove(
    named: tuple[str, ...],
    sources: tuple[str, ...],
    since: str | None,
    until: str | None,
    dry_run: bool,
    yes: bool,
    store: Path | None,
    output_format: str,
) -> None:
    """Remove articles for good, with their mentions, labels and kept pages.

    No later crawl or import brings them back. An article must meet every condition, and an article_id does for a URL.
    It lists the articles and asks first; a script must pass --yes.

    \b
    Examples:
      hewal remove https://www.mehrnews.com/news/6983317
      hewal remove --source isna --until 2019 --dry-run
    """
    from ..jobs import remove as job
    from ..warehouse.filters import read_day
    from ..warehouse.store import Store
    from .output import print_rows

    opened = Store.open(store)
    period = (None if day is None else read_day(day, last=last) for day, last in [(since, False), (until, True)])
    chosen = job.select(opened, job.Selection(named, sources, *period))
    shown = chosen[:_SHOWN] if output_format == "table" else chosen
    if len(shown) or output_format != "table":
        rows = (list(row.values()) for batch in shown.to_batches() for row in batch.to_pylist())
        print_rows(job.COLUMNS, rows, output_format)
    labels = job.labels_of(opened, chosen)
    these = _counted(len(chosen), "article") + (f" and {_counted(labels, 'label')} made by people" if labels else "")
    if dry_run:
        say(f"This would remove {these}.")
        return
    if len(chosen) and not yes:
        if not sys.stdin.isatty():
            raise HewalError(f"Nothing was removed: add --yes to remove {these} for good.")
        click.confirm(f"Remove {these} for good?", abort=True, err=True)
    count = job.remove(opened, chosen["article_id"].to_pylist())
    say(f"Removed {_counted(count, 'article')}.")
    if sources and not (named or until):
        say("New articles from a crawled source still arrive, until `hewal sources pause` stops it.")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


COMMANDS: list[click.Command] = [check, remove]
