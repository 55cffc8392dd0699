"""An audit's measurements, with intervals that respect its repeated trials."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gate.calibration.metrics.estimates import RESAMPLES, TAILS, Estimate, rate

Weights = NDArray[np.float64]


@dataclass(frozen=True)
class Figure:
    key: str  # Its name in JSON.
    measure: str
    estimate: Estimate | None
    is_rate: bool = True
    note: str = ""
    q: float | None = None  # A test's p-value, after correction.


@dataclass(frozen=True)
class Section:
    title: str
    figures: Sequence[Figure]
    is_detail: bool = False  # Too long for a terminal.


def bootstrap(statistic: Callable[[Weights], float], units: Sequence[Hashable]) -> Estimate | None:
    """Resamples whole units. `statistic` is given how often each row was drawn, and may be NaN."""
    numbers = {unit: number for number, unit in enumerate(dict.fromkeys(units))}
    if not units or np.isnan(value := statistic(np.ones(len(units)))):
        return None
    places, size, rng = [numbers[unit] for unit in units], len(numbers), np.random.default_rng(0)
    drawn = (np.bincount(rng.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    low, high = np.nanquantile([statistic(counts[places].astype(float)) for counts in drawn], TAILS)
    return Estimate(float(value), float(low), float(high), len(units))


def average(observations: Iterable[tuple[Hashable, float]]) -> Estimate | None:
    """Of values, each with its unit."""
    found = list(observations)
    values = np.array([value for _, value in found], float)
    return bootstrap(lambda drawn: drawn @ values / drawn.sum(), [unit for unit, _ in found])


def share(observations: Iterable[tuple[Hashable, bool]]) -> Estimate | None:
    """Where all units agree a bootstrap would claim certainty, so the interval is exact then."""
    found = list(observations)
    by_unit = dict(found)
    is_unanimous = len({flag for _, flag in found}) == 1
    if is_unanimous and (exact := rate(list(by_unit.values()))):
        return Estimate(exact.value, exact.low, exact.high, len(found))
    if (estimate := average(found)) and len(by_unit) == 1:
        return Estimate(estimate.value, 0, 1, estimate.count)
    return estimate
