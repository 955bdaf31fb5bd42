"""The names that most deserve a person's decision, each with what is needed to make it."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ...errors import HewalError
from ..database import Warehouse
from ..entities.names import entity_id, name_key
from ..filters import Filters
from ..literals import literal
from . import history
from .aliases import Alias, likely_aliases
from .plausibility import plausibility

_MOST_SPELLINGS = 5


class Example(NamedTuple):
    sentence: str
    start: int  # of the name in the sentence, in code points
    end: int
    article_id: str
    source: str
    published_on: date | None
    url: str | None

    def snippet(self, words: int = 3) -> str:
        before, after = self.sentence[: self.start].split(" "), self.sentence[self.end :].split(" ")
        middle = " ".join(before[-words - 1 :]) + self.sentence[self.start : self.end] + " ".join(after[: words + 1])
        return "…" * (len(before) > words + 1) + middle + "…" * (len(after) > words + 1)


class Candidate(NamedTuple):
    entity_id: str
    name: str
    language: str
    label: str
    mentions: int
    articles: int
    score: float
    stories: int
    sources: int
    confidence: float
    agreement: float  # the share of the name's mentions that have this label
    last_seen: date | None
    spellings: list[str]
    aliases: list[Alias]  # entities that it may be another name of
    examples: list[Example]


def candidates(
    warehouse: Warehouse, filters: Filters | None = None, *, limit: int = 50, examples: int = 3, who: str | None = None
) -> list[Candidate]:
    """Best first, but with what `who` skipped at the end."""
    filters = filters or Filters()
    if filters.by:
        raise HewalError("Candidates are one list, and can't be compared by group.")
    chosen = filters.arguments(warehouse)
    del chosen["group_by"]
    decisions = history.in_force(history.read(warehouse.store)) if who else []
    skipped = {
        (each.language, each.key): each.change for each in decisions if each.action == "skip" and each.decided_by == who
    }
    enough = 2 * limit + len(skipped) + 50
    rows = warehouse.call("candidate_scores", row_limit=enough, labels=filters.labels or None, **chosen)
    for row in rows:
        row["turn"] = skipped.get((row["language"], name_key(row["name"], row["language"])), 0)
        row["score"] = round(row["score"] * plausibility(row["name"], row["language"]), 3)
    best = {row.pop("entity"): row for row in sorted(rows, key=lambda row: (row.pop("turn"), -row["score"]))[:limit]}
    if not best:
        return []
    places: list[tuple[int, int]] = []
    # More articles than examples, since copies of a story repeat their sentences.
    for row in warehouse.call("candidate_counts", entities=list(best), each_has=examples and examples + 2, **chosen):
        entity, row["sources"] = row.pop("entity"), row.pop("outlets")
        places += [(entity, doc) for doc in row.pop("latest")]
        best[entity] |= row
    spellings, aliases = _spellings(warehouse, list(best)), likely_aliases(warehouse, best)
    sentences = _examples(warehouse, places, filters.min_confidence)
    return [
        Candidate(
            entity_id(entity),
            **row,
            spellings=_with_written(spellings[entity], sentences.get(entity, [])),
            aliases=aliases[entity],
            examples=sentences.get(entity, [])[:examples],
        )
        for entity, row in best.items()
    ]


def _spellings(warehouse: Warehouse, entities: Sequence[int]) -> dict[int, list[str]]:
    rows = warehouse.rows(
        f"""SELECT entity, max_by(surface, written, {_MOST_SPELLINGS}) AS spellings FROM resolved_keys
        WHERE entity IN (SELECT unnest({literal(entities)}::BIGINT[])) AND written > 0 GROUP BY entity"""
    )
    return {entity: [] for entity in entities} | {row["entity"]: row["spellings"] for row in rows}


def _with_written(spellings: list[str], examples: list[Example]) -> list[str]:
    """A key is stored with its usual spelling alone, so the sentences add others."""
    written = [example.sentence[example.start : example.end] for example in examples]
    return list(dict.fromkeys([*spellings, *written]))


def _examples(
    warehouse: Warehouse, places: Sequence[tuple[int, int]], min_confidence: float | None
) -> dict[int, list[Example]]:
    found: dict[int, dict[str, Example]] = {}
    if places:
        entities, docs = zip(*places, strict=True)
        for row in warehouse.call("candidate_examples", entities=entities, docs=docs, min_confidence=min_confidence):
            entity = row.pop("entity")
            found.setdefault(entity, {}).setdefault(row["sentence"], Example(**row))
    return {entity: list(examples.values()) for entity, examples in found.items()}
