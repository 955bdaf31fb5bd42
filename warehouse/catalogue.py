"""Every view and macro, as the statement that creates it: the .sql files, and the views over a snapshot's files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from . import phrases
from .entities.views import views as entity_views
from .facts import DOCS_PER_SEGMENT, reviewed_path, stories_path
from .keys import LABELS
from .literals import literal
from .pins import Snapshot
from .source_collections import collections_path, read_collections

_NAMED = re.compile(r"(?i)\b(?:FROM|JOIN)\s+(\w+)|\b(\w+)\(")
_COMMENT = re.compile(r"(?m)^\s*--.*$")

# The columns of each table while it has no file. The type is VARCHAR unless given.
_OFFSETS = "start_char INT, end_char INT, sentence_start INT, sentence_end INT"
_ARTICLES = (
    "article_id, source, language, url, section, published_at TIMESTAMPTZ, published_on DATE, fetched_at TIMESTAMPTZ,"
    "title, text, extraction"
)
_MENTIONS = (
    f"article_id, source, language, published_on DATE, field, {_OFFSETS}, surface, label, entity_key,"
    "confidence FLOAT, model"
)
_FACTS = f"doc INT, key_id BIGINT, repeats INT, confidence FLOAT, field, {_OFFSETS}"
_TAGGED = "doc INT, article_id, source, language, section, published_on DATE, model"
_KEYS = "key_id BIGINT, language, label, entity_key, surface, written INT, mentions INT, articles INT, confidence FLOAT"
_LABELS = (
    "sentence_id, language, article_id, field, sentence_start INT, sentence_end INT, text, annotator,"
    "labelled_at TIMESTAMPTZ, spans STRUCT(start_char INT, end_char INT, surface VARCHAR, label VARCHAR)[], kind,"
    "saw_guesses BOOLEAN, status, held_out BOOLEAN"
)

# Facts lie in the same order as their mentions, so a row's position joins the two.
_POSITION = "(file_index::BIGINT << 32) + file_row_number AS mention"


def statements(snapshot: Snapshot) -> dict[str, str]:
    root = snapshot.store.root
    snapshot.pin(collections_path(snapshot.store))
    members = [[name, source] for name, sources in read_collections(snapshot.store).items() for source in sources]
    views = {
        "articles": _scan(snapshot.articles, _ARTICLES),
        "filed_articles": _scan(snapshot.articles, f"{_ARTICLES}, file UBIGINT", "*, file_index AS file"),
        "mentions": _scan(snapshot.mentions, _MENTIONS),
        "model_mentions": _scan(snapshot.mentions, _MENTIONS, numbered=True),
        "model_facts": _scan(snapshot.facts["mentions"], _FACTS, numbered=True),
        "tagged_articles": _scan(snapshot.facts["articles"], _TAGGED, "* EXCLUDE (sketch)"),
        "key_totals": _scan(snapshot.facts["keys"], _KEYS),
        "stories": _scan([snapshot.pin(stories_path(snapshot.store))], "article_id, story_id"),
        "labels": _scan([snapshot.pin(root / "labels.parquet")], _LABELS),
        "down_days": _scan([snapshot.pin(root / "crawl" / "down_days.parquet")], "source, day DATE, cause"),
        "collections": f"SELECT m[1] AS collection, m[2] AS source FROM unnest({literal(members)}::TEXT[][]) AS t(m)",
    }
    found = dict(_sql_files())
    if reviewed := snapshot.pin(reviewed_path(snapshot.store)):
        views["reviewed_sentences"] = f"SELECT * EXCLUDE (given, placed) FROM read_parquet('{reviewed}') WHERE placed"
    else:  # nothing to override, so queries needn't plan for it
        del found["reviewed_articles"], found["reviewed_mentions"]
        views |= {"facts": "FROM model_facts", "all_mentions": "FROM model_mentions"}
    macros = {
        "tagged_label": ("key", f"{literal(LABELS)}[(key & 15) + 1]"),
        "file_of": ("doc", f"(list_position({snapshot.segments}::INT[], doc // {DOCS_PER_SEGMENT}) - 1)::UBIGINT"),
        **phrases.macros(),
    }
    found |= {name: f"CREATE MACRO {name}({parameters}) AS {body}" for name, (parameters, body) in macros.items()}
    return found | {
        name: f"CREATE VIEW {name} AS {select}" for name, select in (views | entity_views(snapshot)).items()
    }


def in_order(statements: Mapping[str, str], names: Iterable[str], done: set[str]) -> Iterable[str]:
    """Those of `names` that aren't `done`, each after whatever it uses."""
    seen = set(done)

    def visit(name: str) -> Iterable[str]:
        if name in statements and name not in seen:
            seen.add(name)
            for used in names_in(statements[name]):
                yield from visit(used)
            yield name

    return [each for name in names for each in visit(name)]


def names_in(sql: str) -> list[str]:
    return [(table or call).lower() for table, call in _NAMED.findall(sql)]


@cache
def _sql_files() -> dict[str, str]:
    paths = sorted((Path(__file__).parent / "sql").glob("*/*.sql"))
    return {path.stem: _COMMENT.sub("", path.read_text("utf-8")) for path in paths}


def _scan(paths: Sequence[str | None], columns: str, select: str = "*", *, numbered: bool = False) -> str:
    if present := [path for path in paths if path]:
        extra = f", {_POSITION}" if numbered else ""
        return f"SELECT {select}{extra} FROM read_parquet({literal(present)}, hive_partitioning := false)"
    listed = re.split(r",(?![^(]*\))", columns + ", mention BIGINT" * numbered)
    typed = [(*column.split(maxsplit=1), "VARCHAR") for column in listed]
    return f"SELECT {', '.join(f'NULL::{column[1]} AS {column[0]}' for column in typed)} WHERE false"
