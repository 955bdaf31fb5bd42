"""`demo`."""

import shlex
import shutil
import sys
from pathlib import Path

import click

from ..terminal import say


def _program() -> str:
    """What starts this Hewal in the user's shell. After `make demo`, it is not on the PATH."""
    started = sys.argv[0]
    return started if Path(started).name == "hewal" and shutil.which("hewal") != started else "hewal"


@click.command()
@click.option("--store", type=click.Path(file_okay=False, path_type=Path), default="hewal-demo", show_default=True,
              help="The demo's own store. HEWAL_STORE is ignored, and a store of your own is refused.")  # fmt: skip
def demo(store: Path) -> None:
    """Run the whole job offline, on invented stories that a small local site serves.

    Example: hewal demo
    """
    from ...jobs.demo import NEXT_STEPS, QUESTIONS, collect

    say("The demo's places are real. Its people and stories are invented.")
    collect(store, say)
    hewal = click.get_current_context().find_root().command
    for heading, arguments in QUESTIONS:
        click.echo(f"\n{heading}\n$ {shlex.join(['hewal', *arguments, '--store', str(store)])}")
        hewal.main([*arguments, "--store", str(store)], "hewal", standalone_mode=False)
    click.echo("\nWhat to type next:")
    for arguments in NEXT_STEPS:
        click.echo(f"  {shlex.join([_program(), *arguments, '--store', str(store)])}")
    click.echo(f"To collect real news into a store of your own:\n  {shlex.quote(_program())} run rudaw mehr --limit 50")
