"""Finds the files to import, and reads each by its format."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ...errors import HewalError
from ...text.tables import BadRow, Columns, Row, scan_table
from ...text.tables.streams import EXCERPT, MAX_RATIO, MAX_ROW, ROW_TOO_LONG, format_of, in_proportion, open_text
from .json_records import json_rows

_PARQUET_ALLOWANCE = 256 << 20
_PARQUET_BATCH = 32  # rows: few, since each may be as long as an article can be


def find_files(paths: Sequence[Path], store: Path) -> Iterator[Path]:
    """The files named, and those in the folders named, but for hidden files and the store's own."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for folder, folders, names in os.walk(path, onerror=_raise):
            folders[:] = sorted(name for name in folders if _shown(name) and not Path(folder, name).samefile(store))
            yield from (Path(folder, name) for name in sorted(names) if _shown(name))


def read_rows(path: Path, columns: Columns) -> Iterator[Row | BadRow]:
    """Raises EOFError where the file is cut short, and HewalError where it can't be read on."""
    return READERS[format_of(path)](path, columns)


def _parquet_rows(path: Path, columns: Columns) -> Iterator[Row | BadRow]:
    try:
        with pa.OSFile(str(path)) as source:
            file = pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
            names = file.schema_arrow.names
            if columns.missing(names):
                raise columns.not_found(path, [names])
            matches = [(field, names[position]) for field, position in columns.match(names)]
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if sum(group.total_byte_size for group in groups) > _PARQUET_ALLOWANCE + MAX_RATIO * source.size():
                raise HewalError(f"{path} expands over {MAX_RATIO} times, like a compression bomb.")
            batches = file.iter_batches(_PARQUET_BATCH, columns=list({name for _, name in matches}), use_threads=False)
            records = (record for batch in batches for record in _in_microseconds(batch).to_pylist())
            for number, record in enumerate(in_proportion(records, path), 1):
                yield Row(
                    number, {field: record[name] for field, name in matches if record[name] not in (None, "")}, record
                )
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise HewalError(f"{path} is not a Parquet file, or is damaged ({str(error).strip()[:EXCERPT]}).") from error


def _in_microseconds(batch: pa.RecordBatch) -> pa.RecordBatch:
    """pandas writes nanoseconds, which a datetime can't hold."""
    fields = [
        field.with_type(pa.timestamp("us", field.type.tz)) if pa.types.is_timestamp(field.type) else field
        for field in batch.schema
    ]
    return batch.cast(pa.schema(fields), safe=False)


def _text_file(path: Path, _columns: Columns) -> Iterator[Row | BadRow]:
    with open_text(path) as file:
        text = file.read(MAX_ROW)
    if len(text) == MAX_ROW:
        yield BadRow(1, ROW_TOO_LONG, text[:EXCERPT], too_long=True)
    else:
        yield Row(1, {"text": "\n".join(filter(None, map(str.strip, text.split("\n"))))}, text)


def _shown(name: str) -> bool:
    return not name.startswith((".", "~$"))  # Excel keeps ~$news.xlsx beside an open workbook


def _raise(error: OSError) -> None:
    raise error


READERS: dict[str, Callable[[Path, Columns], Iterator[Row | BadRow]]] = {
    "jsonl": partial(json_rows, one_a_line=True),
    "ndjson": partial(json_rows, one_a_line=True),
    "json": partial(json_rows, one_a_line=False),
    "csv": scan_table,
    "tsv": scan_table,
    "xlsx": scan_table,
    "parquet": _parquet_rows,
    "txt": _text_file,
}
