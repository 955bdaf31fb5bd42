"""A trained CRF, and its file of NumPy arrays."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .clusters import Clusters
from .features import Features
from .folders import CRF_FILE, Manifest, damaged
from .model import Arrays, Model

_ENTRIES = ("keys", "positions", "tag_numbers", "weights")


@dataclass(frozen=True, eq=False)
class Crf(Model):
    file_name = CRF_FILE

    features: Features
    # One entry for each weight that isn't zero, sorted by key and position.
    keys: np.ndarray
    positions: np.ndarray
    tag_numbers: np.ndarray
    weights: np.ndarray

    def _own(self) -> tuple[dict[str, Any], Arrays]:
        features, clusters = self.features, self.features.clusters
        settings = {"templates": features.templates, "masks_digits": features.masks_digits}
        arrays = {name: getattr(self, name) for name in _ENTRIES}
        return settings | {"clusterings": clusters.names}, arrays | clusters.arrays()

    @classmethod
    def _fields(cls, settings: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
        clusters = Clusters.of(settings["clusterings"], arrays)
        features = Features(settings["templates"], clusters, settings["masks_digits"])
        return {"features": features} | {name: arrays[name] for name in _ENTRIES}

    def _write(self, path: Path, manifest: Manifest) -> None:
        with path.open("wb") as file:
            np.savez(file, allow_pickle=False, **self.arrays)
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr(zipfile.ZipInfo("manifest.json"), json.dumps(manifest._asdict()))

    @classmethod
    def _read(cls, folder: Path) -> Arrays:
        try:
            with np.load(folder / CRF_FILE, allow_pickle=False) as file:
                return {name: file[name] for name in file.files if name != "manifest.json"}
        except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, OSError, RuntimeError) as error:
            raise damaged(folder) from error
