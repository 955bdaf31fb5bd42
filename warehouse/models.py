"""A store's own models: their versions, and which one is current."""

import json
import shutil
from pathlib import Path
from typing import Any

from ..errors import HewalError
from . import decisions, files
from .store import Store

FORMAT_VERSION = 1
SHIPPED = "shipped"  # stands for whichever model is installed with Hewal
_ABOUT = "about.json"


def models_folder(store: Store) -> Path:
    return store.root / "models"


def current_model(store: Store, language: str) -> Path | None:
    """The folder of the model that was promoted in this store, or None where the shipped one applies."""
    name = current_name(store, language)
    return None if name == SHIPPED else models_folder(store) / language / name


def current_name(store: Store, language: str) -> str:
    return _promotions(store, language)[-1].partition("\t")[0]


def versions(store: Store, language: str) -> dict[str, dict[str, Any]]:
    """What was recorded of each model when it was trained, by name, oldest first."""
    found = {path.parent.name: _about(path) for path in (models_folder(store) / language).glob(f"*/{_ABOUT}")}
    return dict(sorted(found.items(), key=lambda each: each[1]["trained_at"]))


def add_version(store: Store, language: str, name: str, saved: Path, about: dict[str, Any]) -> None:
    """Copies in the model in the folder `saved`. It becomes a version once its record is there too."""
    folder = models_folder(store) / language / name
    stamp = {"format": FORMAT_VERSION, "trained_at": decisions.now(), "trained_by": decisions.current_user()}
    for file in saved.iterdir():
        with store.staged() as staged:
            shutil.copyfile(file, staged)
            files.publish(staged, folder / file.name)
    store.write_bytes(folder / _ABOUT, json.dumps(stamp | about, indent=1).encode())


def promote(store: Store, language: str, name: str, *, over: str | None = None) -> None:
    """Makes a version, or `SHIPPED`, the current model. With `over`, only if that is still the current one."""
    with store.lock("models"):
        if name != SHIPPED and name not in versions(store, language):
            raise HewalError(f"This store has no model {name!r} for {language}: see `hewal models list`.")
        current = current_name(store, language)
        if over not in (None, current) and name != current:  # two retrains at once may make the same model
            raise HewalError(f"{current} was promoted meanwhile, so {name} is saved but not promoted.")
        if name != current:
            line = f"{name}\t{decisions.now()}\t{' '.join(decisions.current_user().split())}"
            _write_promotions(store, language, [*_promotions(store, language), line])


def roll_back(store: Store, language: str) -> str:
    """Undoes the latest promotion, and returns the name of the model before it. It never loads a model."""
    with store.lock("models"):
        promotions = _promotions(store, language)
        if len(promotions) == 1:
            raise HewalError(f"There is nothing to roll back: this store uses the shipped model for {language}.")
        _write_promotions(store, language, promotions[:-1])
        return current_name(store, language)


def _promotions(store: Store, language: str) -> list[str]:
    """The file `current` has a line for each promotion that stands: the model, when and by whom."""
    path = models_folder(store) / language / "current"
    return [SHIPPED, *filter(None, path.read_text("utf-8", "replace").split("\n") if path.exists() else [])]


def _write_promotions(store: Store, language: str, lines: list[str]) -> None:
    content = "".join(f"{line}\n" for line in lines[1:])
    store.write_bytes(models_folder(store) / language / "current", content.encode())


def _about(path: Path) -> dict[str, Any]:
    try:
        about = json.loads(path.read_bytes())
        if about["format"] > FORMAT_VERSION:
            raise HewalError(f"{path} was written by a newer Hewal (format {about['format']}): upgrade.")
    except (ValueError, KeyError, TypeError) as error:
        raise HewalError(f"{path} is damaged: restore it from a backup, or delete it.") from error
    return about
