"""The tables of `hewal compare`: several systems, tried on the same splits."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from statistics import fmean, stdev

from scipy.stats import ttest_rel

from .answers import Answer
from .reports import REPORTS
from .scores import Row, score_labels
from .splits import units
from .trials import Trial

Trials = Mapping[str, Sequence[Trial]]  # by system
_PARTS = 10  # a single test set is dealt into so many, for a t-test


def _overall(systems: Trials) -> list[Row]:
    rows = []
    for system, trials in systems.items():
        micro = next(row for row in REPORTS["scores"](trials) if row["label"] == "micro")
        words = sum(len(answer.words) for trial in trials for answer in trial.answers)
        costs = {
            "training_seconds": round(fmean(trial.training_seconds for trial in trials), 1),
            "words_per_second": round(words / max(sum(trial.tagging_seconds for trial in trials), 1e-6)),
        }
        rows.append({"system": system} | {name: each for name, each in micro.items() if "_" in name} | costs)
    return rows


def _t_tests(systems: Trials) -> list[Row]:
    """Two-sided and paired by fold. A difference is the first system's mean less the second's."""
    scores = {system: [score_labels(part)["micro"] for part in _parts(trials)] for system, trials in systems.items()}
    rows = []
    for one, other in combinations(scores, 2):
        for measure in ("phrase_f1", "token_f1"):
            ones, others = ([each[measure] for each in scores[system]] for system in (one, other))
            differences = [a - b for a, b in zip(ones, others, strict=True)]
            t, p = map(float, ttest_rel(ones, others)) if len(ones) > 1 and stdev(differences) > 1e-9 else (None, None)
            row = {"system": one, "against": other, "measure": measure, "pairs": len(ones)}
            rows.append(row | {"difference": fmean(differences), "t": t, "p": p})
    return rows


def _parts(trials: Sequence[Trial]) -> list[list[Answer]]:
    if len(trials) > 1:
        return [trial.answers for trial in trials]
    answers = trials[0].answers
    blocks = units(answers)
    return [[answers[at] for block in blocks[part::_PARTS] for at in block] for part in range(min(_PARTS, len(blocks)))]


def _for_each(report: str) -> Callable[[Trials], list[Row]]:
    return lambda systems: [
        {"system": name} | row for name, trials in systems.items() for row in REPORTS[report](trials)
    ]


TABLES: dict[str, Callable[[Trials], list[Row]]] = {
    "overall": _overall,
    "labels": _for_each("scores"),
    "tags": _for_each("tags"),
    "folds": _for_each("folds"),
    "nsurl": _for_each("nsurl"),
    "t-tests": _t_tests,
}
