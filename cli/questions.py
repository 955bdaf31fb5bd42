"""Commands that ask the warehouse."""

from pathlib import Path
from typing import Any

import click

from .filters import filter_options, output_options, take_filters
from .options import format_option, stacked, store_option
from .terminal import say

_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

_question = stacked(filter_options, output_options)
_limit = click.option("--limit", "-n", default=20, show_default=True, help="How many rows for each group.")
_own = click.option("--own", is_flag=True, help="Also count an outlet's mentions of itself.")
_within = click.option("--within", is_flag=True, help="Also count longer names that contain the name.")
_subject = stacked(
    click.argument("name", required=False),
    click.option("--text", metavar="PHRASE", help="Ask about a phrase, in any spelling, instead of a name."),
    _within,
)


@click.command()
@click.argument("query", required=False)
@output_options
@store_option
def sql(query: str | None, store: Path | None, output_format: str, out: Path | None) -> None:
    """Run SQL over the store. With no QUERY, open a prompt, or read standard input.

    \b
    hewal sql "SELECT source, count(*) FROM articles GROUP BY ALL"
    hewal sql "FROM trend('Erbil', per := 'week')" --out erbil.parquet
    """
    from ..warehouse.database import Warehouse
    from . import prompt

    _check_output(output_format, out)
    with Warehouse(store) as warehouse:
        if query is None:
            prompt.converse(warehouse, output_format, out)
        else:
            prompt.run(warehouse, query, output_format, out)


@click.command()
@_limit
@_own
@_question
def top(**options: Any) -> None:
    """List the most mentioned people, places and organisations.

    \b
    hewal top --since 30d --label PER --by language
    """
    _ask("top", options)


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--text", "texts", metavar="PHRASE", multiple=True, help="A phrase to follow, in any spelling.")
@_within
@click.option(
    "--per",
    type=click.Choice(["day", "week", "month"], case_sensitive=False),
    help="The period.  [default: days for up to three months, weeks for up to two years, else months]",
)
@click.option(
    "--calendar",
    type=click.Choice(["gregorian", "jalali"], case_sensitive=False),
    default="gregorian",
    show_default=True,
)
@click.option(
    "--week-start",
    type=click.Choice(_WEEKDAYS, case_sensitive=False),
    metavar="DAY",
    help="The first day of the week.  [default: monday; saturday in the Jalali calendar]",
)
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw it to a .png, .svg or .pdf file.")
@_question
def trend(**options: Any) -> None:
    """Show how much names or phrases were in the news over time.

    Type a name in any spelling, or in English. `share` is the part of the period's tagged articles that mention it.

    \b
    hewal trend Erbil Baghdad --per week --plot cities.png
    hewal trend --text نفت --calendar jalali --per month
    """
    _ask("trend", options)


@click.command()
@click.option("--days", default=7, show_default=True, help="The recent window's length, unless --since is given.")
@click.option("--baseline-days", default=28, show_default=True, help="How many days before it to compare with.")
@click.option("--min-articles", default=4, show_default=True, help="The fewest recent articles.")
@click.option("--min-score", default=3.0, show_default=True, help="The lowest score, in standard deviations.")
@_limit
@_own
@_question
def rising(**options: Any) -> None:
    """List the entities that are in more of the recent news than before.

    The recent window ends on --until, or with the newest article.

    \b
    hewal rising --days 3 --language ckb --stories
    """
    _ask("rising", options)


@click.command()
@_subject
@click.option("--min-articles", default=2, show_default=True, help="The fewest shared articles.")
@_limit
@_own
@_question
def related(**options: Any) -> None:
    """List the entities that share articles with a name or a phrase more than chance would have it.

    \b
    hewal related Erbil --label PER
    """
    _ask("related", options)


@click.command()
@_subject
@_limit
@_question
def context(**options: Any) -> None:
    """Show the newest sentences with a name or a phrase, each with its date, source and link.

    \b
    hewal context Erbil --with Baghdad --limit 5
    """
    _ask("context", options)


