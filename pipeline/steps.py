"""The five steps that take one segment from articles to published mentions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..text.sketch import SKETCH_SIZE, sketch
from ..text.tokens import Tokens, tokenise
from ..text.words import Words, normalise
from ..warehouse import mentions
from ..warehouse.arrow import pc
from ..warehouse.articles import read_segment
from ..warehouse.mentions import Stamp, Tagged
from ..warehouse.parquet import DamagedFileError
from ..warehouse.schema import GAZETTEER_MODEL
from . import loaded, receipts
from .assembly import FIELDS, assemble, located, still_valid, with_listed_names
from .plan import Task, tagged_rows, wanted_stamp
from .receipts import Receipt


class Part(NamedTuple):
    """One field of some articles in one language."""

    language: str
    field: str
    rows: np.ndarray
    needs_model: bool  # if not, only the gazetteer's names have changed
    tokens: Tokens | None = None
    words: Words | None = None


@dataclass(frozen=True)
class Work:
    task: Task
    articles: pa.Table
    stamp: Stamp
    replaces: Stamp | None
    parts: list[Part]
    found: list[pa.Table]  # mentions so far
    sketches: np.ndarray

    @property
    def first_new(self) -> int:
        return tagged_rows(self.replaces, self.stamp.generation)


def read(task: Task) -> Iterator[Work]:
    try:
        earlier, replaces = mentions.read(task.store, task.segment) or (None, None)
        articles, generation = read_segment(task.store, task.segment)
    except DamagedFileError as error:
        receipts.leave(task, Receipt(problem=str(error)))
        return
    languages = articles["language"].unique().to_pylist()
    stamp = wanted_stamp(generation, len(articles), languages, task.tools)
    if stamp == replaces:
        receipts.leave(task, Receipt())
        return
    done = np.arange(len(articles)) < tagged_rows(replaces, generation)
    modelled, searched, parts = done.copy(), done.copy(), []
    for language in languages:
        here = pc.equal(articles["language"], language).to_numpy()
        if replaces and replaces.models.get(language) != stamp.models[language]:
            modelled[here] = searched[here] = False
        if replaces and earlier is not None and replaces.gazetteer.get(language) != stamp.gazetteer[language]:
            searched[here] = False
            modelled[here & with_listed_names(earlier, articles)] = False  # a name may no longer be accepted
        for rows, needs_model in (here & ~modelled, True), (here & modelled & ~searched, False):
            parts += [Part(language, field, np.flatnonzero(rows), needs_model) for field in FIELDS if rows.any()]
    kept = [still_valid(earlier, articles, modelled, searched)] if earlier is not None and modelled.any() else []
    yield Work(task, articles, stamp, replaces, parts, kept, np.zeros((len(articles), SKETCH_SIZE), np.uint32))


def tokenise_texts(work: Work) -> Work:
    def texts(part: Part) -> pa.ChunkedArray:
        column, first, count = work.articles[part.field], part.rows[0], len(part.rows)
        return column[first : first + count] if part.rows[-1] == first + count - 1 else column.take(part.rows)

    return replace(work, parts=[part._replace(tokens=tokenise(texts(part), part.language)) for part in work.parts])


def normalise_words(work: Work) -> Work:
    parts = [
        part._replace(words=normalise(part.tokens)) if part.tokens and part.needs_model else part for part in work.parts
    ]
    return replace(work, parts=parts)


def tag(work: Work) -> Work:
    found, sketches, revisions = list(work.found), work.sketches.copy(), dict(work.stamp.gazetteer)
    for part in work.parts:
        assert part.tokens
        tools = work.task.tools[part.language]
        if part.words is not None:
            names = loaded.tagger(part.language, tools).find(part.tokens, part.words)
            found.append(located(names.table(), part.rows, part.field, tools.model))
            if part.field == "text":
                sketches[part.rows] = sketch(part.tokens, part.words)
        if tools.gazetteer:
            search = loaded.name_search(work.task.store, part.language, tools)
            found.append(located(search.find(part.tokens).table(), part.rows, part.field, GAZETTEER_MODEL))
            if search.revision != tools.gazetteer:
                revisions[part.language] = "changed meanwhile"
    parts = [part._replace(tokens=None, words=None) for part in work.parts]
    return replace(work, parts=parts, found=found, sketches=sketches, stamp=replace(work.stamp, gazetteer=revisions))


def write(work: Work) -> None:
    table, rows = assemble(work.found, work.articles)
    first_new, sketches = work.first_new, work.sketches[work.first_new :]
    tagged = Tagged(work.task.segment, work.stamp, work.replaces, work.articles, table, rows, sketches)
    if not mentions.publish(work.task.store, tagged):
        receipts.leave(work.task, Receipt(overtaken=True))
        return
    before = work.replaces.models if work.replaces else {}
    old = [
        (before.get(part.language) != work.stamp.models[part.language], int((part.rows < first_new).sum()))
        for part in work.parts
        if part.field == "text"
    ]
    retagged, searched = (sum(count for modelled, count in old if modelled == which) for which in (True, False))
    receipts.leave(work.task, Receipt(len(sketches), int((rows >= first_new).sum()), retagged, searched))
