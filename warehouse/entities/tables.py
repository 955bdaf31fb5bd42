"""Builds the table of keys and their entities in DuckDB, for some families of keys at a time."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from ..gazetteer.state import Gazetteer
from ..literals import literal
from .clitics import GRAMMARS
from .resolution import RESOLVED, Key, resolve

_KEYS_AT_ONCE = 150_000  # in Python


def _by_language(expression: str, otherwise: str) -> str:
    cases = (
        f"WHEN '{language}' THEN "
        + expression.format(
            folded=f"replace(entity_key, '{each.doubled * 2}', '{each.doubled}')" if each.doubled else "entity_key",
            letters=each.letters,
            pattern=each.pattern,
        )
        for language, each in GRAMMARS.items()
    )
    return f"CASE language {' '.join(cases)} ELSE {otherwise} END"


_FAMILY = _by_language("rtrim({folded}, '{letters}')", "entity_key")
_MAY_CHANGE = _by_language("regexp_matches(entity_key, '{pattern}')", "false")
_ZWNJ = "\N{ZERO WIDTH NON-JOINER}"
# Names are shown in today's letters, so that they can be typed into a query.
_TIDY_NAME = f"""
    replace(replace(replace(replace(replace(
        CASE WHEN language = 'ckb' AND contains(name, 'ه{_ZWNJ}')
        THEN regexp_replace(name, 'ه({_ZWNJ}|( |$))', 'ە\\2', 'g') ELSE name END,
        'ي', 'ی'), 'ى', 'ی'), 'ك', 'ک'), 'ھ', 'ه'), '\N{ARABIC TATWEEL}', '')"""
_COUNTS = "peak, written, mentions, articles, confidence"


def build(
    connection: duckdb.DuckDBPyConnection, key_files: Sequence[Path], base: Path | None, gazetteer: Gazetteer | None
) -> None:
    """Makes the view `built`: every family that has a key in `key_files` or a name in the gazetteer.

    Counts are those of `key_files` plus those of `base`, an earlier result.
    """
    names = list(gazetteer.spellings) if gazetteer else []
    columns = {"language": [name.language for name in names], "entity_key": [name.key for name in names]}
    connection.register("named", pa.table(columns, schema=pa.schema(dict.fromkeys(columns, pa.string()))))
    connection.execute(f"CREATE OR REPLACE TABLE named_families AS SELECT language, {_FAMILY} AS family FROM named")
    _add_up(connection, key_files, base)
    connection.execute(
        f"""CREATE OR REPLACE TABLE touched AS
        SELECT key_id, language, tagged_label, entity_key, surface, written, mentions, hash(family) AS lot FROM keys
        SEMI JOIN (SELECT language, family FROM keys WHERE {_MAY_CHANGE} UNION ALL FROM named_families)
        USING (language, family)"""
    )
    (count,) = connection.execute("SELECT count(*) FROM touched").fetchall()[0]
    lots = 1 if gazetteer else count // _KEYS_AT_ONCE + 1  # only the gazetteer links one family to another
    resolved = [RESOLVED.empty_table()]
    for lot in range(lots):
        rows = connection.execute(f"SELECT * EXCLUDE (lot) FROM touched WHERE lot % {lots} = {lot}").fetchall()
        resolved.append(resolve([Key(*row) for row in rows], gazetteer))
    connection.register("resolved", pa.concat_tables(resolved))
    connection.execute(
        f"""CREATE OR REPLACE VIEW built AS SELECT * REPLACE ({_TIDY_NAME} AS name) FROM (
            SELECT resolved.*, {_FAMILY} AS family, {", ".join(f"coalesce({c}, 0) AS {c}" for c in _COUNTS.split(", "))}
            FROM resolved LEFT JOIN (SELECT key_id, {_COUNTS} FROM keys) USING (key_id)
            UNION ALL BY NAME
            SELECT *, entity_key AS bare_key, key_id AS entity, tagged_label AS label, surface AS name,
                mentions AS total, true AS leads
            FROM keys ANTI JOIN touched USING (key_id))"""
    )


def write(connection: duckdb.DuckDBPyConnection, query: str, path: Path, note: dict[str, Any]) -> None:
    connection.execute(
        f"COPY ({query}) TO {literal(path)} (FORMAT parquet, COMPRESSION lz4, ROW_GROUP_SIZE 61440,"
        f" DICTIONARY_SIZE_LIMIT 256, KV_METADATA {{hewal: {literal(json.dumps(note))}}})"
    )


def _add_up(connection: duckdb.DuckDBPyConnection, key_files: Sequence[Path], base: Path | None) -> None:
    """`peak` is how often `surface` was the usual spelling in one segment; the highest wins."""
    added = """SELECT NULL::BIGINT AS key_id, '' AS language, '' AS label, '' AS entity_key, '' AS surface,
        0 AS written, 0 AS mentions, 0 AS articles, 0 AS confidence WHERE false"""
    if key_files:
        added = f"FROM read_parquet([{', '.join(map(literal, key_files))}])"
    source = f"SELECT *, label AS tagged_label, written AS peak, {_FAMILY} AS family FROM ({added})"
    if base:
        connection.execute(f"CREATE OR REPLACE TABLE added AS {source}")
        source = f"""FROM added UNION ALL BY NAME
            SELECT key_id, language, tagged_label, entity_key, surface, family, {_COUNTS}
            FROM read_parquet({literal(base)})
            WHERE written + mentions > 0
                AND family IN (SELECT family FROM added UNION ALL SELECT family FROM named_families)"""
    connection.execute(
        f"""CREATE OR REPLACE TABLE keys AS
        SELECT key_id, language, tagged_label, entity_key, family, arg_max(surface, peak) AS surface,
            max(peak)::BIGINT AS peak, sum(written)::BIGINT AS written, sum(mentions)::BIGINT AS mentions,
            sum(articles)::BIGINT AS articles, sum(confidence)::DOUBLE AS confidence
        FROM ({source}) GROUP BY key_id, language, tagged_label, entity_key, family"""
    )
