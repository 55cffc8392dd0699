"""Whether a score can be read as a probability, as it is and after recalibration."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import StratifiedKFold

BINS = 10
FOLDS = 5

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Fit = Callable[[Flags, Floats, Floats], Callable[[Floats], Floats]]


@dataclass(frozen=True)
class Reliability:
    ece: float
    brier: float
    bins: list[dict[str, float]]


def reliability(truth: Flags, scores: Floats, weights: Floats) -> dict[str, Reliability | None]:
    """Each recalibrated score comes from a fit that did not see its row."""
    found: dict[str, Reliability | None] = {"raw": _measure(truth, scores, weights)}
    methods: dict[str, Fit] = {"platt": _platt, "isotonic": _isotonic}
    if min(truth.sum(), (~truth).sum()) < FOLDS:
        return found | dict.fromkeys(methods)
    for name, fit in methods.items():
        held_out = np.zeros_like(scores)
        for seen, new in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(scores, truth):
            held_out[new] = fit(truth[seen], scores[seen], weights[seen])(scores[new])
        found[name] = _measure(truth, held_out, weights)
    return found


def _platt(truth: Flags, scores: Floats, weights: Floats) -> Callable[[Floats], Floats]:
    def logits(values: Floats) -> Floats:
        return np.asarray(logit(np.clip(values, 1e-7, 1 - 1e-7)))[:, None]

    model = LogisticRegression().fit(logits(scores), truth, weights)
    return lambda values: model.predict_proba(logits(values))[:, 1]


def _isotonic(truth: Flags, scores: Floats, weights: Floats) -> Callable[[Floats], Floats]:
    model = IsotonicRegression(y_min=0, y_max=1, out_of_bounds="clip").fit(scores, truth, weights)
    return lambda values: np.clip(model.predict(values), 0, 1)


def _measure(truth: Flags, scores: Floats, weights: Floats) -> Reliability:
    """scikit-learn's `calibration_curve` takes no weights, and keeps the bins' sizes to itself."""
    bins = np.minimum(scores * BINS, BINS - 1).astype(int)
    size, said, was = (np.bincount(bins, weights * part, BINS) for part in (1, scores, truth))
    return Reliability(
        ece=float(np.abs(said - was).sum() / size.sum()),
        brier=float(brier_score_loss(truth, scores, sample_weight=weights)),
        bins=[
            {"score": s / n, "observed": w / n, "weight": n}
            for n, s, w in zip(size.tolist(), said.tolist(), was.tolist(), strict=True)
            if n
        ],
    )
