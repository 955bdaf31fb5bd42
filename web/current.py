"""How a view reaches the store."""

import threading
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import Any, Concatenate, ParamSpec, TypeVar

from flask import current_app, g

from ..warehouse.database import Warehouse
from ..warehouse.store import Store

P = ParamSpec("P")
T = TypeVar("T")

_REMEMBERED = 256


class Edition:
    """One version of the store, and the answers that it has given. Threads may share it."""

    def __init__(self, store: Store) -> None:
        self.warehouse = warehouse = Warehouse(store)
        self._day = date.today()  # it decides which periods are unfinished

        @lru_cache(_REMEMBERED)
        def remembered(question: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
            return question(warehouse, *arguments, **options)

        self._remembered = remembered

    def ask(self, question: Callable[Concatenate[Warehouse, P], T], *arguments: P.args, **options: P.kwargs) -> T:
        """Other requests get the same object, so it must not be changed."""
        return self._remembered(question, *arguments, **options)

    def is_current(self) -> bool:
        return self._day == date.today() and self.warehouse.snapshot.is_current()


class Latest:
    """Shares one edition between requests until a job or a decision changes the store."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._edition: Edition | None = None
        self._opening = threading.Lock()

    def edition(self) -> Edition:
        with self._opening:
            if self._edition is None or not self._edition.is_current():
                # The old one isn't closed: a request may still be reading it, and it goes with the last of them.
                self._edition = Edition(self.store)
            return self._edition


def store() -> Store:
    return current_app.extensions["hewal"].store


def edition() -> Edition:
    """The store as it was when this request first asked, so that a page's figures agree with each other."""
    if "edition" not in g:
        g.edition = current_app.extensions["hewal"].edition()
    return g.edition


def warehouse() -> Warehouse:
    return edition().warehouse
