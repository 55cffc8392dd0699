"""Estimates, each with its 95% interval."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binomtest, rankdata

_RESAMPLES = 1000
_TAILS = (0.025, 0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    count: int


def rate(outcomes: ArrayLike) -> Estimate | None:
    """The share that is true, with an exact (Clopper-Pearson) interval."""
    flags = np.asarray(outcomes, bool)
    if not flags.size:
        return None
    test = binomtest(int(flags.sum()), flags.size)
    interval = test.proportion_ci()
    return Estimate(float(test.statistic), float(interval.low), float(interval.high), flags.size)


def auroc(positives: ArrayLike, negatives: ArrayLike, *, seed: int = 0) -> Estimate | None:
    """The chance that a positive outscores a negative, with a bootstrap of each group."""
    high, low = np.asarray(positives, float), np.asarray(negatives, float)
    if not (high.size and low.size):
        return None
    rng = np.random.default_rng(seed)
    draws = [
        _auroc(rng.choice(high, high.size), rng.choice(low, low.size)) for _ in range(_RESAMPLES)
    ]
    bounds = np.quantile(draws, _TAILS)
    return Estimate(_auroc(high, low), float(bounds[0]), float(bounds[1]), high.size + low.size)


def mean(values: ArrayLike, *, seed: int = 0) -> Estimate | None:
    """The mean of independent values, with a bootstrap interval."""
    sample = np.asarray(values, float)
    if not sample.size:
        return None
    draws = np.random.default_rng(seed).choice(sample, (_RESAMPLES, sample.size)).mean(axis=1)
    bounds = np.quantile(draws, _TAILS)
    return Estimate(float(sample.mean()), float(bounds[0]), float(bounds[1]), sample.size)


def difference(first: ArrayLike, second: ArrayLike, *, seed: int = 0) -> Estimate | None:
    """One group's mean less another's, with a bootstrap of each group."""
    a, b = np.asarray(first, float), np.asarray(second, float)
    if not (a.size and b.size):
        return None
    rng = np.random.default_rng(seed)
    draws = [rng.choice(group, (_RESAMPLES, group.size)).mean(axis=1) for group in (a, b)]
    bounds = np.quantile(draws[0] - draws[1], _TAILS)
    return Estimate(float(a.mean() - b.mean()), float(bounds[0]), float(bounds[1]), a.size + b.size)


def _auroc(positives: ArrayLike, negatives: ArrayLike) -> float:
    """Mann-Whitney's U, which is several times quicker to resample than scikit-learn's curve."""
    high, low = np.size(positives), np.size(negatives)
    ranks = rankdata(np.concatenate([positives, negatives]))
    return float((ranks[:high].sum() - high * (high + 1) / 2) / (high * low))
