"""What a tagger gets wrong: the kinds of mistake, examples of each, and which labels it confuses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...text.keys import entity_keys
from ..examples import Span
from .answers import Answer
from .scores import Row
from .trials import Trial

KINDS = ("right", "boundary", "type", "missed", "spurious")
_CONTEXT = 30


class Outcome(NamedTuple):
    """What became of one of the corpus's names, or a guess that touches none of them."""

    answer: Answer
    gold: Span | None
    guess: Span | None

    @property
    def kind(self) -> str:
        if not self.gold or not self.guess:
            return "missed" if self.gold else "spurious"
        if self.gold == self.guess:
            return "right"
        return "boundary" if self.gold.label == self.guess.label else "type"

    @property
    def span(self) -> Span:
        return next(span for span in (self.gold, self.guess) if span)

    def surface(self, span: Span | None) -> str | None:
        return self.answer.text[span.start : span.end] if span else None


def outcomes(answer: Answer) -> Iterator[Outcome]:
    """Each name is paired with the guess that covers most of it, one with its own label first."""
    for gold in answer.gold:
        touching = [(guess.label == gold.label, _shared(gold, guess), guess) for guess in answer.guesses]
        best = max((each for each in touching if each[1] > 0), default=None)
        yield Outcome(answer, gold, best[2] if best else None)
    for guess in answer.guesses:
        if not any(_shared(gold, guess) > 0 for gold in answer.gold):
            yield Outcome(answer, None, guess)


def error_table(trials: Sequence[Trial]) -> list[Row]:
    counts = Counter((group, outcome.kind) for seen, outcome in _outcomes(trials) for group in {seen, "all"})
    groups = ("all",) if trials[0].seen is None else ("seen", "unseen", "all")
    rows = []
    for group in groups:
        row = {kind: counts[group, kind] for kind in KINDS}
        names = sum(row.values()) - row["spurious"]
        rows.append({"group": group, "names": names, **row, "recall": row["right"] / names if names else None})
    return rows


def error_examples(trials: Sequence[Trial], limit: int = 5) -> list[Row]:
    """The most frequent mistakes of each kind, for seen and for unseen names."""
    same: dict[tuple[str | None, ...], list[Outcome]] = {}
    for group, each in _outcomes(trials):
        if each.kind != "right":
            labels = (span.label if span else None for span in (each.gold, each.guess))
            key = (each.kind, group, each.surface(each.gold), each.surface(each.guess), *labels)
            same.setdefault(key, []).append(each)
    rows, shown = [], Counter()
    for key, found in sorted(same.items(), key=lambda item: (KINDS.index(item[1][0].kind), item[0][1], -len(item[1]))):
        shown[key[:2]] += 1
        if shown[key[:2]] <= limit:
            start, end, _ = found[0].span
            context = found[0].answer.text[max(start - _CONTEXT, 0) : end + _CONTEXT]
            columns = ("kind", "group", "name", "guess", "label", "guessed_label")
            rows.append(dict(zip(columns, key, strict=True)) | {"times": len(found), "context": context})
    return rows


def confusion_table(trials: Sequence[Trial]) -> list[Row]:
    """The corpus's labels down and the tagger's across, whatever the boundaries. O is no name."""
    counts = Counter(
        (each.gold.label if each.gold else "O", each.guess.label if each.guess else "O")
        for trial in trials
        for answer in trial.answers
        for each in outcomes(answer)
    )
    labels = [*sorted({label for pair in counts for label in pair} - {"O"}), "O"]
    return [{"label": gold} | {guess: counts[gold, guess] for guess in labels} for gold in labels]


def _outcomes(trials: Sequence[Trial]) -> Iterator[tuple[str, Outcome]]:
    for language, answers, seen, *_ in trials:
        found = [outcome for answer in answers for outcome in outcomes(answer)]
        keys = entity_keys([outcome.surface(outcome.span) or "" for outcome in found], language)
        for key, outcome in zip(keys, found, strict=True):
            yield "all" if seen is None else "seen" if key in seen else "unseen", outcome


def _shared(one: Span, other: Span) -> int:
    return min(one.end, other.end) - max(one.start, other.start)
