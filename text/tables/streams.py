"""Opens users' files, gzipped or not, within limits that no file can talk its way past."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, AnyStr, TypeVar, cast

from isal import igzip, isal_zlib

from ...errors import HewalError

MAX_ROW = 8 << 20  # bytes or characters: room for the longest article, written in \u escapes
ROW_TOO_LONG = f"The row is longer than {MAX_ROW >> 20} MB."
EXCERPT = 200  # how much is kept of a row that is too long
NOT_UTF8 = re.compile("[\0\ud800-\udfff]")  # what `open_text` makes of UTF-16 and of other encodings
_GZIP_ALLOWANCE, _GZIP_RATIO = 2 << 30, 200
_ROW_ALLOWANCE = 250_000
_BLOCK = 1 << 16

T = TypeVar("T")


def format_of(path: Path) -> str:
    """`csv` for News.CSV and for news.csv.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix[1:]


def open_bytes(path: Path) -> io.BufferedReader:
    """Reading a gzip file raises EOFError where it was cut short."""
    return cast(io.BufferedReader, igzip.open(path)) if _is_gzip(path) else path.open("rb", _BLOCK)


def open_text(path: Path) -> IO[str]:
    """Bytes that aren't UTF-8 become lone surrogates, so that they spoil only their own row."""
    return io.TextIOWrapper(open_bytes(path), "utf-8-sig", "surrogateescape")


def check_gzip(path: Path) -> None:
    """Refuses a damaged file before any row is believed: its checksum comes last, and wrong text can look right."""
    if not _is_gzip(path):
        return
    expanded = 0
    with path.open("rb") as packed, igzip.open(packed) as file, suppress(EOFError):  # what precedes a cut is sound
        try:
            while block := file.read(_BLOCK):
                expanded += len(block)
                if expanded > _GZIP_ALLOWANCE + _GZIP_RATIO * packed.tell():
                    raise HewalError(f"{path} expands over {_GZIP_RATIO} times, like a gzip bomb.")
        except (igzip.BadGzipFile, isal_zlib.error) as error:
            raise HewalError(f"{path} is a damaged gzip file ({error}).") from error


def lines_of(file: IO[AnyStr], path: Path) -> Iterator[AnyStr]:
    """Lines with their ends. One longer than MAX_ROW comes in pieces of that length."""
    return in_proportion(iter(partial(file.readline, MAX_ROW), file.read(0)), path)


def in_proportion(rows: Iterator[T], path: Path) -> Iterator[T]:
    """Stops where a compressed file has given far more rows than a real one of its size could."""
    yield from islice(rows, _ROW_ALLOWANCE + path.stat().st_size)
    if next(rows, None):
        raise HewalError(f"{path} has more rows than bytes, like a compression bomb.")


def _is_gzip(path: Path) -> bool:
    if path.exists() and not path.is_file():
        raise HewalError(f"{path} is not a regular file.")
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"
