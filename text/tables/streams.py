"""Opens users' files, gzipped or not, within limits that no file can talk its way past."""

import gzip
import io
import re
import stat
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import IO, AnyStr, TypeVar, cast

from isal import igzip, isal_zlib

from ...errors import HewalError

MAX_ROW = 8 << 20  # bytes or characters: room for the longest article, written in \u escapes
ROW_TOO_LONG = f"The row is longer than {MAX_ROW >> 20} MB."
EXCERPT = 200  # how much is kept of a row that is too long
NOT_UTF8 = re.compile("[\0\ud800-\udfff]")  # what `open_text` makes of UTF-16 and of other encodings
MAX_RATIO = 200  # of a compressed file's content to its size, beyond an allowance; news compresses about 5 times
_GZIP_ALLOWANCE = 2 << 30
_ROW_ALLOWANCE = 250_000
_BLOCK = 1 << 16

T = TypeVar("T")


def format_of(path: Path) -> str:
    """`csv` for News.CSV and for news.csv.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix[1:]


def open_bytes(path: Path) -> io.BufferedReader:
    """Reading a gzip file raises EOFError where it was cut short."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise HewalError(f"{path} is not a regular file.")
    with path.open("rb") as file:
        if file.read(2) != b"\x1f\x8b":
            return io.BufferedReader(io.FileIO(path), _BLOCK)
    # isal is far faster, but only the standard library gives every byte before a cut.
    library = igzip if _is_whole(path, status.st_mtime_ns, status.st_size) else gzip
    return cast(io.BufferedReader, library.open(path))


def open_text(path: Path) -> IO[str]:
    """Bytes that aren't UTF-8 become lone surrogates, so that they spoil only their own row."""
    return io.TextIOWrapper(open_bytes(path), "utf-8-sig", "surrogateescape")


def lines_of(file: IO[AnyStr], path: Path) -> Iterator[AnyStr]:
    """Lines with their ends. One longer than MAX_ROW comes in pieces of that length."""
    return in_proportion(iter(partial(file.readline, MAX_ROW), file.read(0)), path)


def in_proportion(rows: Iterator[T], path: Path) -> Iterator[T]:
    """Stops where a compressed file has given far more rows than a real one of its size could."""
    yield from islice(rows, _ROW_ALLOWANCE + path.stat().st_size)
    if next(rows, None):
        raise HewalError(f"{path} has more rows than bytes, like a compression bomb.")


@lru_cache(maxsize=1)
def _is_whole(path: Path, *_version: int) -> bool:
    """Refuses a damaged gzip before any row is believed: its checksum comes last, and wrong text can look right."""
    expanded = 0
    with path.open("rb") as packed, igzip.open(packed) as file:
        try:
            while block := file.read(_BLOCK):
                expanded += len(block)
                if expanded > _GZIP_ALLOWANCE + MAX_RATIO * packed.tell():
                    raise HewalError(f"{path} expands over {MAX_RATIO} times, like a gzip bomb.")
        except EOFError:
            return False
        except (igzip.BadGzipFile, isal_zlib.error) as error:  # pyright: ignore[reportGeneralTypeIssues]
            raise HewalError(f"{path} is a damaged gzip file ({error}).") from error
    return True
