"""A page is made of panels, each the answer to one question. They are worked out together and sent as they finish."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from flask import Response, stream_template

from ..errors import HewalError
from ..warehouse import exports
from ..warehouse.answers import Answer
from ..warehouse.database import Row
from .addresses import chosen, typed, whole_number
from .current import warehouse
from .scope import choices

MOST_ROWS = 1000
_SEND = "<!-- send -->"  # a template writes this just before it waits for an answer


class Panels:
    def __init__(self, asked: Mapping[str, Callable[[], Answer]]) -> None:
        pool = ThreadPoolExecutor(len(asked))
        self._answers = {name: pool.submit(ask) for name, ask in asked.items()}
        pool.shutdown(wait=False)
        self._said: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name in self._answers

    def wait(self, name: str) -> tuple[list[Row], list[str], str | None]:
        """A panel's rows, the notes that the page hasn't given yet, and the error if the question failed."""
        try:
            answer = self._answers[name].result()
        except HewalError as error:  # the other panels still stand
            return [], [], str(error)
        reason = [] if answer.rows else answer.notes[-1:]  # why there are none
        notes = [note for note in answer.notes if note not in self._said or note in reason]
        self._said.update(notes)
        return answer.rows, notes, None


def row_limit(usual: int) -> int:
    return whole_number("limit", MOST_ROWS) or (MOST_ROWS if typed("csv") else 100 if typed("only") else usual)


def respond(template: str, asked: Mapping[str, Callable[[], Answer]], **values: Any) -> Response:
    """The page; or with `only=PANEL` that panel alone; or with `csv=PANEL` its rows."""
    if name := chosen("csv", list(asked)):
        answer = asked[name]()
        return download(name, answer.columns, answer.tuples())
    only = chosen("only", list(asked))
    panels = Panels({only: asked[only]} if only else asked)
    pieces = stream_template(template, panels=panels, choices=warehouse().ask(choices), **values)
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
