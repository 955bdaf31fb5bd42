"""`sources`, and its subcommands."""

from pathlib import Path

import click

from ..options import format_option, store_option
from ..terminal import say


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
        from ...crawler.choosing import describe_sources
        from ..output import print_records

        print_records(describe_sources(store), output_format)


@sources.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@store_option
@click.pass_obj
def add(outer_store: Path | None, file: Path, store: Path | None) -> None:
    """Add the outlets in a TOML file to the store's sources.toml.

    Example: hewal sources add my-outlet.toml
    """
    from ...crawler.catalogue import add_sources
    from ...warehouse.store import Store

    say(f"Saved {', '.join(add_sources(Store.open(store or outer_store, create=True), file))}.")


def _switch(name: str, help: str) -> None:
    @sources.command(name, help=f"{help}\n\nExample: hewal sources {name} yjc")
    @click.argument("names", metavar="SOURCE...", nargs=-1, required=True)
    @store_option
    @click.pass_obj
    def switch(outer_store: Path | None, names: tuple[str, ...], store: Path | None) -> None:
        from ...crawler.choosing import set_paused
        from ...warehouse.store import Store

        set_paused(Store.open(store or outer_store, create=True), names, name == "pause")
        say(f"{name.title()}d {', '.join(names)}.")


_switch("pause", "Stop crawling sources, and stop watching over them.")
_switch("resume", "Crawl paused sources again. The next run catches up on what was missed.")
