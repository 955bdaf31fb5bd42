"""`hewal candidates`."""

from pathlib import Path
from typing import Any

import click

from .filters import output_options, take_filters, ungrouped_filter_options

_ONLY_IN_FILES = ("stories", "sources", "confidence", "agreement", "last_seen")


@click.command()
@click.option("--limit", "-n", type=click.IntRange(min=1), default=50, show_default=True, help="How many names.")
@click.option("--examples", type=click.IntRange(0, 20), default=2, show_default=True, help="Sentences for each name.")
@ungrouped_filter_options
@output_options
def candidates(
    limit: int, examples: int, store: Path | None, output_format: str, out: Path | None, **options: Any
) -> None:
    """List the names that the gazetteer doesn't know, best evidence first.

    Fill in the `status` column of the CSV file with yes or no, and `hewal gazetteer import` reads your decisions back.

    \b
    Example:
      hewal candidates --language ckb --label PER --limit 100 --out queue.csv
    """
    from ..warehouse.database import Warehouse
    from ..warehouse.gazetteer import candidates as queue
    from .output import file_format, print_rows, save_rows

    if output_format == "parquet" and not out:
        raise click.UsageError("Parquet needs a file: add --out FILE.")
    output_format = file_format(out, output_format) if out else output_format
    with Warehouse(store) as warehouse:
        if out and output_format == "csv":
            from ..warehouse.gazetteer.importing import check_replaceable

            check_replaceable(warehouse.store, out)
        found = queue.candidates(warehouse, take_filters(options), limit=limit, examples=examples)
    as_table, as_lists = output_format == "table", output_format in ("json", "parquet")
    columns = [column for column in queue.Candidate._fields if not (as_table and column in _ONLY_IN_FILES)]
    if output_format == "csv":  # without this column, importing the file would accept every name in it
        columns.insert(columns.index("label") + 1, "status")
    rows = []
    for each in found:
        lists = {
            "spellings": each.spellings,
            "aliases": [f"{alias.name} ({alias.reason})" for alias in each.aliases],
            "examples": [example.snippet() if as_table else example.sentence for example in each.examples],
        }
        row = each._asdict() | {name: texts if as_lists else " | ".join(texts) for name, texts in lists.items()}
        rows.append([row.get(column) for column in columns])
    if out:
        save_rows(columns, rows, out, output_format)
    else:
        print_rows(columns, rows, output_format)


COMMANDS: list[click.Command] = [candidates]
