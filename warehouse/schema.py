"""The two tables that users read as plain Parquet."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

import pyarrow as pa


class Article(NamedTuple):
    article_id: str
    source: str
    language: str
    url: str | None
    section: str | None
    published_at: datetime | None  # with a time zone
    published_on: date | None  # the outlet's own day
    fetched_at: datetime
    title: str | None
    text: str
    extraction: str  # how the text was obtained: selectors, library or import


ARTICLES = pa.schema(
    [
        ("article_id", pa.string()),
        ("source", pa.string()),
        ("language", pa.string()),
        ("url", pa.string()),
        ("section", pa.string()),
        ("published_at", pa.timestamp("us", "UTC")),
        ("published_on", pa.date32()),
        ("fetched_at", pa.timestamp("us", "UTC")),
        ("title", pa.string()),
        ("text", pa.string()),
        ("extraction", pa.string()),
    ]
)

MENTIONS = pa.schema(
    [
        ("article_id", pa.string()),
        ("source", pa.string()),
        ("language", pa.string()),
        ("published_on", pa.date32()),
        ("field", pa.string()),
        ("start_char", pa.int32()),
        ("end_char", pa.int32()),
        ("sentence_start", pa.int32()),
        ("sentence_end", pa.int32()),
        ("surface", pa.string()),
        ("label", pa.string()),
        ("entity_key", pa.string()),
        ("confidence", pa.float32()),
        ("model", pa.string()),
    ]
)

GAZETTEER_MODEL = "gazetteer"  # `model` of a mention that the gazetteer found and the CRF missed


def articles_table(articles: Sequence[Article]) -> pa.Table:
    return pa.table(list(zip(*articles, strict=True)), schema=ARTICLES) if articles else ARTICLES.empty_table()
