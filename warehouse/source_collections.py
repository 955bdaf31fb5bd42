"""Collections: named sets of sources, to filter by or to compare."""

import json
from collections.abc import Sequence
from pathlib import Path

from ..errors import HewalError
from .literals import checked
from .store import Store

_FORMAT = 1


def collections_path(store: Store) -> Path:
    return store.root / "collections.json"


def read_collections(store: Store) -> dict[str, list[str]]:
    path = collections_path(store)
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] > _FORMAT:
            raise HewalError(f"{path} was written by a newer Hewal: upgrade.")
        if not all(isinstance(sources, list) for sources in saved["collections"].values()):
            raise TypeError("A collection is a list.")
        return {name: [*map(str, sources)] for name, sources in saved["collections"].items()}
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise HewalError(f"{path} is damaged: mend it, or delete it and set the collections again.") from error


def set_collection(store: Store, name: str, sources: Sequence[str]) -> None:
    """Creates or replaces a collection. With no sources, it removes one."""
    if not (name := checked(name).strip()):
        raise HewalError("A collection needs a name.")
    with store.lock("collections"):
        collections = read_collections(store)
        if sources:
            collections[name] = sorted(set(sources))
        elif collections.pop(name, None) is None:
            raise HewalError(f"There is no collection called {name!r}.")
        saved = json.dumps({"format": _FORMAT, "collections": collections}, ensure_ascii=False, indent=2)
        store.write_bytes(collections_path(store), saved.encode())
