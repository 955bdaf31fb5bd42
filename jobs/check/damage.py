"""What the inspections report."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ...warehouse import files, parquet
from ...warehouse.store import Store

FROM_BACKUP = "restore it from a backup"


@dataclass(frozen=True)
class Damage:
    path: Path
    problem: str
    # What an operator can do about a file that can't be derived from the others. Empty for one that can.
    remedy: str = ""
    # Gets the file out of the way. It runs under the inspection's lock, and only when asked if there is a `remedy`.
    clear: Callable[[], object] | None = None


def parquet_problem(path: Path, *noted: str) -> str | None:
    """`noted` are entries that the footer's note must have."""
    try:
        parquet.verify(path)
        with parquet.opened(path) as file:
            _ = [parquet.note(file)[name] for name in noted]
    except FileNotFoundError:
        return "is missing"
    except parquet.DamagedFileError:
        return "is damaged"
    return None


def derived(path: Path, problem: str | None) -> list[Damage]:
    return [Damage(path, problem, clear=lambda: path.unlink(missing_ok=True))] if problem else []


def set_aside(store: Store, *paths: Path) -> None:
    """Moves files to where no job or reader looks. Nothing is deleted."""
    folder = store.root / "damaged" / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}"
    for path in paths:
        if path.exists():
            target = folder / path.relative_to(store.root)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.rename(target)
            files.flush(path.parent)
