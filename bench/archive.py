"""A synthetic store of any size, shaped like real news and written by the real publishing code.

Names follow a power law with no last rank, so the vocabulary keeps growing; one Sorani mention in six has a clitic;
one article in ten is a copy. Only the tagger is left out: the mentions are known because the text is built round them.
"""

import os
import shutil
from dataclasses import asdict, replace
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hewal.pipeline.plan import plan, wanted_stamp
from hewal.text.keys import entity_keys
from hewal.warehouse import files, mentions, parquet
from hewal.warehouse.articles import SEGMENT_ARTICLES, Articles, read_segment
from hewal.warehouse.refresh import refresh
from hewal.warehouse.schema import ARTICLES
from hewal.warehouse.store import Store

FIRST_DAY, DAYS = date(2023, 1, 1), 3 * 365
PER_ARTICLE = 20  # mentions, as in real news; two to a sentence, in about 400 words
PHRASE = "نفت خام"  # crude oil

_SOURCES = {"rudaw": "ckb", "kurdistan24": "ckb", "mehr": "fa", "isna": "fa", "irna": "fa"}
_OUTPUT = [0.12, 0.08, 0.3, 0.3, 0.2]
_FAMOUS = {"ckb": ["عێراق", "هەولێر", "بەغدا", "ئێران"], "fa": ["ایران", "تهران", "عراق", "اربیل"]}
_LABELS = np.array(["LOC"] * 4 + ["ORG", "PER", "ORG", "DATE", "PER", "ORG", "PER", "DATE"])
_SYLLABLES = np.array([first + second for first in "بپتجخدرزسشفکگلمن" for second in "اورنمسلز"])
_CLITICS = np.array(["", "ەوە", "یش", "دا", "ی"])


