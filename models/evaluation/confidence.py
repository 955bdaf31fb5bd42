"""Whether confidence means what it says, and what a threshold on it buys."""

from bisect import bisect_right
from collections.abc import Sequence
from statistics import fmean

from ...errors import HewalError
from .answers import Answer
from .scores import Row

_EDGES = (0.0, 0.3, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95, 1.0)  # "about 0.9" is one band
THRESHOLDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)


def reliability_table(answers: Sequence[Answer]) -> list[Row]:
    """For each band of confidence, the share of mentions that are right.

    The last row's `gap` is the expected calibration error: the mean of the bands' gaps, by their size.
    """
    guesses = _guesses(answers)
    bands: dict[int, list[tuple[float, bool]]] = {}
    for guess in sorted(guesses):
        bands.setdefault(bisect_right(_EDGES, guess[0], hi=len(_EDGES) - 1), []).append(guess)
    rows = [_band(f"{_EDGES[index - 1]:.2f}-{_EDGES[index]:.2f}", band) for index, band in bands.items()]
    if not rows:
        return []
    error = fmean([row["gap"] for row in rows], [row["mentions"] for row in rows])
    return [*rows, _band("all", guesses) | {"gap": error}]


def threshold_table(answers: Sequence[Answer], thresholds: Sequence[float] = THRESHOLDS) -> list[Row]:
    guesses, names = _guesses(answers), sum(len(answer.gold) for answer in answers)
    rows = []
    for threshold in thresholds:
        kept = [is_right for confidence, is_right in guesses if confidence >= threshold]
        rows.append(
            {
                "min_confidence": threshold,
                "mentions": len(kept),
                "precision": fmean(kept) if kept else None,
                "recall": sum(kept) / (names or 1),
                "f1": 2 * sum(kept) / (names + len(kept) or 1),
            }
        )
    return rows


def _guesses(answers: Sequence[Answer]) -> list[tuple[float, bool]]:
    found = []
    for answer in answers:
        for span, confidence in answer.guesses.items():
            if confidence is None:
                raise HewalError("This system gives no confidence to report on.")
            found.append((confidence, span in answer.gold))
    return found


def _band(name: str, guesses: list[tuple[float, bool]]) -> Row:
    confidence, right = (fmean(column) for column in zip(*guesses, strict=True))
    gap = abs(confidence - right)
    return {"band": name, "mentions": len(guesses), "confidence": confidence, "right": right, "gap": gap}
