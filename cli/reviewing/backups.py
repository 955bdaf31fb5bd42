"""`hewal backup` and `hewal restore`."""

from pathlib import Path

import click

from ..options import store_option
from ..terminal import say
from .options import FILE, NEW_FILE, open_store


@click.command()
@click.argument("file", type=NEW_FILE)
@store_option
def backup(file: Path, store: Path | None) -> None:
    """Save all human work in one zip file: decisions, labels, uploads, retrained models and settings.

    Articles are not in it. It is safe while annotators work and jobs run.

    \b
    Example:
      hewal backup hewal-work.zip
    """
    from ...review.backup import back_up, check_replaceable
    from ..output import replacing

    check_replaceable(file)
    with replacing(file) as staged:
        names = back_up(open_store(store), staged)
    say(f"Saved {file}: {_contents(names)}.")


@click.command()
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Replace the store's own work, after backing it up in STORE/backups.")
@store_option
def restore(file: Path, replace: bool, store: Path | None) -> None:
    """Bring back the human work that `hewal backup` saved. The store may be new.

    \b
    Example:
      hewal restore hewal-work.zip
    """
    from ...review import backup

    names, kept = backup.restore(store, file, replace=replace)
    if kept:
        say(f"The work that was in the store is now in {kept}.")
    say(f"Restored {_contents(names)}. `hewal tag` brings the mentions up to date.")


def _contents(names: list[str]) -> str:
    return ", ".join(dict.fromkeys(name.partition("/")[0] for name in names)) or "no human work, as there is none yet"
