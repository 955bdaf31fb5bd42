"""Errors as a page for people, and as JSON for scripts that ask for it."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from ..errors import HewalError

blueprint = Blueprint("failures", __name__)


@blueprint.app_errorhandler(HewalError)
def bad_input(error: HewalError) -> ResponseReturnValue:
    return _explain("That didn't work", str(error), 400)


@blueprint.app_errorhandler(HTTPException)
def refused(error: HTTPException) -> ResponseReturnValue:
    return _explain(error.name, error.description or "", error.code or 500)


def _explain(heading: str, message: str, status: int) -> ResponseReturnValue:
    if request.is_json or request.accept_mimetypes.best == "application/json":
        return {"error": message}, status
    return render_template("error.html", heading=heading, message=message), status
