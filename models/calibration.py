"""Corrects a CRF's probabilities, so that of the names given 0.9, nine in ten are right."""

import numpy as np

UNCALIBRATED = (1.0, 0.0)
_PRIOR = 5.0  # pulls towards no correction, which matters when there are few names to go by


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    bounded = probabilities.clip(1e-6, 1 - 1e-6)
    return np.log(bounded / (1 - bounded))


def calibrated(probabilities: np.ndarray, slope: float, intercept: float) -> np.ndarray:
    return 1 / (1 + np.exp(-(slope * log_odds(probabilities) + intercept)))


def fit_calibration(probabilities: np.ndarray, right: np.ndarray) -> tuple[float, float]:
    """The slope and intercept of a logistic regression of being right on the log-odds."""
    from scipy.optimize import minimize

    scores = log_odds(probabilities.astype(np.float64))

    def loss(line: np.ndarray) -> float:
        fitted = line[0] * scores + line[1]
        return float(np.sum(np.logaddexp(0, fitted) - right * fitted) + _PRIOR * ((line[0] - 1) ** 2 + line[1] ** 2))

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0.05, None), (None, None)]).x
    return round(float(slope), 4), round(float(intercept), 4)
