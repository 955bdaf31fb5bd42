"""The front page: volume, the top and rising entities, and the health of the sources."""

from dataclasses import asdict, replace

from flask import Blueprint, Response

from ..jobs import status
from ..warehouse import questions
from ..warehouse.answers import Answer
from ..warehouse.coverage import suitable_period
from ..warehouse.store import Store
from .addresses import drop_blanks, typed, whole_number
from .current import warehouse
from .panels import respond, row_limit
from .scope import read_scope

blueprint = Blueprint("overview", __name__)
blueprint.before_request(drop_blanks)


@blueprint.get("/")
def page() -> Response:
    ask, store, as_csv = warehouse().ask, warehouse().store, bool(typed("csv"))
    health = {"sources": lambda: _health(store, as_csv)}
    if not warehouse().snapshot.mentions:  # the sources may show why
        return respond("overview.html", health)
    scope = read_scope()
    filters, own = scope.filters, scope.own
    limit, per = row_limit(8 if filters.by else 12), ask(suitable_period, filters)
    stacked = replace(filters, by=filters.by or "source")
    recent = replace(filters, since=None) if scope.last else filters
    days, baseline = whole_number("days", 3650) or 7, whole_number("baseline_days", 3650) or 28
    asked = {
        "volume": lambda: ask(questions.volume, stacked, per=per),
        "top": lambda: ask(questions.top, filters, limit=limit, own=own),
        "rising": lambda: ask(questions.rising, recent, days=days, baseline_days=baseline, limit=limit, own=own),
    }
    return respond("overview.html", asked | health, scope=scope, limit=limit, per=per, stacked_by=stacked.by)


def _health(store: Store, as_csv: bool) -> Answer:
    columns = list(status.COLUMNS["csv"])
    rows = [
        dict(zip(columns, status.as_row(each, "csv"), strict=True)) if as_csv else asdict(each)
        for each in status.source_health(store)
    ]
    return Answer(columns, rows, [] if rows else ["No source has been crawled or imported yet."])
