"""What these commands' options have in common."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ...warehouse.store import Store

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


def open_store(path: Path | None) -> "Store":
    from ...warehouse.store import Store

    return Store.open(path)


def languages(language: str | None) -> list[str]:
    from ...text.languages import LANGUAGES

    return [language] if language else list(LANGUAGES)
