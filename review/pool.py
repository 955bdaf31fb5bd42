"""Draws sentences from a store's articles, for the queue to choose among."""

import random
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..text.tokens import tokenise
from ..warehouse import parquet
from ..warehouse.store import Store
from .records import Sentence, is_held_out

_SEGMENTS_AT_ONCE = 3
_ARTICLES_AT_ONCE = 1000
_FEWEST_TOKENS, _MOST_TOKENS = 4, 100  # what is shorter or longer is seldom a sentence


def draw(store: Store, language: str, chance: random.Random, *, held_out: bool) -> Iterator[list[Sentence]]:
    """Batches of sentences from random articles, until there are no more. The first includes the newest segment."""
    segments = [segment for segment in store.segments() if _has_language(store, segment, language)]
    segments = segments[-1:] + chance.sample(segments[:-1], len(segments[:-1]))
    for at in range(0, len(segments), _SEGMENTS_AT_ONCE):
        articles = pa.concat_tables(_articles(store, each, language) for each in segments[at : at + _SEGMENTS_AT_ONCE])
        rows = [row for row, each in enumerate(articles["article_id"].to_pylist()) if is_held_out(each) == held_out]
        chance.shuffle(rows)
        for first in range(0, len(rows), _ARTICLES_AT_ONCE):
            yield _sentences(articles.take(rows[first : first + _ARTICLES_AT_ONCE]), language)


def _has_language(store: Store, segment: int, language: str) -> bool:
    with parquet.opened(store.articles_path(segment)) as file:
        return language in parquet.note(file)["languages"]


def _articles(store: Store, segment: int, language: str) -> pa.Table:
    with parquet.opened(store.articles_path(segment)) as file:
        return file.read(["article_id", "language", "title", "text"]).filter(pc.field("language") == language)


def _sentences(articles: pa.Table, language: str) -> list[Sentence]:
    ids, found = articles["article_id"].to_pylist(), []
    for field in ("title", "text"):
        column = articles[field].fill_null("")
        tokens, texts = tokenise(column, language), column.to_pylist()
        places = tokens.to_characters(tokens.sentence_texts, tokens.sentence_spans)
        lengths = np.diff(tokens.bounds)
        kept = (lengths >= _FEWEST_TOKENS) & (lengths <= _MOST_TOKENS)
        for row, (start, end) in zip(tokens.sentence_texts[kept].tolist(), places[kept].tolist(), strict=True):
            found.append(Sentence.at(language, ids[row], field, start, texts[row][start:end]))
    return found
