"""A view is its address: reads the parameters, and writes the addresses of neighbouring views."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from ..errors import HewalError
from ..text.spelling import latin_digits

blueprint = Blueprint("addresses", __name__)

# They are named as the commands' options are, and follow the reader from page to page.
FILTERS = (
    *("last", "since", "until", "source", "collection", "section", "language", "label", "min_confidence"),
    *("with", "with_text", "by", "stories", "own"),
)
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(FILTERS=FILTERS))
_MOST_VALUES = 200


def typed(name: str) -> str | None:
    return request.args.get(name, "").strip() or None


def all_typed(name: str) -> tuple[str, ...]:
    values = tuple(dict.fromkeys(filter(None, map(str.strip, request.args.getlist(name)))))
    if len(values) > _MOST_VALUES:
        raise HewalError(f"`{name}` may be given {_MOST_VALUES} times at most.")
    return values


def ticked(name: str) -> bool:
    return (typed(name) or "0").lower() not in ("0", "false", "no", "off")


def chosen(name: str, choices: Sequence[str]) -> str | None:
    if (value := typed(name)) is not None and value not in choices:
        raise HewalError(f"`{name}` is one of {', '.join(choices)}, not {value!r}.")
    return value


def whole_number(name: str, most: int) -> int | None:
    if (value := typed(name)) is None:
        return None
    digits = latin_digits(value)
    if not (digits.isdecimal() and len(digits) < 10 and 0 < int(digits) <= most):
        raise HewalError(f"`{name}` is a whole number from 1 to {most:,}, not {value!r}.")
    return int(digits)


@blueprint.app_template_global()
def here(**changes: Any) -> str:
    """This view with some parameters changed. None removes one."""
    return _address(url_for(request.endpoint or "", **request.view_args or {}), request.args.to_dict(False) | changes)


@blueprint.app_template_global()
def filtered(endpoint: str, **parameters: Any) -> str:
    """Another page under the same filters."""
    return _address(url_for(endpoint), parameters | _filters() | parameters)


def drop_blanks() -> Response | None:
    """A form sends its empty fields too, which would clutter the address that people pass on."""
    return redirect(here()) if any(not value for _, value in request.args.items(multi=True)) else None


def _filters() -> dict[str, list[str]]:
    return {name: values for name, values in request.args.lists() if name in FILTERS}


def _address(path: str, parameters: Mapping[str, Any]) -> str:
    listed = {name: values if isinstance(values, list | tuple) else [values] for name, values in parameters.items()}
    query = urlencode([(name, value) for name, values in listed.items() for value in values if value])
    return f"{path}?{query}" if query else path
