"""Keeps the published table of keys up to date with the mentions and with people's decisions.

`settled` covers the older segments of a large store, and knows nothing of the gazetteer. `recent` overrides it for
every family of keys that the newest segment or the gazetteer touches, so a few articles or a decision cost little.
"""

import fcntl
import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import HewalError
from ..facts import key_files
from ..gazetteer import history
from ..store import Store

_RULES = 5  # raise it when the rules or the columns change, and every store rebuilds
_LOCK = "entities"


def path(store: Store, name: str) -> Path:
    return store.root / "derived" / "entities" / f"{name}.parquet"


def refresh(store: Store, rebuild: bool = False) -> None:
    with store.lock(_LOCK):
        _refresh(store, rebuild)


def heal(store: Store) -> None:
    """Publishes a decision whose job was killed after its commit. It waits for no one, and needs no right to write."""
    with suppress(OSError):
        if history.revision(store) != _published(store).get("revision", ""):
            with (store.root / f"{_LOCK}.lock").open("ab") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _refresh(store, rebuild=False)


def _refresh(store: Store, rebuild: bool) -> None:
    from .builtin import TABLES

    rules = f"{_RULES}-{zlib.crc32(b''.join(table.read_bytes() for table in TABLES))}"
    while True:
        files = key_files(store)
        wanted = {"rules": rules, "revision": history.revision(store), "versions": sorted(files)}
        published = _published(store)
        if wanted == published and path(store, "recent").exists() and not rebuild:
            return
        from .publishing import publish

        if publish(store, files, rules, rebuild=rebuild, decided=wanted["revision"] != published.get("revision")):
            store.write_bytes(_state(store), json.dumps(wanted).encode())  # last, so that a kill means doing it again
            return
        if key_files(store) == files:
            raise HewalError(f"Some files under {store.root / 'derived'} are missing: `hewal tag` restores them.")


def _state(store: Store) -> Path:
    return path(store, "state").with_suffix(".json")


def _published(store: Store) -> dict[str, Any]:
    try:
        return json.loads(_state(store).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
