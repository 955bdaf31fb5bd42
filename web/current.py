"""How a view reaches the store."""

import threading
from datetime import date

from flask import current_app, g

from ..warehouse.database import Warehouse
from ..warehouse.store import Store


class Latest:
    """Shares one warehouse, and the answers that it remembers, until a job or a decision changes the store."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._warehouse: Warehouse | None = None
        self._day: date | None = None  # it decides which periods are unfinished
        self._opening = threading.Lock()

    def warehouse(self) -> Warehouse:
        with self._opening:
            if self._warehouse is None or self._day != date.today() or not self._warehouse.snapshot.is_current():
                # The old one isn't closed: a request may still be reading it, and it goes with the last of them.
                self._warehouse, self._day = Warehouse(self.store), date.today()
            return self._warehouse


def store() -> Store:
    return current_app.extensions["hewal"].store


def warehouse() -> Warehouse:
    """The store as it was when this request first asked, so that a page's figures agree with each other."""
    if "warehouse" not in g:
        g.warehouse = current_app.extensions["hewal"].warehouse()
    return g.warehouse
