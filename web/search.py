"""Search: the entities that a typed name may mean, and the way to the same words as a phrase."""

from flask import Blueprint, redirect, render_template
from flask.typing import ResponseReturnValue

from ..text.languages import find_language
from ..warehouse.entities.lookup import Meaning, meanings, suggest
from ..warehouse.filters import checked_phrase
from .addresses import chosen, drop_blanks, filtered, typed
from .current import warehouse
from .panels import download

blueprint = Blueprint("search", __name__)
blueprint.before_request(drop_blanks)

_QUOTES = '"«»“”'
_COLUMNS = ("entity_id", "name", "english", "label", "language", "mentions")


@blueprint.get("/search")
def page() -> ResponseReturnValue:
    words = typed("q") or ""
    if phrase := quoted(words):
        return redirect(filtered("entity.page", text=phrase))
    exact, near = _names(checked_phrase(words)) if words else ([], [])
    if chosen("csv", ["names"]):
        return download("names", _COLUMNS, [[getattr(each, name) for name in _COLUMNS] for each in exact + near])
    return render_template("search.html", searched=words, exact=exact, near=near)


def quoted(words: str) -> str | None:
    """Words in quotation marks are a phrase, and not a name."""
    return words[1:-1].strip() if len(words) > 2 and words[0] in _QUOTES and words[-1] in _QUOTES else None


def _names(words: str) -> tuple[list[Meaning], list[Meaning]]:
    language = find_language(name).code if (name := typed("language")) else None
    exact = warehouse().ask(meanings, words, language=language)
    near = warehouse().ask(suggest, words, language=language, limit=20)
    return exact, [each for each in near if each.entity not in {meaning.entity for meaning in exact}]
