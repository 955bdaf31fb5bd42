"""The read-only SQL page. `warehouse.sandbox` runs the query, and enforces every limit."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ..errors import HewalError
from ..warehouse.database import Warehouse
from ..warehouse.exports import as_text
from ..warehouse.sandbox import run_query
from .addresses import chosen, typed
from .current import store, warehouse
from .panels import MOST_ROWS, download

blueprint = Blueprint("sql", __name__)

MOST_DOWNLOADED = 100_000
EXAMPLES = {
    "The most mentioned people, by source": "FROM top(labels := 'PER', group_by := 'source', row_limit := 5)",
    "Erbil by week, in each language": "FROM trend('Erbil', per := 'week', group_by := 'language')",
    "What goes with Baghdad": "FROM related('Baghdad')",
    "Articles by source and section": "SELECT source, section, count(*) AS articles\n"
    "FROM tagged_articles\nGROUP BY ALL\nORDER BY articles DESC",
    "The latest headlines": "SELECT article_id, published_on, source, title\n"
    "FROM articles\nORDER BY published_at DESC NULLS LAST\nLIMIT 20",
}
_TABLES = ("articles", "entity_mentions", "mentions", "tagged_articles", "entities", "stories", "gazetteer", "labels")


@blueprint.get("/sql")
def page() -> ResponseReturnValue:
    query, result, problem = typed("q"), None, None
    if query and chosen("csv", ["rows"]):
        result = run_query(store(), query, row_limit=MOST_DOWNLOADED)
        if result.truncated:
            raise HewalError("The result is too large to download whole: narrow it, or use `hewal sql --out FILE`.")
        return download("query", result.columns, result.rows)
    try:
        result = run_query(store(), query, row_limit=MOST_ROWS) if query else None
    except HewalError as error:
        problem = str(error)
    values = {"examples": EXAMPLES, "tables": warehouse().ask(_columns), "as_text": as_text}
    return render_template("sql.html", query=query, result=result, problem=problem, **values), 400 if problem else 200


def _columns(current: Warehouse) -> dict[str, list[str]]:
    return {table: [row["column_name"] for row in current.rows(f"DESCRIBE FROM {table}")] for table in _TABLES}
