"""The tables that `hewal evaluate` prints."""

from collections.abc import Callable, Sequence

from ...errors import HewalError
from ...text.languages import find_language
from ..tags import read_tag
from .answers import Answer
from .confidence import reliability_table, threshold_table
from .mistakes import confusion_table, error_examples, error_table
from .nsurl import nsurl_table
from .scores import Row, over_folds, score_labels, score_tags
from .trials import Trial


def chosen_labels(spellings: Sequence[str], language: str) -> Sequence[str]:
    """The labels that a user typed, or else all of the language's."""
    known = find_language(language).labels
    chosen = {each: (read_tag(each) or "")[2:] for spelling in spellings for each in spelling.split(",")}
    for spelling, label in chosen.items():
        if label not in known:
            raise HewalError(f"There is no label {spelling!r} in this language: use {', '.join(known)}.")
    return list(chosen.values()) or known


def rounded(rows: Sequence[Row]) -> list[Row]:
    return [{name: round(each, 3) if isinstance(each, float) else each for name, each in row.items()} for row in rows]


def _pooled(trials: Sequence[Trial]) -> list[Answer]:
    return [answer for trial in trials for answer in trial.answers]


def _each_fold(trials: Sequence[Trial]) -> list[Row]:
    return [
        {"fold": number, "sentences": len(trial.answers)} | score_labels(trial.answers)["micro"]
        for number, trial in enumerate(trials, 1)
    ]


REPORTS: dict[str, Callable[[Sequence[Trial]], list[Row]]] = {
    "scores": lambda trials: over_folds([score_labels(trial.answers) for trial in trials], "label"),
    "tags": lambda trials: over_folds([score_tags(trial.answers) for trial in trials], "tag"),
    "folds": _each_fold,
    "nsurl": lambda trials: nsurl_table(_pooled(trials)),
    "errors": error_table,
    "examples": error_examples,
    "confusion": confusion_table,
    "confidence": lambda trials: reliability_table(_pooled(trials)),
    "thresholds": lambda trials: threshold_table(_pooled(trials)),
}
