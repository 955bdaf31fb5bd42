"""Remembers answers about a snapshot, which never changes."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

_REMEMBERED = 256


class Memory:
    """Threads that ask the same thing at once share the work. A failure isn't kept: it may not last."""

    def __init__(self) -> None:
        self._slot: Callable[..., list[Any]] = lru_cache(_REMEMBERED)(lambda _key: [threading.Lock()])
        self._finding = threading.Lock()

    def recall(self, key: tuple[Any, ...], work: Callable[[], Any]) -> Any:
        with self._finding:
            slot = self._slot(key)
        with slot[0]:
            if len(slot) == 1:
                slot.append(work())
        return slot[1]
