"""A page is made of panels, each the answer to one question. They are worked out together and sent as they finish."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from flask import Response, stream_template

from ..errors import HewalError
from ..warehouse import exports
from ..warehouse.questions import Answer
from .addresses import chosen, typed, whole_number
from .current import edition
from .scope import choices

MOST_ROWS = 1000
_SEND = "<!-- send -->"  # a template writes this just before it waits for an answer


class Panel:
    def __init__(self, answer: Future[Answer]) -> None:
        self._answer = answer

    def wait(self) -> tuple[Answer, str | None]:
        """The answer, or why there is none. The page's other panels stand either way."""
        try:
            return self._answer.result(), None
        except HewalError as error:
            return Answer([], []), str(error)


def row_limit(usual: int) -> int:
    return whole_number("limit", MOST_ROWS) or (MOST_ROWS if typed("csv") else 100 if typed("only") else usual)


def respond(template: str, asked: Mapping[str, Callable[[], Answer]], **values: Any) -> Response:
    """The page; or with `only=PANEL` that panel alone; or with `csv=PANEL` its rows."""
    if name := chosen("csv", list(asked)):
        answer = asked[name]()
        return download(name, answer.columns, answer.tuples())
    only = chosen("only", list(asked))
    pool = ThreadPoolExecutor(len(asked))
    panels = {name: Panel(pool.submit(ask)) for name, ask in asked.items() if only in (None, name)}
    pool.shutdown(wait=False)
    pieces = stream_template(template, panels=panels, choices=edition().ask(choices), **values)
    return Response(_gathered(pieces), mimetype="text/html")


def download(name: str, columns: Sequence[str], rows: exports.Rows) -> Response:
    content = exports.BOM + "".join(exports.csv_lines(columns, rows))
    disposition = f"attachment; filename=hewal-{name}.csv"
    return Response(content, mimetype="text/csv", headers={"Content-Disposition": disposition})


def _gathered(pieces: Iterable[str]) -> Iterator[str]:
    """Jinja yields thousands of scraps, and each would be a write to the socket."""
    ready: list[str] = []
    for piece in pieces:
        ready.append(piece)
        if _SEND in piece:
            yield "".join(ready)
            ready = []
    yield "".join(ready)
