"""Parquet files that carry a small JSON note in their footer."""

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
        super().__init__(f"{path} is damaged: run `hewal check`.")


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
        except (pa.ArrowInvalid, OSError) as error:
            raise DamagedFileError(path) from error


def note(file: pq.ParquetFile) -> dict[str, Any]:
    return json.loads((file.metadata.metadata or {}).get(_NOTE.encode(), b"{}"))
