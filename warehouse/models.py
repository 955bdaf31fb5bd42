"""Which model is a store's current one."""

from pathlib import Path

from .store import Store


def current_model(store: Store, language: str) -> Path | None:
    """The folder of the model that was promoted in this store, or None where the shipped one applies."""
    pointer = store.root / "models" / language / "current"
    return pointer.with_name(pointer.read_text().strip()) if pointer.exists() else None
