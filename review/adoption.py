"""Makes a model that was trained elsewhere a store's own."""

import tempfile
from pathlib import Path
from typing import Any

from ..models import load
from ..models.folders import read_manifest
from ..models.tagger import Tagger
from ..warehouse import models
from ..warehouse.store import Store


def keep(store: Store, tagger: Tagger, about: dict[str, Any]) -> None:
    """Saves it as one of the store's versions."""
    with tempfile.TemporaryDirectory() as folder:
        tagger.save(folder)
        models.add_version(store, tagger.language, tagger.name, Path(folder), about)


def adopt(store: Store, folder: Path) -> Tagger:
    """Copies in the folder's model and promotes it. One that can't tag here is refused: it would stop all tagging."""
    tagger = load(read_manifest(folder).language, folder)
    if tagger.name not in models.versions(store, tagger.language):
        keep(store, tagger, {})
    models.promote(store, tagger.language, tagger.name)
    return tagger
