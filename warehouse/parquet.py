"""Parquet files that carry a small JSON note, and a checksum of the whole file, in their footer."""

import errno
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import HewalError

_NOTE = "hewal"
_CHECKSUM = "hewal-crc32"  # Parquet's own cover the pages, but not their headers or the footer
_DIGITS = 8


class DamagedFileError(HewalError):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path

    def __str__(self) -> str:
        return f"{self.path} is damaged: run `hewal check`."


class _Note(dict[str, Any]):
    def __missing__(self, key: str) -> Any:
        raise pa.ArrowInvalid(f"The footer has no {key}.")


def write(
    path: Path, table: pa.Table, note: dict[str, Any] | None = None, row_group_size: int | None = None, **options: Any
) -> None:
    """Dictionary columns are written as their values, so every reader sees plain types."""
    options = {"compression": "zstd", "compression_level": 1, "write_page_checksum": True} | options
    with pq.ParquetWriter(path, table.schema, store_schema=False, **options) as writer:
        writer.write_table(table, row_group_size)
        writer.add_key_value_metadata({_NOTE: json.dumps(note or {}), _CHECKSUM: "0" * _DIGITS})
    with path.open("r+b") as file:
        at, digits = _checksum(file)
        file.seek(at)
        file.write(digits)


@contextmanager
def opened(path: Path, **options: Any) -> Iterator[pq.ParquetFile]:
    """One version of the file, even if it is replaced meanwhile."""
    with pa.OSFile(str(path)) as source, _damage_reported(path):
        yield pq.ParquetFile(source, page_checksum_verification=True, **options)


def note(file: pq.ParquetFile) -> dict[str, Any]:
    """Inside `opened`, asking for an entry that it lacks reports the file as damaged."""
    return _Note(json.loads((file.metadata.metadata or {}).get(_NOTE.encode(), b"{}")))


def verify(path: Path) -> None:
    """Reads every byte, and raises DamagedFileError unless all are as they were written."""
    with path.open("rb") as source, _damage_reported(path):
        file = pq.ParquetFile(source, page_checksum_verification=True)
        if written := (file.metadata.metadata or {}).get(_CHECKSUM.encode()):
            if written != _checksum(source)[1]:
                raise DamagedFileError(path)
        else:  # DuckDB wrote it
            for _ in file.iter_batches():
                pass


def _checksum(file: BinaryIO) -> tuple[int, bytes]:
    """Where the checksum's digits lie, and the checksum of all the other bytes."""
    file.seek(0)
    view = memoryview(content := file.read())
    at = content.rfind(_CHECKSUM.encode()) + len(_CHECKSUM) + 2  # Thrift puts a type and a length before a value
    return at, b"%08x" % zlib.crc32(view[at + _DIGITS :], zlib.crc32(view[:at]))


@contextmanager
def _damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, UnicodeDecodeError, json.JSONDecodeError) as error:
        raise DamagedFileError(path) from error
    except OSError as error:
        if error.errno not in (None, errno.EIO):  # Arrow gives no number to bytes that it can't make sense of
            raise
        raise DamagedFileError(path) from error
