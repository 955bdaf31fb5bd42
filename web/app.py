"""Puts the pages together."""

from flask import Flask

from ..warehouse.store import Store
from . import addresses, annotate, article, charts, entity, failures, formatting, overview, search, sql
from .current import Latest
from .guard import Guard, add_headers

_LARGEST_REQUEST = 1 << 20  # a view that takes uploads raises `request.max_content_length`


def create_app(store: Store, guard: Guard | None = None) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    app.extensions["hewal"] = Latest(store)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.before_request((guard or Guard()).check)
    app.after_request(add_headers)
    for part in (addresses, charts, failures, formatting, overview, search, entity, article, sql, annotate):
        app.register_blueprint(part.blueprint)
    return app
