"""Thresholds under which several scores together refuse at most a given share.

Each cut takes the highest of the remaining answerable requests by some score, and with it the
region above that request. Whatever the scores' joint distribution, the regions of m cuts among n
random requests cover a share that is at most Beta(m, n + 1 - m): Tukey's statistically equivalent
blocks. It holds as long as each cut's score is chosen without a look at the requests that remain.

Scores are a matrix with a column for each category. -inf is a score that cannot refuse, and a row
that reaches 1 is refused under any thresholds.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from scipy.stats import binom

Scores = NDArray[np.float64]

_BELOW_ONE = math.nextafter(1, 0)
_SLACK = 0.05  # In logits: how far a threshold may be rounded up.


def cuts_allowed(count: int, rate: float, confidence: float) -> int:
    """The most cuts among `count` requests that cover no more than `rate`."""
    return bisect_left(range(count), True, key=lambda k: binom.cdf(k, count, rate) > 1 - confidence)


def requests_needed(cuts: int, rate: float, confidence: float) -> int:
    return bisect_left(
        range(1 << 50), True, key=lambda n: binom.cdf(cuts - 1, n, rate) <= 1 - confidence
    )


def choose(
    answerable: Scores, positives: Sequence[Scores], current: Scores, rate: float, confidence: float
) -> list[float] | None:
    """`positives` holds, for each category, the scores of requests that it should refuse.

    Everything after the cuts only raises a threshold, which cannot break the bound.
    """
    is_lost = (answerable >= 1).any(axis=1)
    budget = cuts_allowed(len(answerable), rate, confidence) - int(is_lost.sum())
    if budget < 1:
        return None
    caught = [np.sort(each) for each in positives]
    cuts = _cut(answerable[~is_lost], caught, current, budget)

    thresholds = []
    for column, cut, wanted, now in zip(answerable.T, cuts, caught, current, strict=True):
        # A rare kind of request could be refused wholesale within the bound on all of them.
        own = np.sort(column[column >= 0])[::-1]
        allowed = cuts_allowed(len(own), rate, confidence)
        floor = min(own[allowed - 1] if allowed else 1, math.nextafter(now, -1))
        thresholds.append(_threshold(float(max(cut, floor)), wanted, float(now)))
    return thresholds


def _cut(scores: Scores, positives: Sequence[Scores], current: Scores, budget: int) -> Scores:
    """First by the largest margin over the current thresholds, then one category at a time.

    A cut of the first kind brings every threshold down, so one is enough to start with. But one
    noisy score would hold all the others up, so half the cuts are kept back where they suffice.
    """
    anchors = logit(np.clip(current, 1e-6, 1 - 1e-6))
    margins = logit(np.clip(scores, 0, 1)) - anchors
    kept_back = budget // 2 if budget >= 2 * len(current) else 0
    made, taken = np.zeros_like(current), set()
    for row in np.argsort(-margins.max(axis=1), kind="stable")[: budget - kept_back].tolist():
        column = int(margins[row].argmax())
        taken.add(row)
        made[column] += 1
        if margins[row, column] < 0:
            break
    cuts = np.minimum(expit(anchors + margins[row, column]), _BELOW_ONE)
    cuts = np.maximum(cuts, scores[row])  # Against rounding.

    queues = [iter(np.argsort(-each, kind="stable").tolist()) for each in scores.T]
    for _ in range(budget - len(taken)):
        missed = np.array([*map(partial(np.searchsorted, side="right"), positives, cuts)])
        # Those that are still above their current threshold come first.
        need = (missed + 1) * (cuts >= current) if (cuts >= current).any() else missed
        if not need.any():
            break
        column = int(np.argmax(need / (made + 1)))
        row = next(row for row in queues[column] if row not in taken)
        taken.add(row)
        made[column] += 1
        cuts[column] = scores[row, column]
    return np.asarray(cuts)


def _threshold(cut: float, positives: Scores, current: float) -> float:
    """A short number above `cut`, and below the current one only if that catches something."""
    nearest = float(positives[positives > cut].min(initial=1))
    if cut < current <= nearest:
        return current
    if cut < current:
        middle = expit((logit(max(cut, 1e-6)) + logit(nearest)) / 2)
        cut = max(cut, float(middle)) if middle < nearest else cut
    highest = min(nearest, max(float(expit(logit(cut) + _SLACK)), 1e-6))
    rounded = ((math.floor(cut * 10**digits) + 1) / 10**digits for digits in range(2, 17))
    return next((value for value in rounded if cut < value <= highest), math.nextafter(cut, 1))
