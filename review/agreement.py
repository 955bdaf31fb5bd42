"""How far annotators agree, and settling where they don't."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from ..errors import HewalError
from ..warehouse import decisions
from ..warehouse.store import Store
from . import tables
from .publishing import publish
from .records import Sentence, Spans, checked_name, checked_spans, token_offsets, token_tags
from .tables import LABEL, SETTLEMENT, Reading
from .verdicts import DISPUTED, verdict_of, verdicts


class Pair(NamedTuple):
    first: str
    second: str
    sentences: int
    kappa: float | None  # Cohen's, over the tokens' BIO tags; None if both gave every token one and the same tag
    span_f1: float | None  # None if neither marked a name


class Disagreement(NamedTuple):
    sentence: Sentence
    readings: dict[str, Spans]


def agreement(store: Store, language: str) -> list[Pair]:
    """For each two people, over the sentences that both labelled without guesses. Settling doesn't change it."""
    shared: dict[tuple[str, str], list[tuple[Sentence, Spans, Spans]]] = defaultdict(list)
    for verdict in verdicts(store, language):
        own = {each.annotator: each.spans for each in verdict.readings if each.kind == LABEL and not each.saw_guesses}
        for first, second in combinations(sorted(own), 2):
            shared[first, second].append((verdict.sentence, own[first], own[second]))
    return [Pair(*names, len(both), _kappa(both), _span_f1(both)) for names, both in sorted(shared.items())]


def disagreements(store: Store, language: str) -> list[Disagreement]:
    return [
        Disagreement(verdict.sentence, {name: reading.spans for name, reading in verdict.standing.items()})
        for verdict in verdicts(store, language)
        if verdict.status == DISPUTED
    ]


def settle(store: Store, sentence_id: str, annotator: str, spans: Iterable[Sequence[Any]]) -> None:
    with tables.writing(store) as connection:
        spans = checked_spans(tables.find_sentence(connection, sentence_id), spans)
        verdict = verdict_of(connection, sentence_id)
        if not verdict or verdict.spans not in (None, spans):
            raise HewalError("That sentence isn't in dispute: someone else may have just settled it.")
        if verdict.spans is None:
            made = Reading(checked_name(annotator), SETTLEMENT, spans, True, decisions.now())
            tables.add_reading(connection, sentence_id, made)
    publish(store)


def _kappa(both: list[tuple[Sentence, Spans, Spans]]) -> float | None:
    first: list[str] = []
    second: list[str] = []
    for sentence, one, other in both:
        tokens = token_offsets(sentence)
        first += token_tags(one, tokens)
        second += token_tags(other, tokens)
    ours, theirs, count = Counter(first), Counter(second), len(first)
    observed = count * sum(one == other for one, other in zip(first, second, strict=True))
    expected = sum(ours[tag] * theirs[tag] for tag in ours)
    return (observed - expected) / (count**2 - expected) if expected < count**2 else None


def _span_f1(both: list[tuple[Sentence, Spans, Spans]]) -> float | None:
    marked = sum(len(one) + len(other) for _, one, other in both)
    return 2 * sum(len(set(one) & set(other)) for _, one, other in both) / marked if marked else None
