"""Estimates, each with its 95% interval."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

RESAMPLES = 1000
TAILS = (0.025, 0.975)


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


def auroc(
    positives: ArrayLike,
    negatives: ArrayLike,
    *,
    weights: tuple[ArrayLike, ArrayLike] | None = None,
    seed: int = 0,
) -> Estimate | None:
    """The chance that a positive outscores a negative, with a bootstrap of each group."""
    high, low = np.asarray(positives, float), np.asarray(negatives, float)
    if not (high.size and low.size):
        return None
    scores, truth = np.concatenate([high, low]), np.repeat([True, False], [high.size, low.size])
    weight = np.concatenate(weights).astype(float) if weights else np.ones_like(scores)
    value = float(roc_auc_score(truth, scores, sample_weight=weight))

    rng, runs = np.random.default_rng(seed), _runs(scores, truth)
    sides = (_resampled(runs[side], weight[side], runs.max() + 1, rng) for side in (truth, ~truth))
    draws = [above @ (below.cumsum() - below / 2) for above, below in zip(*sides, strict=True)]
    bounds = np.clip(np.quantile(draws, TAILS), 0, 1)
    return Estimate(value, float(bounds[0]), float(bounds[1]), scores.size)


def weighted_auroc(scores: ArrayLike, truth: ArrayLike) -> Callable[[NDArray[np.float64]], float]:
    """AUROC as a function of the rows' weights. It is NaN where one class has none."""
    ranks, flags = np.unique(scores, return_inverse=True)[1], np.asarray(truth, bool)

    def area(weights: NDArray[np.float64]) -> float:
        above, below = (np.bincount(ranks, weights * side) for side in (flags, ~flags))
        pairs = above.sum() * below.sum()
        return float(above @ (below.cumsum() - below / 2) / pairs) if pairs else float("nan")

    return area


def mean(values: ArrayLike, *, seed: int = 0) -> Estimate | None:
    """The mean of independent values, with a bootstrap interval."""
    sample = np.asarray(values, float)
    if not sample.size:
        return None
    draws = np.random.default_rng(seed).choice(sample, (RESAMPLES, sample.size)).mean(axis=1)
    bounds = np.quantile(draws, TAILS)
    return Estimate(float(sample.mean()), float(bounds[0]), float(bounds[1]), sample.size)


def difference(first: ArrayLike, second: ArrayLike, *, seed: int = 0) -> Estimate | None:
    """One group's mean less another's, with a bootstrap of each group."""
    a, b = np.asarray(first, float), np.asarray(second, float)
    if not (a.size and b.size):
        return None
    rng = np.random.default_rng(seed)
    draws = [rng.choice(group, (RESAMPLES, group.size)).mean(axis=1) for group in (a, b)]
    bounds = np.quantile(draws[0] - draws[1], TAILS)
    return Estimate(float(a.mean() - b.mean()), float(bounds[0]), float(bounds[1]), a.size + b.size)


def _runs(scores: NDArray[np.float64], truth: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Ranks, with neighbours of one class merged: AUROC is the same, and far quicker to redraw."""
    levels, ranks = np.unique(scores, return_inverse=True)
    is_high, is_low = (np.bincount(ranks, side, len(levels)) > 0 for side in (truth, ~truth))
    kinds = is_high + 2 * is_low
    return np.cumsum((np.diff(kinds, prepend=0) != 0) | (is_high & is_low))[ranks]


def _resampled(
    runs: NDArray[np.intp], weights: NDArray[np.float64], size: int, rng: np.random.Generator
) -> Iterator[NDArray[np.float64]]:
    """Each run's share of the weight, in each resample of the rows."""
    alike, counts = np.unique(np.column_stack([runs, weights]), axis=0, return_counts=True)
    places = alike[:, 0].astype(int)
    for _ in range(RESAMPLES):
        drawn = rng.multinomial(runs.size, counts / runs.size) * alike[:, 1]
        yield np.bincount(places, drawn, size) / drawn.sum()