def build(folder: Path, mention_count: int, seed: int = 0) -> Store:
    store, random = Store.open(folder, create=True), np.random.default_rng(seed)
    words = _words(random.zipf(1.25, (60_000, 18)) % 200_000, " ")
    fillers = pa.array([f" {each} {PHRASE} " if at % 500 == 0 else f" {each} " for at, each in enumerate(words)])
    tools = plan(store).tools
    count, writer = max(mention_count // PER_ARTICLE, 1), Articles(store)
    for first in range(0, count, SEGMENT_ARTICLES):
        numbers = np.arange(first, min(first + SEGMENT_ARTICLES, count))
        articles, found, sketches = _segment(random, numbers, count, fillers)
        writer.add(articles)
        segment = store.segments()[-1]
        stored, generation = read_segment(store, segment)
        assert len(stored) == len(articles), "the texts must fit one segment"
        stamp = wanted_stamp(generation, len(stored), stored["language"].unique().to_pylist(), tools)
        rows = np.repeat(np.arange(len(stored), dtype=np.int32), PER_ARTICLE)
        mentions.publish(store, mentions.Tagged(segment, stamp, None, stored, found, rows, sketches))
    refresh(store)
    return store


def update(folder: Path) -> None:
    """An archive that is kept may be older than the rules for names."""
    refresh(Store.open(folder))


def working_copy(archive: Path, folder: Path) -> None:
    """A copy that jobs may change, in which `tag` has nothing to do even if the shipped models are newer."""
    shutil.rmtree(folder, ignore_errors=True)
    # Jobs replace files and never write into them, so links are safe.
    shutil.copytree(archive, folder, copy_function=os.link, ignore=shutil.ignore_patterns("*.lock"))
    store = Store.open(folder)
    work = plan(store)
    for segment in work.stale:
        if found := mentions.read(store, segment):
            table, old = found
            new = wanted_stamp(old.generation, old.articles, list(old.models), work.tools)
            with store.staged() as staged:
                parquet.write(staged, table, asdict(replace(new, version=old.version)))
                files.publish(staged, store.mentions_path(segment))


def _words(numbers: np.ndarray, joint: str) -> list[str]:
    """A different pronounceable word for each number, and each row's words joined."""
    spelt = _SYLLABLES[numbers % len(_SYLLABLES)]
    while (numbers := numbers // len(_SYLLABLES)).any():
        spelt = np.char.add(spelt, np.where(numbers > 0, _SYLLABLES[numbers % len(_SYLLABLES)], ""))
    return [joint.join(row) for row in spelt.tolist()]


def _names(random: np.random.Generator, sorani: np.ndarray) -> dict[str, pa.Array]:
    ranks = np.minimum(3 * (random.pareto(0.22, (len(sorani), PER_ARTICLE))), 2**36).astype(np.int64)
    # An article comes back to its own names.
    earlier = (random.random(ranks.shape) * np.arange(PER_ARTICLE)).astype(int)
    ranks = np.where(random.random(ranks.shape) < 0.3, np.take_along_axis(ranks, earlier, axis=1), ranks)
    clitics = random.integers(1, len(_CLITICS), ranks.shape) * (random.random(ranks.shape) < 1 / 6) * sorani[:, None]
    distinct, places = np.unique((ranks * 8 + clitics) * 2 + sorani[:, None], return_inverse=True)
    ranks, clitics, languages = distinct // 16, distinct // 2 % 8, np.where(distinct % 2, "ckb", "fa")
    bare = _words(np.stack([200 + ranks * 7919 % 9973, 200 + ranks // 9973 * 128 + ranks % 128], axis=1), " ")
    for at in np.flatnonzero(ranks < 4):
        bare[at] = _FAMOUS[languages[at]][ranks[at]]
    surfaces = np.char.add(bare, _CLITICS[clitics])
    keys = np.empty(len(surfaces), object)
    for language in _FAMOUS:
        keys[languages == language] = entity_keys(surfaces[languages == language].tolist(), language)
    columns = {"surface": surfaces, "label": _LABELS[ranks % len(_LABELS)], "entity_key": keys}
    places = places.ravel().astype(np.int32)
    return {name: pa.DictionaryArray.from_arrays(places, values.tolist()) for name, values in columns.items()}


def _segment(
    random: np.random.Generator, numbers: np.ndarray, total: int, fillers: pa.Array
) -> tuple[pa.Table, pa.Table, np.ndarray]:
    size = len(numbers)
    sources = random.choice(list(_SOURCES), size, p=_OUTPUT)
    languages = np.array([_SOURCES[source] for source in sources])
    names = _names(random, languages == "ckb")
    surfaces = names["surface"].cast(pa.string())

    endings = pa.array(np.tile(["", ".\n"], len(surfaces) // 2))
    pieces = pc.binary_join_element_wise(
        surfaces, fillers.take(random.integers(0, len(fillers), len(surfaces))), endings, ""
    )
    lengths = np.asarray(pc.utf8_length(pieces)).reshape(size, PER_ARTICLE)
    ends = np.cumsum(lengths, axis=1, dtype=np.int32)
    starts = ends - lengths
    texts = pc.binary_join(pa.ListArray.from_arrays(np.arange(size + 1, dtype=np.int32) * PER_ARTICLE, pieces), "")

    ids = [random.bytes(10).hex() for _ in numbers]
    columns = {
        "article_id": ids,
        "source": sources,
        "language": languages,
        "url": [f"https://news.example/{each}" for each in ids],
        "section": random.choice(["politics", "economy", "sport", "world"], size),
        "published_at": [None] * size,
        "published_on": np.datetime64(FIRST_DAY) + numbers * DAYS // total,
        "fetched_at": [datetime.now(UTC)] * size,
        "title": [None] * size,
        "text": texts,
        "extraction": ["import"] * size,
    }
    articles = pa.table(columns, schema=ARTICLES)
    rows = np.repeat(np.arange(size, dtype=np.int32), PER_ARTICLE)
    found = {
        **{
            name: articles[name].combine_chunks().dictionary_encode().take(rows)
            for name in ("article_id", "source", "language")
        },
        "published_on": articles["published_on"].take(rows),
        "field": pa.DictionaryArray.from_arrays(0 * rows, ["text"]),
        "start_char": starts.ravel(),
        "end_char": starts.ravel() + np.asarray(pc.utf8_length(surfaces)),
        "sentence_start": np.repeat(starts[:, ::2], 2),
        "sentence_end": np.repeat(ends[:, 1::2], 2) - 1,
        **names,
        "confidence": random.beta(6, 1, len(rows)).astype(np.float32),
        "model": pa.DictionaryArray.from_arrays(0 * rows, ["synthetic"]),
    }
    sketches = random.integers(1, 2**31, (size, 16), np.uint32)
    sketches[1::10] = sketches[::10][: len(sketches[1::10])]
    return articles, pa.table(found), sketches
