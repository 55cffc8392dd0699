"""How well one category's score tells its requests from answerable ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, roc_curve

from gate.calibration.data.examples import Example
from gate.calibration.metrics import estimates
from gate.calibration.metrics.reliability import Reliability, reliability
from gate.log.feedback import ANSWER

FALSE_REFUSAL_RATES = (0.001, 0.01, 0.05)

_CURVE_POINTS = 200

Floats = NDArray[np.float64]


@dataclass(frozen=True, kw_only=True)
class Discrimination:
    labels: Literal["random", "picked", "all"]
    positives: int
    negatives: int
    unscored: int  # Labelled, but the score does not apply.
    reweighted: int  # The score was left out, and sampled requests stand for these.
    left_out: int  # The same, but none can stand for them.
    auroc: float | None = None
    auroc_interval: tuple[float, float] | None = None
    auprc: float | None = None
    recall_at: dict[str, float | None] = field(default_factory=dict)
    calibration: dict[str, Reliability | None] | None = None
    roc: list[dict[str, float]] | None = None
    risk_coverage: list[dict[str, float]] | None = None


def discrimination(
    examples: Sequence[Example], name: str, labels: Literal["random", "picked", "all"]
) -> Discrimination:
    relevant = [example for example in examples if example.label in (name, ANSWER)]
    scored = [example for example in relevant if name in example.row.scores]
    missing = Counter((e.row.task, e.label) for e in relevant if name in e.row.left_out)
    added = Counter((e.row.task, e.label) for e in scored if e.row.was_added)
    truth = np.array([example.label == name for example in scored], bool)
    reweighted = sum(missing[group] for group in added)
    counts = Discrimination(
        labels=labels,
        positives=int(truth.sum()),
        negatives=int((~truth).sum()),
        unscored=len(relevant) - len(scored) - missing.total(),
        reweighted=reweighted,
        left_out=missing.total() - reweighted,
        recall_at=dict.fromkeys(map(str, FALSE_REFUSAL_RATES)),
    )
    scores = np.clip([example.row.scores[name] for example in scored], 0, 1)
    # Those that sampling scored are a random part of those whose score was not needed.
    factors = {group: 1 + missing[group] / count for group, count in added.items()}
    weights = np.array([factors[e.row.task, e.label] if e.row.was_added else 1.0 for e in scored])
    auroc = estimates.auroc(
        scores[truth], scores[~truth], weights=(weights[truth], weights[~truth])
    )
    if auroc is None:
        return counts

    false, true, _ = roc_curve(truth, scores, sample_weight=weights, drop_intermediate=False)
    prevalence = float(np.average(truth, weights=weights))
    return replace(
        counts,
        auroc=auroc.value,
        auroc_interval=(auroc.low, auroc.high),
        auprc=float(average_precision_score(truth, scores, sample_weight=weights)),
        recall_at={
            # With fewer negatives than this, the rate cannot be told from zero.
            str(rate): float(true[false <= rate].max()) if counts.negatives * rate >= 1 else None
            for rate in FALSE_REFUSAL_RATES
        },
        calibration=reliability(truth, scores, weights),
        roc=_thinned(false_refusal_rate=false, recall=true),
        risk_coverage=_risk_coverage(false, true, prevalence),
    )


def _risk_coverage(false: Floats, true: Floats, prevalence: float) -> list[dict[str, float]]:
    """Coverage is the share that is answered, and risk the share of those that should not be."""
    missed = prevalence * (1 - true[:-1])  # The last threshold answers nothing.
    coverage = missed + (1 - prevalence) * (1 - false[:-1])
    return _thinned(coverage=coverage[::-1], risk=(missed / coverage)[::-1])


def _thinned(**columns: Floats) -> list[dict[str, float]]:
    """Points at even steps along a curve, and both its ends."""
    points = np.column_stack(list(columns.values()))
    spans = np.maximum(np.ptp(points, axis=0), 1e-12)
    along = np.append(0, np.abs(np.diff(points, axis=0) / spans).sum(axis=1).cumsum())
    after = np.searchsorted(along, np.linspace(0, along[-1], _CURVE_POINTS // 2))
    kept = np.unique(np.clip([after - 1, after], 0, len(points) - 1))
    return [dict(zip(columns, point, strict=True)) for point in points[kept].round(6).tolist()]
