"""The way in: a name, and each language's tasks."""

from urllib.parse import quote

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...review.labels import progress
from ...review.records import checked_name
from ...text.languages import LANGUAGES
from ..current import store
from .guideline import guideline
from .routes import IN_LANGUAGE, NAME_COOKIE, blueprint, signed_in, task_page

_A_YEAR = 365 * 24 * 3600


@blueprint.get("/")
def home() -> str:
    if not (who := signed_in()):
        return name()
    languages = [(code, guideline(code), progress(store(), code, who)) for code in LANGUAGES]
    return render_template("annotate/home.html", who=who, languages=languages)


@blueprint.get("/name")
def name() -> str:
    return render_template("annotate/name.html", who=signed_in(), then=url_for(".home"))


@blueprint.post("/name")
def set_name() -> ResponseReturnValue:
    then, start = request.form.get("then", ""), url_for(".home")
    response = redirect(then if then.startswith(start) and then.isprintable() else start, 303)
    who = checked_name(request.form["name"])
    response.set_cookie(NAME_COOKIE, quote(who), max_age=_A_YEAR, path=start, httponly=True, samesite="Lax")
    return response


@blueprint.get(f"{IN_LANGUAGE}/guideline")
def guideline_page(language: str) -> str:
    return task_page("guideline", language)
