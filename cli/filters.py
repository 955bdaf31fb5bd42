"""The options that every question takes."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from .options import language_option, stacked, store_option

GROUPINGS = ("language", "source", "collection")


def _day(_context: click.Context, option: click.Parameter, typed: str | None) -> date | None:
    if typed is None:
        return None
    from ..warehouse.filters import read_day

    return read_day(typed, last=option.name == "until")


output_options = stacked(
    click.option(
        "--format",
        "output_format",
        type=click.Choice(["table", "csv", "json", "parquet"], case_sensitive=False),
        default="table",
        show_default=True,
        help="How to give the rows. Parquet needs --out.",
    ),
    click.option(
        "--out",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Save the rows to this .csv, .json or .parquet file.",
    ),
)

ungrouped_filter_options = stacked(
    click.option(
        "--since", metavar="DATE", callback=_day, help="The first day: 2026-06-01, 1405/03/11, 2026-06 or 30d."
    ),
    click.option("--until", metavar="DATE", callback=_day, help="The last day."),
    click.option("--source", "sources", metavar="NAME", multiple=True, help="Only this source. Repeat for more."),
    click.option("--collection", metavar="NAME", help="Only the sources of this collection."),
    click.option("--section", "sections", metavar="NAME", multiple=True, help="Only this section. Repeat for more."),
    language_option("Only articles in ckb (Sorani) or fa (Farsi)."),
    click.option("--label", "labels", metavar="X", multiple=True, help="Only this label, or all. Repeat for more."),
    click.option("--min-confidence", metavar="P", type=float, help="Only mentions at least this sure, from 0 to 1."),
    click.option("--with", "with_name", metavar="NAME", help="Only articles that also mention this entity."),
    click.option("--with-text", metavar="PHRASE", help="Only articles that also hold this phrase."),
    click.option("--stories", is_flag=True, help="Count each story once, however often it was copied."),
    store_option,
)
filter_options = stacked(
    ungrouped_filter_options,
    click.option("--by", type=click.Choice(GROUPINGS, case_sensitive=False), help="Compare groups."),
)


def take_filters(options: dict[str, Any]) -> Any:
    """Removes the filters from a command's options, and returns them as `Filters`."""
    from dataclasses import fields

    from ..warehouse.filters import Filters

    return Filters(**{field.name: options.pop(field.name) for field in fields(Filters) if field.name in options})
