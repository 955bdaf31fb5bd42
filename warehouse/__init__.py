"""The store, the gazetteer and the questions asked of them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from .store import StorePath


def connect(store: "StorePath" = None) -> "DuckDBPyConnection":
    """A DuckDB connection with every view and macro. It sees the store as it is now: connect again for newer rows."""
    from . import database

    return database.connect(store)