@click.command()
@click.argument("watchlist", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="The page.  [default: hewal-report-DATE.html]"
)
@click.option("--days", default=7, show_default=True, help="The length of each period, unless --since is given.")
@_within
@filter_options
def report(watchlist: Path, out: Path | None, store: Path | None, **options: Any) -> None:
    """Turn a watch list into one HTML page: this week against last, with charts and sentences.

    WATCHLIST has a name on each line, or a phrase after `text:`. The week ends on --until, or with the newest article.

    \b
    hewal report watch.txt --by source --out weekly.html
    """
    from ..warehouse import report
    from ..warehouse import watchlist as watchlists
    from ..warehouse.database import Warehouse
    from .output import replacing

    with Warehouse(store) as warehouse:
        filters = take_filters(options)
        made = report.make_report(warehouse, watchlists.read_watchlist(watchlist), filters, **options)
    out = out or Path(f"hewal-report-{made.until}.html")
    with replacing(out) as staged:
        staged.write_text(made.html(), "utf-8")
    for note in made.notes:
        say(note)
    say(f"Wrote {out}.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@store_option
def snapshot(folder: Path, store: Path | None) -> None:
    """Make a frozen copy of the tables for DBeaver, R or a notebook. It is exact while jobs run.

    \b
    hewal snapshot june && duckdb june/hewal.duckdb "FROM top()"
    """
    from ..warehouse.freezing import freeze

    say(f"Open {freeze(store, folder)} with DuckDB, or read the Parquet files beside it.")


@click.group()
def collection() -> None:
    """Name sets of sources, for --collection and --by collection.

    \b
    hewal collection set iranian mehr isna
    """


@collection.command("set")
@click.argument("name")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@store_option
def set_(name: str, sources: tuple[str, ...], store: Path | None) -> None:
    """Create or replace a collection.

    \b
    hewal collection set iranian mehr isna
    """
    from ..warehouse.database import Warehouse
    from ..warehouse.filters import stored_sources
    from ..warehouse.source_collections import set_collection

    with Warehouse(store) as warehouse:
        members, absent = stored_sources(warehouse, sources)
        set_collection(warehouse.store, name, members)
    say(f"{name}: {', '.join(members)}." + (f" No articles yet from {', '.join(absent)}." if absent else ""))


@collection.command()
@click.argument("name")
@store_option
def remove(name: str, store: Path | None) -> None:
    """Remove a collection. Its sources and their articles stay.

    \b
    hewal collection remove iranian
    """
    from ..warehouse.source_collections import set_collection
    from ..warehouse.store import Store

    set_collection(Store.open(store), name, [])
    say(f"Removed {name}.")


@collection.command("list")
@format_option
@store_option
def list_(store: Path | None, output_format: str) -> None:
    """List the collections.

    \b
    hewal collection list
    """
    from ..warehouse.source_collections import read_collections
    from ..warehouse.store import Store
    from .output import print_rows

    rows = [(name, source) for name, sources in read_collections(Store.open(store)).items() for source in sources]
    print_rows(["collection", "source"], rows, output_format)


def _check_output(output_format: str, out: Path | None) -> None:
    from .output import file_format

    if out:
        file_format(out, output_format)
    elif output_format == "parquet":
        raise click.UsageError("--format parquet needs --out FILE.")


def _ask(question: str, options: dict[str, Any]) -> None:
    from ..warehouse import questions
    from ..warehouse.database import Warehouse
    from . import answers

    store, output_format, out = (options.pop(name) for name in ("store", "output_format", "out"))
    plot = options.pop("plot", None)
    _check_output(output_format, out)
    filters = take_filters(options)
    with Warehouse(store) as warehouse:
        answer = getattr(questions, question)(warehouse, filters=filters, **options)
    answers.show(answer, output_format, out, plot)


COMMANDS: list[click.Command] = [sql, top, trend, rising, related, context, report, snapshot, collection]
