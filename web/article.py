"""An article with its entities highlighted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from ..errors import HewalError
from ..warehouse import questions
from ..warehouse.database import Row
from ..warehouse.entities.names import NAME_LABELS
from ..warehouse.literals import literal
from .addresses import chosen, typed
from .current import warehouse
from .panels import download

blueprint = Blueprint("article", __name__)

_MOST_COPIES = 100
_COLUMNS = ("field", "start_char", "end_char", "surface", "label", "entity_id", "name", "english", "confidence")


class Piece(NamedTuple):
    start: int
    text: str
    mention: Row | None


@blueprint.get("/article/<path:article_id>")
def page(article_id: str) -> ResponseReturnValue:
    try:
        article, mentions = questions.article(warehouse(), article_id)
    except HewalError as error:
        if error.__cause__:  # the store couldn't be read
            raise
        abort(404, str(error))
    if chosen("csv", ["mentions"]):
        return download("mentions", _COLUMNS, [[each[column] for column in _COLUMNS] for each in mentions])
    counts = Counter(each["entity_id"] for each in mentions)
    entities = {each["entity_id"]: each | {"mentions": counts[each["entity_id"]]} for each in mentions}
    fields = {
        field: list(paragraphs(article[field] or "", [each for each in mentions if each["field"] == field]))
        for field in ("title", "text")
    }
    return render_template(
        "article.html",
        article=article,
        fields=fields,
        entities=sorted(entities.values(), key=lambda each: (each["label"] not in NAME_LABELS, -each["mentions"])),
        tagged=bool(mentions or warehouse().rows(f"FROM tagged_articles WHERE article_id = {literal(article_id)}")),
        copies=_copies(article_id),
        shown=typed("show"),
    )


def paragraphs(text: str, mentions: Sequence[Row]) -> Iterator[list[Piece]]:
    """The lines of a text, cut at the edges of its mentions. These are in reading order, and none spans two lines."""
    waiting, place = list(reversed(mentions)), 0
    for line in text.split("\n"):
        end, pieces = place + len(line), []
        while waiting and waiting[-1]["start_char"] < end:
            mention = waiting.pop()
            if (start := mention["start_char"]) >= place:
                stop = min(mention["end_char"], end)
                pieces += [Piece(place, text[place:start], None), Piece(start, text[start:stop], mention)]
                place = stop
        if line.strip():
            yield [piece for piece in [*pieces, Piece(place, text[place:end], None)] if piece.text]
        place = end + 1


def _copies(article_id: str) -> list[Row]:
    """A story goes by the id of one of its articles, which has no row in `stories`."""
    wanted = literal(article_id)
    found = warehouse().rows(f"SELECT story_id FROM stories WHERE article_id = {wanted}")
    story = literal(found[0]["story_id"]) if found else wanted
    members = warehouse().rows(f"SELECT article_id FROM stories WHERE story_id = {story} LIMIT {_MOST_COPIES}")
    if not members:
        return []
    return warehouse().rows(
        f"""SELECT article_id, source, published_on FROM tagged_articles
        WHERE article_id IN ({", ".join(literal(row["article_id"]) for row in members)}, {story})
            AND article_id <> {wanted}
        ORDER BY published_on, article_id"""
    )
