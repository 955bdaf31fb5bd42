"""What every trained model has, whatever its system. A model is plain arrays with a checksum: nothing is pickled."""

import hashlib
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from ..errors import HewalError
from .calibration import UNCALIBRATED
from .folders import FILE_NAMES, Manifest, check_replaceable, damaged, read_manifest

FORMAT_VERSION = 1
Arrays = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False, kw_only=True)
class Model(ABC):
    file_name: ClassVar[str]

    language: str
    tags: list[str]
    transitions: np.ndarray  # [from, to]
    common_words: np.ndarray  # hashes of the keys of words that the training corpus mostly leaves unlabelled
    carry: float = 0.0  # added to the log-odds of words that are a name elsewhere in their text
    floor: float = 0.0  # a name that is less probable, before calibration, is dropped
    calibration: tuple[float, float] = UNCALIBRATED  # slope and intercept on a confidence's log-odds

    @cached_property
    def arrays(self) -> Arrays:
        settings, arrays = self._own()
        settings = settings | {name: getattr(self, name) for name in ("tags", "carry", "floor", "calibration")}
        shared = {"transitions": self.transitions, "common_words": self.common_words}
        return {"settings": as_array(json.dumps(settings)), **shared, **arrays}

    @classmethod
    def of(cls, language: str, arrays: Mapping[str, np.ndarray]) -> Self:
        """The reverse of `arrays`."""
        own = dict(arrays)
        settings = json.loads(own.pop("settings").tobytes())
        shared = {name: settings.pop(name) for name in ("tags", "carry", "floor")}
        shared |= {name: own.pop(name) for name in ("transitions", "common_words")}
        shared["calibration"] = tuple(settings.pop("calibration"))
        return cls(language=language, **shared, **cls._fields(settings, own))

    @cached_property
    def checksum(self) -> str:
        return _checksum(self.language, self.arrays)

    def save(self, folder: Path) -> None:
        check_replaceable(folder)
        with replacing(folder / self.file_name) as staged:
            self._write(staged, Manifest(FORMAT_VERSION, self.language, self.checksum))
        for other in set(FILE_NAMES) - {self.file_name}:  # a folder holds one model
            (folder / other).unlink(missing_ok=True)

    @classmethod
    def read(cls, folder: Path) -> Self:
        manifest = read_manifest(folder)
        if manifest.format > FORMAT_VERSION:
            raise HewalError(f"The model in {folder} was written by a newer Hewal (format {manifest.format}): upgrade.")
        arrays = cls._read(folder)
        if _checksum(manifest.language, arrays) != manifest.sha256:
            raise damaged(folder)
        try:
            model = cls.of(manifest.language, arrays)
        except KeyError as error:
            raise HewalError(f"The model in {folder} needs the features {error} of a newer Hewal: upgrade.") from error
        # So that a saved copy is the same model.
        object.__setattr__(model, "checksum", manifest.sha256)
        object.__setattr__(model, "arrays", arrays)
        return model

    @abstractmethod
    def _own(self) -> tuple[dict[str, Any], Arrays]:
        """The subclass's fields as JSON values and arrays."""

    @classmethod
    @abstractmethod
    def _fields(cls, settings: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
        """The reverse of `_own`."""

    @abstractmethod
    def _write(self, path: Path, manifest: Manifest) -> None: ...

    @classmethod
    @abstractmethod
    def _read(cls, folder: Path) -> Arrays: ...


def as_array(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` once it is whole and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(f".{os.getpid()}.tmp")
    try:
        yield staged
        with staged.open("rb") as file:
            os.fsync(file.fileno())
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def _checksum(language: str, arrays: Arrays) -> str:
    digest = hashlib.sha256(language.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
