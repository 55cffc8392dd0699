"""Says whose scores differ between two logs. It needs no labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import fisher_exact, ks_2samp

from gate.calibration.data.logs import (
    IS_TRAFFIC,
    Logs,
    categories_in,
    left_out_bits,
    request_heads,
    score,
    was_sampled,
)
from gate.calibration.errors import CalibrationError
from gate.calibration.reports.tables import NONE, Table
from gate.calibration.thresholds.guarantee import current_thresholds
from gate.classifiers.heads.picture.content import SHOWS
from gate.policies.schema import SIGNALS, Policy

MAX_REQUESTS = 200_000
MIN_REQUESTS = 20
LEVEL = 0.01  # The chance of any false alarm.
# Among many requests any difference is significant, so it must also be this large.
MIN_DISTANCE = 0.05
MIN_RATIO = 1.25


def _names(logs: Logs) -> list[str]:
    return [*logs.categories, *SIGNALS, *SHOWS]


@dataclass(frozen=True)
class Side:
    count: int
    median: float | None
    over_threshold: float | None


@dataclass(frozen=True, kw_only=True)
class Shift:
    shifted: bool | None  # None with too few requests.
    old: Side
    new: Side
    threshold: float | None
    distance: float | None = None
    p_value: float | None = None  # Of the smaller test, corrected for their number.


@dataclass(frozen=True)
class Drift:
    shifted: list[str]
    categories: dict[str, Shift]
    notes: list[str]


@dataclass(frozen=True)
class _Sample:
    scores: dict[str, NDArray[np.float64]]
    is_sampled: NDArray[np.bool_]
    left_out: set[str]
    models: set[tuple[str | None, ...]]
    torn: int


def drift(old: Logs, new: Logs, policy: Policy) -> Drift:
    samples = _sample(old, "OLD"), _sample(new, "NEW")
    levels = (*policy.signals.items(), *policy.pictures, *current_thresholds(policy).items())
    thresholds: dict[str, float | None] = dict(levels)
    notes, scores = [], {}
    for name in _names(old):
        # Where some were left out, the rest are no fair sample.
        is_partial = any(name in sample.left_out for sample in samples)
        columns = [s.scores[name][s.is_sampled] if is_partial else s.scores[name] for s in samples]
        scores[name] = [column[~np.isnan(column)] for column in columns]
        if is_partial:
            notes.append(f"{name} is compared on sampled requests only.")
    tests = 2 * sum(min(map(len, pair)) >= MIN_REQUESTS for pair in scores.values())
    shifts = {name: _compare(a, b, thresholds.get(name), tests) for name, (a, b) in scores.items()}
    if len(samples[0].models | samples[1].models) > 1:
        notes.append("The rows are not all from one model, so a shift may be the model's.")
    if torn := sum(sample.torn for sample in samples):
        notes.append(f"Torn or unreadable lines, skipped: {torn:,}.")
    return Drift([name for name, shift in shifts.items() if shift.shifted], shifts, notes)


def headline(found: Drift) -> str:
    if all(shift.shifted is None for shift in found.categories.values()):
        return f"Too few requests to tell: each log needs {MIN_REQUESTS} with the same score."
    return f"Shifted: {', '.join(found.shifted)}." if found.shifted else "No shift was found."


def table(found: Drift) -> Table:
    def pair(shift: Shift, name: str, form: str) -> str:
        values = (getattr(side, name) for side in (shift.old, shift.new))
        return " → ".join(NONE if value is None else format(value, form) for value in values)

    rows: list[tuple[str, ...]] = [
        (
            name,
            {True: "shifted", False: "steady", None: "too few"}[shift.shifted],
            pair(shift, "count", ","),
            pair(shift, "median", ".3g"),
            pair(shift, "over_threshold", ".2%"),
            NONE if shift.distance is None else f"{shift.distance:.3f}",
            NONE if shift.p_value is None else f"{shift.p_value:.2g}",
        )
        for name, shift in found.categories.items()
        if shift.old.count or shift.new.count
    ]
    header = ("Score", "Result", "Requests", "Median", "Over its threshold", "KS distance", "p")
    return Table("Old → new", header, rows)


def _compare(
    old: NDArray[np.float64], new: NDArray[np.float64], threshold: float | None, tests: int
) -> Shift:
    over = [int((each >= threshold).sum()) if threshold is not None else 0 for each in (old, new)]
    before, after = (
        Side(len(each), float(np.median(each)), None if threshold is None else count / len(each))
        if len(each)
        else Side(0, None, None)
        for each, count in zip((old, new), over, strict=True)
    )
    if min(len(old), len(new)) < MIN_REQUESTS:
        return Shift(shifted=None, old=before, new=after, threshold=threshold)
    # The distance sees the bulk of the scores. Refusals are in a tail that it would miss.
    bulk = ks_2samp(old, new, method="asymp")
    tail = fisher_exact([over, [len(old) - over[0], len(new) - over[1]]])
    fewer, more = sorted(side.over_threshold or 0 for side in (before, after))
    is_large = (bulk.statistic >= MIN_DISTANCE, more >= MIN_RATIO * fewer)
    p_values = [min(float(test.pvalue) * tests, 1.0) for test in (bulk, tail)]
    return Shift(
        shifted=any(large and p <= LEVEL for large, p in zip(is_large, p_values, strict=True)),
        old=before,
        new=after,
        threshold=threshold,
        distance=float(bulk.statistic),
        p_value=min(p_values),
    )


def _sample(logs: Logs, side: str) -> _Sample:
    """Distinct requests at random: a keyed hash puts them in an order that owes nothing to them."""
    traffic = f"kind = 'request' AND {IS_TRAFFIC}"
    heads = ", ".join(f"fingerprints.{head}" for head in request_heads())
    groups = logs.query(
        f"SELECT kind, {traffic}, [{heads}], {left_out_bits()}, count(*) FROM rows GROUP BY ALL"  # noqa: S608
    )
    # The pictures that a verdict needed. Which others were looked at depends on the sampling.
    needed = {name: f"if(timings_ms.picture IS NULL, NULL, scores.{name})" for name in SHOWS}
    scores = ", ".join(needed.get(name, score(name)) for name in _names(logs))
    rows = logs.query(
        f"""
        SELECT arg_min(({was_sampled()}, {scores}), id) FROM rows WHERE {traffic}
        GROUP BY coalesce(request_hash, id) ORDER BY hash(coalesce(request_hash, id))
        LIMIT {MAX_REQUESTS}
        """  # noqa: S608
    )
    if not rows:
        raise CalibrationError(f"{side} holds no scored request. Name a folder of decision logs.")
    is_sampled, *columns = np.array([row[0] for row in rows], float).T
    return _Sample(
        dict(zip(_names(logs), columns, strict=True)),
        is_sampled.astype(bool),
        {
            name
            for _, is_traffic, _, names, _ in groups
            if is_traffic
            for name in categories_in(names)
        },
        {tuple(model) for _, is_traffic, model, _, _ in groups if is_traffic},
        sum(count for kind, *_, count in groups if kind == "torn"),
    )
