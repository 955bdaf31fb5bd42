"""Works out, from file footers alone, which segments are behind."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..models.folders import model_name, read_manifest, shipped_folder
from ..text.languages import LANGUAGES
from ..warehouse import parquet
from ..warehouse.gazetteer.accepted import search_names
from ..warehouse.mentions import Stamp, read_stamp
from ..warehouse.models import current_model
from ..warehouse.store import Store


class Tools(NamedTuple):
    """What one language is tagged with."""

    folder: Path
    model: str
    gazetteer: str  # the revision
    names: Path | None = None  # a copy of the gazetteer's names, for workers on other machines


class Task(NamedTuple):
    """One element of the pipeline."""

    store: Store
    segment: int
    tools: dict[str, Tools]
    receipts: Path


@dataclass
class Plan:
    tools: dict[str, Tools]
    new: list[int] = field(default_factory=list)  # segments with untagged articles, newest first
    stale: list[int] = field(default_factory=list)  # segments tagged with other models or names
    languages: set[str] = field(default_factory=set)  # of all those segments
    problems: list[str] = field(default_factory=list)


def plan(store: Store) -> Plan:
    work = Plan({language: _tools(store, language) for language in LANGUAGES})
    for segment in reversed(store.segments()):
        try:
            with parquet.opened(store.articles_path(segment)) as file:
                note, count = parquet.note(file), file.metadata.num_rows
            stamp = read_stamp(store, segment)
        except parquet.DamagedFileError as error:
            work.problems.append(str(error))
            continue
        if stamp != wanted_stamp(note["generation"], count, note["languages"], work.tools):
            is_new = stamp is None or tagged_rows(stamp, note["generation"]) < count
            (work.new if is_new else work.stale).append(segment)
            work.languages.update(note["languages"])
    return work


def wanted_stamp(generation: str, articles: int, languages: list[str], tools: dict[str, Tools]) -> Stamp:
    models = {language: tools[language].model for language in languages}
    return Stamp(generation, articles, models, {language: tools[language].gazetteer for language in languages})


def tagged_rows(stamp: Stamp | None, generation: str) -> int:
    """How many of a segment's first articles have mentions, by whatever model."""
    return stamp.articles if stamp and stamp.generation == generation else 0


def backlog(store: Store) -> dict[str, int]:
    """The number of untagged articles of each source that has any."""
    waiting: Counter[str] = Counter()
    for segment in store.segments():
        stamp = read_stamp(store, segment)
        with parquet.opened(store.articles_path(segment)) as file:
            done = tagged_rows(stamp, parquet.note(file)["generation"])
            if done < file.metadata.num_rows:
                waiting.update(file.read(["source"])["source"][done:].to_pylist())
    return dict(waiting)


def _tools(store: Store, language: str) -> Tools:
    folder = current_model(store, language) or shipped_folder(language)
    return Tools(folder, model_name(language, read_manifest(folder).sha256), search_names(store, language)[0])
