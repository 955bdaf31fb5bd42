"""The front page."""

from flask import Blueprint, render_template

blueprint = Blueprint("overview", __name__)


@blueprint.get("/")
def page() -> str:
    return render_template("base.html")
