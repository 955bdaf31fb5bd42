"""One import: every row of every file becomes an article, is known already, or is written to the rejects file."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from ...errors import HewalError
from ...text.dates import DateOrder, find_zone, order_shown
from ...text.tables import BadRow, Columns, Row
from ...text.tables.streams import format_of
from ...warehouse.schema import Article
from ...warehouse.store import Store, StorePath
from ..catalogue import all_sources
from .batches import BatchWriter
from .fields import columns_for
from .formats import READERS, find_files, read_rows
from .records import ArticleMaker, Options
from .rejects import HARMLESS, Reason, RejectedError, Rejects

_FORMATS = f"Hewal imports {', '.join(READERS)}, and gzip of those that are text"
_REJECT_ALLOWANCE = 100_000


@dataclass(frozen=True)
class Summary:
    added: int
    known: int  # stored already, removed by an operator, or repeated in the files
    rejected: dict[Reason, int]
    examples: dict[Reason, str]  # the first of each reason, with its place
    rejects_file: Path | None

    @property
    def failure(self) -> str | None:
        """Why the user must look: an article may have been missed, or the files held none."""
        faults = [example for reason, example in self.examples.items() if reason not in HARMLESS]
        return faults[0] if faults else None if self.added or self.known else "The files hold no article to import."

    def __str__(self) -> str:
        sentence = f"Added {self.added:,} article{'s' * (self.added != 1)}"
        sentence += f"; {self.known:,} already stored or repeated." if self.known else "."
        if self.rejected:
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.rejected.items())
            sentence += f" Rejected {sum(self.rejected.values()):,} ({reasons}): see {self.rejects_file}"
        return sentence


def import_files(
    store: StorePath,
    paths: Sequence[str | os.PathLike[str]],
    options: Options | None = None,
    *,
    rejects_file: Path | None = None,
    on_article: Callable[[], object] = lambda: None,
) -> Summary:
    """A bad row or file stops nothing else: see `Summary.failure`. Running it again adds only what is missing."""
    options, named = options or Options(), [Path(path) for path in paths]
    columns = columns_for(options.columns)
    _check(named, options, rejects_file)
    store = Store.open(store, create=True)
    sources = all_sources(store)
    default = store.root / "rejects" / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}-{os.getpid()}.jsonl"
    with closing(Rejects(rejects_file or default)) as rejects, closing(BatchWriter(store)) as writer:
        for path in find_files(named, store.root):
            if path.resolve() == rejects.path.resolve():
                continue
            maker = ArticleMaker(options, sources, partial(_date_order, path, columns))
            for article, encoded in _articles(path, columns, maker, rejects):
                writer.add(article, encoded)
                on_article()
    written = rejects.path if rejects.counts else None
    return Summary(writer.added, writer.offered - writer.added, dict(rejects.counts), rejects.first, written)


def _check(paths: Sequence[Path], options: Options, rejects_file: Path | None) -> None:
    for path in paths:
        if not path.exists():
            raise HewalError(f"There is no file or folder at {path}.")
        if not path.is_dir() and format_of(path) not in READERS:
            raise HewalError(f"The format of {path} is unknown by its name: {_FORMATS}.")
        if rejects_file and rejects_file.exists() and rejects_file.resolve().is_relative_to(path.resolve()):
            raise HewalError(f"--rejects would overwrite {rejects_file}, which is among the files to import.")
    if options.time_zone:
        find_zone(options.time_zone)


def _articles(path: Path, columns: Columns, maker: ArticleMaker, rejects: Rejects) -> Iterator[tuple[Article, bytes]]:
    faults = 0
    for row in _rows(path, columns, rejects):
        try:
            if isinstance(row, BadRow):
                raise RejectedError(Reason.TOO_LONG if row.too_long else Reason.UNPARSABLE, row.problem)
            yield maker.make(row.fields)
        except RejectedError as rejected:
            original = None if rejected.reason == Reason.TOO_LONG and isinstance(row, Row) else row.original
            rejects.add(rejected.reason, rejected.detail, path, row.line, original, row.sheet)
            faults += 1
            # A small file must not fill the disk with rejects.
            if faults % _REJECT_ALLOWANCE == 0 and faults > path.stat().st_size / 8:
                rejects.add(Reason.UNREADABLE_FILE, f"{path} was left after {faults:,} rejects.", path, row.line + 1)
                return


def _rows(path: Path, columns: Columns, rejects: Rejects) -> Iterator[Row | BadRow]:
    """The rows that can be read. What stops the reading is one more reject."""
    if format_of(path) not in READERS:
        rejects.add(Reason.OTHER_FORMAT, f"{_FORMATS}.", path, 1)
        return
    line = 0
    try:
        for row in read_rows(path, columns):
            line = row.line
            yield row
    except EOFError:
        rejects.add(Reason.UNREADABLE_FILE, f"{path} is cut short after line {line:,}.", path, line + 1)
    except (HewalError, OSError) as error:
        rejects.add(Reason.UNREADABLE_FILE, str(error), path, line + 1)


def _date_order(path: Path, columns: Columns) -> DateOrder | None:
    """The order of day and month that a file's other dates show, if they agree."""
    orders: set[DateOrder | None] = set()
    with suppress(EOFError, HewalError, OSError):  # the import itself reports these
        for row in read_rows(path, columns):
            if isinstance(row, Row) and isinstance(written := row.fields.get("published"), str):
                orders.add(order_shown(written))
    orders.discard(None)
    return orders.pop() if len(orders) == 1 else None
