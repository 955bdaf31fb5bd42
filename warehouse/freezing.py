"""A frozen copy of a store's tables, with a DuckDB file of views and macros for other tools."""

import re
import shutil
import tempfile
from pathlib import Path

import duckdb

from ..errors import HewalError
from . import catalogue
from .database import Warehouse
from .literals import literal
from .store import Store, StorePath

_DATABASE = "hewal.duckdb"


def freeze(store: StorePath, folder: Path) -> Path:
    """Fills a new or empty folder, and returns the DuckDB file. Its views name the folder by its full path."""
    folder = folder.expanduser().resolve()
    with Warehouse(store) as warehouse:
        root = warehouse.store.root
        if folder.is_relative_to(root.resolve()):
            raise HewalError(f"{folder} is inside the store, where its rows would be counted twice: choose another.")
        if folder.exists() and any(folder.iterdir()):
            raise HewalError(f"{folder} isn't empty: name a new folder.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        copies = {pinned: path.relative_to(root) for path, pinned in warehouse.snapshot.pinned().items()}
        with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as temporary:
            staged = Store.open(Path(temporary, "copy"), create=True).root
            for pinned, relative in copies.items():
                (staged / relative).parent.mkdir(parents=True, exist_ok=True)
                with Path(pinned).open("rb") as source, (staged / relative).open("wb") as target:
                    source.seek(0)  # on macOS, the position is the descriptor's
                    shutil.copyfileobj(source, target, 1 << 20)
            staged.replace(folder)

            # DuckDB checks a view against its files, so these must be in place first.
            with warehouse.explained(), duckdb.connect(Path(temporary, _DATABASE)) as database:
                for name in catalogue.in_order(warehouse.statements, warehouse.statements, set()):
                    statement = warehouse.statements[name]
                    database.execute(re.sub(r"'(/dev/fd/\d+)'", lambda at: literal(folder / copies[at[1]]), statement))
            return Path(temporary, _DATABASE).replace(folder / _DATABASE)
