"""Logistic regression on a few examples, for what is fitted when a policy loads."""

from collections.abc import Sequence

import numpy as np

from gate.classifiers.arrays import Floats

_PENALTY = 0.02
_NEWTON_STEPS = 12


def fit_logistic(positives: Floats, negatives: Sequence[Floats], weight: float = 10) -> Floats:
    """Each side counts as `weight` examples. By Newton's method: serving has no scikit-learn."""
    groups = [positives, *negatives]
    x = np.pad(np.concatenate(groups), ((0, 0), (0, 1)), constant_values=1).astype(np.float64)
    y = np.arange(len(x)) < len(positives)
    shares = [1.0, *[1 / len(negatives)] * len(negatives)]
    counts = np.concatenate(
        [np.full(len(g), weight * s / len(g)) for g, s in zip(groups, shares, strict=True)]
    )
    weights = np.zeros(x.shape[1])
    for _ in range(_NEWTON_STEPS):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (counts * p * (1 - p))) @ x + _PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, x.T @ (counts * (p - y)) + _PENALTY * weights)
    return weights.astype(np.float32)
