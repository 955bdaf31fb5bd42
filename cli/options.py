"""Options that several commands share."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

store_option = click.option(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    help="The store's folder.  [default: $HEWAL_STORE, else ./hewal-store]",
)
format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    show_default=True,
    help="How to print the rows.",
)


def _limit_threads(_context: click.Context, _option: click.Parameter, workers: int | None) -> int | None:
    if workers:
        os.environ["OMP_NUM_THREADS"] = str(workers)  # PyTorch reads it when a network is first needed
    return workers


workers_option = click.option(
    "--workers",
    type=click.IntRange(min=1),
    callback=_limit_threads,
    help="How many cores to use.  [default: all of them]",
)


def language_option(help: str = "ckb (Sorani) or fa (Farsi).", *, required: bool = False) -> Callable[[Any], Any]:
    def to_code(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
        from ..text.languages import find_language

        return find_language(name).code if name else None

    return click.option("--language", metavar="L", required=required, callback=to_code, help=help)


def stacked(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda command: functools.reduce(lambda wrapped, option: option(wrapped), reversed(options), command)
