"""What readers see of a store, through stock DuckDB and through Hewal."""

from collections import Counter, defaultdict

import duckdb

from hewal.warehouse.database import Warehouse
from hewal.warehouse.models import current_name, versions
from hewal.warehouse.store import Store

_QUERIES = {
    "articles": "SELECT * EXCLUDE (fetched_at) FROM articles",
    "mentions": "FROM mentions",
    "labels": "SELECT article_id, * EXCLUDE (article_id, labelled_at) FROM labels",
    "entity_mentions": "FROM entity_mentions",
    "tagged": "SELECT * EXCLUDE (doc) FROM tagged_articles",
    "stories": "FROM stories",
    "entity_keys": "FROM entity_keys",
    "top": "FROM top()",
    "gazetteer": "SELECT DISTINCT action, name, label FROM gazetteer_history",
}
_PER_ARTICLE = ("articles", "mentions", "labels")


def everything(root, tables=tuple(_QUERIES)):
    """Each table's rows as text, from one snapshot."""
    if not Store.exists(root):
        return {name: [] for name in tables}
    with Warehouse(root) as warehouse:
        seen = {name: [tuple(row.values()) for row in warehouse.rows(_as_text(_QUERIES[name]))] for name in tables}
        facts, mentions, misplaced = warehouse.rows(
            """SELECT (SELECT count(*) FROM facts) AS facts, (SELECT count(*) FROM entity_mentions) AS mentions,
            (SELECT count(*) FROM mentions LEFT JOIN articles USING (article_id) WHERE surface IS DISTINCT FROM
                if(field = 'title', title, text)[start_char + 1 : end_char]) AS misplaced"""
        )[0].values()
    assert (facts, misplaced) == (mentions, 0)
    return seen | {"models": [*versions(Store(root), "ckb"), current_name(Store(root), "ckb")]}


def plain_parquet(root):
    with duckdb.connect() as connection:
        connection.execute("SET TimeZone = 'UTC'")
        seen = {"articles": [], "mentions": []}
        for name in seen:
            if any(root.glob(f"{name}/**/*.parquet")):
                connection.execute(f"CREATE VIEW {name} AS FROM read_parquet('{root}/{name}/**/*.parquet')")
                seen[name] = connection.execute(_as_text(_QUERIES[name])).fetchall()
    return seen


def assert_between(seen, *states):
    """No row is partial or doubled: each article has exactly its rows of one of these states."""
    for name in seen.keys() & set(_PER_ARTICLE):
        now, allowed = _by_article(seen[name]), [_by_article(state[name]) for state in states]
        for article_id in set(now).union(*allowed):
            assert now[article_id] in [each[article_id] for each in allowed], (name, article_id)


def assert_readers_see_between(root, *states):
    assert_between(everything(root, _PER_ARTICLE), *states)
    assert_between(plain_parquet(root), *states)


def _by_article(rows):
    grouped = defaultdict(Counter)
    for row in rows:
        grouped[row[0]][row] += 1
    return grouped


def _as_text(query):
    return f"SELECT columns(*)::VARCHAR FROM ({query}) ORDER BY ALL"
