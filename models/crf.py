"""A trained CRF as plain data, and its file: NumPy arrays with a format version and a checksum. Nothing is pickled."""

import hashlib
import json
import os
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..errors import HewalError
from .clusters import Clusters
from .features import Features
from .folders import FILE_NAME, damaged, read_manifest

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Crf:
    language: str
    features: Features
    tags: list[str]
    transitions: np.ndarray  # [from, to]
    # One entry for each weight that isn't zero, sorted by key and position.
    keys: np.ndarray
    positions: np.ndarray
    tag_numbers: np.ndarray
    weights: np.ndarray
    common_words: np.ndarray  # hashes of the keys of words that the training corpus mostly leaves unlabelled
    carry: float = 0.0  # added to the log-odds of words that are a name elsewhere in their text
    floor: float = 0.0  # a name that is less probable, before calibration, is dropped
    calibration: tuple[float, float] = (1.0, 0.0)  # slope and intercept on a confidence's log-odds

    @cached_property
    def _arrays(self) -> dict[str, np.ndarray]:
        features = self.features
        settings = {
            "templates": features.templates,
            "masks_digits": features.masks_digits,
            "clusterings": features.clusters.names,
            "tags": self.tags,
            "carry": self.carry,
            "floor": self.floor,
            "calibration": self.calibration,
        }
        return {
            "settings": np.frombuffer(json.dumps(settings).encode(), np.uint8),
            **{name: getattr(self, name) for name in _OWN_ARRAYS},
            "cluster_words": features.clusters.words,
            "cluster_numbers": features.clusters.numbers,
            "vector_codes": features.clusters.codes,
            "vector_centres": features.clusters.centres,
        }

    @cached_property
    def checksum(self) -> str:
        return _checksum(self.language, self._arrays)

    def save(self, folder: Path) -> None:
        manifest = {"format": FORMAT_VERSION, "language": self.language, "sha256": self.checksum}
        folder.mkdir(parents=True, exist_ok=True)
        staged = folder / f".{os.getpid()}.tmp"
        try:
            with staged.open("wb") as file:
                np.savez(file, allow_pickle=False, **self._arrays)
            with zipfile.ZipFile(staged, "a") as archive:
                archive.writestr(zipfile.ZipInfo("manifest.json"), json.dumps(manifest))
            with staged.open("rb") as file:
                os.fsync(file.fileno())
            staged.replace(folder / FILE_NAME)
        finally:
            staged.unlink(missing_ok=True)

    @classmethod
    def read(cls, folder: Path) -> "Crf":
        manifest = read_manifest(folder)
        if manifest.format > FORMAT_VERSION:
            raise HewalError(f"The model in {folder} was written by a newer Hewal (format {manifest.format}): upgrade.")
        try:
            with np.load(folder / FILE_NAME, allow_pickle=False) as file:
                arrays = {name: file[name] for name in file.files if name != "manifest.json"}
        except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, OSError, RuntimeError) as error:
            raise damaged(folder) from error
        if _checksum(manifest.language, arrays) != manifest.sha256:
            raise damaged(folder)
        settings = json.loads(arrays["settings"].tobytes())
        vectors = arrays["vector_codes"], arrays["vector_centres"]
        clusters = Clusters(
            arrays["cluster_words"], tuple(settings["clusterings"]), arrays["cluster_numbers"], *vectors
        )
        try:
            features = Features(settings["templates"], clusters, settings["masks_digits"])
        except KeyError as error:
            raise HewalError(f"The model in {folder} needs the features {error} of a newer Hewal: upgrade.") from error
        own = {name: arrays[name] for name in _OWN_ARRAYS}
        own |= {
            "carry": settings["carry"],
            "floor": settings["floor"],
            "calibration": tuple(settings["calibration"]),
        }
        crf = cls(manifest.language, features, settings["tags"], **own)
        crf.__dict__.update(checksum=manifest.sha256, _arrays=arrays)  # so that a saved copy is the same model
        return crf


_OWN_ARRAYS = ("transitions", "keys", "positions", "tag_numbers", "weights", "common_words")


def _checksum(language: str, arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256(language.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
