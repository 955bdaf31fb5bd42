"""Parquet files that carry a small JSON note in their footer."""

import errno
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import HewalError

_NOTE = "hewal"


class DamagedFileError(HewalError):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path

    def __str__(self) -> str:
        return f"{self.path} is damaged: run `hewal check`."


class _Note(dict[str, Any]):
    def __missing__(self, key: str) -> Any:
        raise pa.ArrowInvalid(f"The footer has no {key}.")


def write(path: Path, table: pa.Table, note: dict[str, Any] | None = None, **options: Any) -> None:
    """Dictionary columns are written as their values, so every reader sees plain types."""
    options = {"compression": "zstd", "compression_level": 1, "write_page_checksum": True} | options
    with pq.ParquetWriter(path, table.schema, store_schema=False, **options) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({_NOTE: json.dumps(note or {})})


@contextmanager
def opened(path: Path, **options: Any) -> Iterator[pq.ParquetFile]:
    """One version of the file, even if it is replaced meanwhile."""
    with pa.OSFile(str(path)) as source:
        try:
            yield pq.ParquetFile(source, page_checksum_verification=True, **options)
        except (pa.ArrowException, UnicodeDecodeError, json.JSONDecodeError) as error:
            if isinstance(error, MemoryError):
                raise
            raise DamagedFileError(path) from error
        except OSError as error:
            if error.errno not in (None, errno.EIO):  # Arrow gives no number to bytes that it can't make sense of
                raise
            raise DamagedFileError(path) from error


def note(file: pq.ParquetFile) -> dict[str, Any]:
    """Inside `opened`, asking for an entry that it lacks reports the file as damaged."""
    return _Note(json.loads((file.metadata.metadata or {}).get(_NOTE.encode(), b"{}")))
