"""How far annotators agree, and the page that settles where they don't."""

from typing import Any

from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue

from ...errors import HewalError
from ...review import settings
from ...review.agreement import agreement, disagreements, settle
from ...review.labels import progress
from ..current import store
from .routes import IN_LANGUAGE, blueprint, for_editor, sender, sent, sent_spans, task_page


@blueprint.get(f"{IN_LANGUAGE}/agreement")
def agreement_page(language: str) -> str:
    figures = {"pairs": agreement(store(), language), "progress": progress(store(), language)}
    return task_page("agreement", language, share=settings.double_share(store()), **figures)


@blueprint.post(f"{IN_LANGUAGE}/agreement")
def set_share(language: str) -> ResponseReturnValue:
    percent = request.form.get("percent", type=float)
    if percent is None or not 0 <= percent <= 100:
        raise HewalError("The share is a number from 0 to 100.")
    settings.set_double_share(store(), percent / 100)
    return redirect(url_for(".agreement_page", language=language), 303)


@blueprint.get(f"{IN_LANGUAGE}/settle")
def settle_page(language: str) -> str:
    return task_page("settle", language)


@blueprint.post(f"{IN_LANGUAGE}/settle/next")
def next_disagreement(language: str) -> dict[str, Any]:
    """The editor starts from the names on which everyone agrees."""
    disputes = disagreements(store(), language)
    if not disputes:
        return {"task": None, "left": 0}
    sentence, readings = disputes[sent("skipped", int) % len(disputes)]
    agreed = tuple(sorted(set.intersection(*map(set, readings.values()))))
    return {"task": for_editor(sentence, agreed) | {"readings": list(readings.items())}, "left": len(disputes)}


@blueprint.post(f"{IN_LANGUAGE}/settle/save")
def save_settlement(language: str) -> dict[str, Any]:
    settle(store(), sent("id", str), sender(), sent_spans())
    return {}
