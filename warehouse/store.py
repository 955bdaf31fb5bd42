"""A store: one folder, its layout and its format version."""

import json
import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from ..errors import HewalError
from . import files

FORMAT_VERSION = 1
SEGMENT_FILES = "[0-9]" * 6 + ".parquet"
_MARKER = "hewal-store.json"
_CONTENT = json.dumps({"format": FORMAT_VERSION})


@dataclass(frozen=True)
class Store:
    root: Path

    @classmethod
    def open(cls, path: "StorePath" = None, *, create: bool = False) -> "Store":
        """The store at `path`, else at `HEWAL_STORE`, else at `./hewal-store`."""
        if isinstance(path, Store):
            return path
        store = cls(_root(path))
        marker = store.root / _MARKER
        if not marker.exists():
            if not create:
                raise HewalError(f"There is no store at {store.root}: `hewal run` or `hewal import` starts one.")
            store._create()
        try:
            version = int(json.loads(marker.read_bytes())["format"])
        except (ValueError, KeyError, TypeError) as error:
            raise HewalError(f"{marker} is damaged: this Hewal's stores have {_CONTENT} in it.") from error
        if version > FORMAT_VERSION:
            raise HewalError(f"The store at {store.root} was written by a newer Hewal (format {version}): upgrade.")
        return store

    @staticmethod
    def exists(path: str | os.PathLike[str] | None = None) -> bool:
        return (_root(path) / _MARKER).exists()

    def _create(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        with self.lock():
            if not (self.root / _MARKER).exists():
                self.write_bytes(self.root / _MARKER, _CONTENT.encode())

    def lock(self, name: str = "write") -> AbstractContextManager[None]:
        """The `write` lock is held briefly around every change to articles and mentions. Readers take none."""
        return files.locked(self.root / f"{name}.lock")

    def staging(self) -> Path:
        """Where unfinished files are, outside every pattern that readers use."""
        (self.root / "staging").mkdir(exist_ok=True)
        return self.root / "staging"

    def staged(self) -> AbstractContextManager[Path]:
        return files.staged(self.staging())

    def sweep(self) -> None:
        files.sweep(self.staging())

    def write_bytes(self, target: Path, content: bytes) -> None:
        with self.staged() as path:
            path.write_bytes(content)
            files.publish(path, target)

    def segments(self) -> list[int]:
        """The numbers of the article files, oldest first."""
        return sorted(int(path.stem) for path in (self.root / "articles").glob(SEGMENT_FILES))

    def articles_path(self, segment: int) -> Path:
        return self.root / "articles" / f"{segment:06}.parquet"

    def mentions_path(self, segment: int) -> Path:
        return self.root / "mentions" / f"{segment:06}.parquet"

    def labels_path(self) -> Path:
        return self.root / "labels.parquet"

    def removed_path(self) -> Path:
        """The ids that an operator removed, which no crawl or import may bring back."""
        return self.root / "removed.parquet"


def _root(path: str | os.PathLike[str] | None) -> Path:
    return Path(path or os.environ.get("HEWAL_STORE") or "hewal-store").expanduser().absolute()


StorePath = Store | str | os.PathLike[str] | None
