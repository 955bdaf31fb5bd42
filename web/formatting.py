"""How values are written on a page."""

from flask import Blueprint

from ..text.languages import LANGUAGES

blueprint = Blueprint("formatting", __name__)


@blueprint.app_template_filter()
def number(value: float | None) -> str:
    return "–" if value is None else f"{value:,.0f}"


@blueprint.app_template_filter()
def percent(share: float | None) -> str:
    if share is None:
        return "–"
    return "<0.01%" if 0 < share < 0.0001 else f"{share:.2%}" if 0 < share < 0.01 else f"{share:.1%}"


@blueprint.app_template_filter()
def language_name(code: str) -> str:
    return LANGUAGES[code].name if code in LANGUAGES else code
