"""How values are written on a page."""

import re
from datetime import UTC, datetime

from flask import Blueprint
from markupsafe import Markup

from ..text.languages import LANGUAGES
from ..text.spelling import ZWNJ

blueprint = Blueprint("formatting", __name__)

_ARABIC = "\\u0600-\\u06ff\\u0750-\\u077f\\ufb50-\\ufdff\\ufe70-\\ufefc"
_ARABIC_RUN = re.compile(f"([{_ARABIC}](?:[{_ARABIC}\\d {ZWNJ}]*[{_ARABIC}])?)")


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


@blueprint.app_template_filter()
def group_name(group: str, by: str | None) -> str:
    return language_name(group) if by == "language" else group


@blueprint.app_template_filter()
def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@blueprint.app_template_filter()
def ago(moment: datetime | None) -> str:
    if moment is None:
        return "–"
    minutes = int((datetime.now(UTC) - moment).total_seconds() // 60)
    for unit, length in (("day", 24 * 60), ("hour", 60), ("minute", 1)):
        if minutes >= length:
            return f"{counted(minutes // length, unit)} ago"
    return "just now"


@blueprint.app_template_filter()
def isolated(sentence: str) -> Markup:
    """An English sentence, whose Sorani or Farsi names would otherwise pull the numbers beside them out of order."""
    parts = _ARABIC_RUN.split(sentence)
    return Markup().join(Markup("<bdi>{}</bdi>").format(part) if at % 2 else part for at, part in enumerate(parts))


@blueprint.app_template_test()
def web_address(url: str | None) -> bool:
    """An imported `url` may be anything, `javascript:` included."""
    return bool(url and url.lower().startswith(("http://", "https://")))
