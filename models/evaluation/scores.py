"""Precision, recall and F1, for whole names as conlleval counts them and for single B- and I- tags."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

from .answers import Answer

Row = dict[str, Any]


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


class Tally:
    """For each label or tag: how many there are, how many were guessed, and how many guesses were right."""

    def __init__(self) -> None:
        self.gold: Counter[str] = Counter()
        self.guessed: Counter[str] = Counter()
        self.right: Counter[str] = Counter()

    @property
    def classes(self) -> list[str]:
        return sorted(self.gold | self.guessed)

    def score(self, classes: Sequence[str] | None = None) -> Score:
        """The micro average: the counts of these classes, or of all, are added up first."""
        classes = self.classes if classes is None else classes
        gold, guessed, right = (sum(count[name] for name in classes) for count in (self.gold, self.guessed, self.right))
        return Score(right / (guessed or 1), right / (gold or 1), 2 * right / (gold + guessed or 1))


def count_phrases(answers: Iterable[Answer]) -> Tally:
    tally = Tally()
    for answer in answers:
        tally.gold.update(span.label for span in answer.gold)
        tally.guessed.update(span.label for span in answer.guesses)
        tally.right.update(span.label for span in answer.gold if span in answer.guesses)
    return tally


def count_tags(answers: Iterable[Answer]) -> Tally:
    tally = Tally()
    for answer in answers:
        gold, guessed = answer.tags(answer.gold), answer.tags(answer.guesses)
        tally.gold.update(tag for tag in gold if tag != "O")
        tally.guessed.update(tag for tag in guessed if tag != "O")
        tally.right.update(tag for tag, guess in zip(gold, guessed, strict=True) if tag == guess != "O")
    return tally


def average(scores: Sequence[Score], weights: Sequence[int] | None = None) -> Score:
    if not scores or (weights is not None and not any(weights)):
        return Score(0.0, 0.0, 0.0)
    return Score(*(fmean(column, weights) for column in zip(*scores, strict=True)))


def score_labels(answers: Sequence[Answer]) -> dict[str, Row]:
    """The figures of each label that the corpus or the tagger used, then of `micro` and `macro`."""
    names, tags = count_phrases(answers), count_tags(answers)
    scores = {label: (names.score([label]), tags.score([f"B-{label}", f"I-{label}"])) for label in names.classes}
    macro = average([phrase for phrase, _ in scores.values()]), average([token for _, token in scores.values()])
    scores |= {"micro": (names.score(), tags.score()), "macro": macro}
    return {
        label: {"names": names.gold[label] if label in names.classes else names.gold.total()}
        | {f"phrase_{measure}": value for measure, value in phrase._asdict().items()}
        | {f"token_{measure}": value for measure, value in token._asdict().items()}
        for label, (phrase, token) in scores.items()
    }


def score_tags(answers: Sequence[Answer]) -> dict[str, Row]:
    """The figures of each B- and I- tag. The Sorani paper's headline is `weighted`: their mean by frequency."""
    tally = count_tags(answers)
    tags = sorted(tally.classes, key=lambda tag: (tag[2:], tag))
    each = [tally.score([tag]) for tag in tags]
    weighted = average(each, [tally.gold[tag] for tag in tags])
    scores = dict(zip(tags, each, strict=True)) | {"micro": tally.score(), "macro": average(each), "weighted": weighted}
    return {
        tag: {"tokens": tally.gold[tag] if tag in tags else tally.gold.total()} | score._asdict()
        for tag, score in scores.items()
    }


def over_folds(folds: Sequence[dict[str, Row]], heading: str) -> list[Row]:
    """Adds up counts and averages scores, over the folds that have the row. Each F1 gets its sample deviation."""
    names = list(dict.fromkeys(name for fold in sorted(folds, key=len, reverse=True) for name in fold))
    rows = []
    for name in sorted(names, key=str.islower):  # the averages come last
        found = [fold[name] for fold in folds if name in fold]
        row: Row = {heading: name}
        for column in found[0]:
            values = [each[column] for each in found]
            row[column] = sum(values) if isinstance(values[0], int) else fmean(values)
            if column.endswith("f1") and len(folds) > 1:
                row[f"{column}_sd"] = stdev(values) if len(values) > 1 else None
        rows.append(row)
    return rows
