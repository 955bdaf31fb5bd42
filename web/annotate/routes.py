"""What the annotators' pages share: who is working, in which language, and what their browser sent."""

from typing import Any, TypeVar
from urllib.parse import unquote

from flask import Blueprint, abort, render_template, request

from ...errors import HewalError
from ...review.records import Sentence, Spans, checked_name, token_offsets
from ...text.languages import LANGUAGES
from .guideline import guideline

T = TypeVar("T")

blueprint = Blueprint("annotate", __name__, url_prefix="/annotate", template_folder="templates", static_folder="static")

IN_LANGUAGE = f"/<any({', '.join(LANGUAGES)}):language>"
NAME_COOKIE = "hewal-annotator"


def signed_in() -> str:
    return unquote(request.cookies.get(NAME_COOKIE, ""))


def task_page(template: str, language: str, **values: Any) -> str:
    """The page, once its reader has given a name."""
    if not (who := signed_in()):
        return render_template("annotate/name.html", then=request.full_path.removesuffix("?"))
    shared = {"who": who, "language": language, "labels": LANGUAGES[language].labels, "guide": guideline(language)}
    return render_template(f"annotate/{template}.html", **shared, **values)


def sent(name: str, kind: type[T], default: T | None = None) -> T:
    body = request.get_json()
    value = body.get(name, default) if isinstance(body, dict) else None
    if not isinstance(value, kind):
        abort(400, f"The request needs `{name}`, as {kind.__name__}.")
    if isinstance(value, str) and any("\ud800" <= letter <= "\udfff" for letter in value):
        abort(400, f"`{name}` isn't valid text.")
    return value


def sender() -> str:
    """Each action carries its author's name, since another tab may have changed the cookie."""
    return checked_name(sent("who", str))


def sent_spans() -> list[list[Any]]:
    spans = sent("spans", list)
    if not all(isinstance(span, list) and len(span) == 3 for span in spans):
        raise HewalError("A span is a start, an end and a label.")
    return spans


def for_editor(sentence: Sentence, spans: Spans) -> dict[str, Any]:
    return {"id": sentence.sentence_id, "text": sentence.text, "words": token_offsets(sentence), "spans": spans}
