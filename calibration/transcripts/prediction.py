"""Tests whether text predicts an outcome in speakers whom the model has not seen."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold

from gate.calibration.metrics.estimates import Estimate
from gate.calibration.transcripts.table import Table
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.errors import DataError
from gate.classifiers.text.windows import WINDOW, sentences

FOLDS = 5
MIN_SPEAKERS = 10
WEAK = 0.6  # An interval that covers 0.5 shows nothing unless it also stays below this.
WIDEST = 0.25  # A small table can stay below it by chance.

_RESAMPLES = 1000
# Cross-validation uses each pair of speakers twice, once each way round. Where there is no signal
# that doubles the variance, which resampling the finished scores does not see.
_WIDENING = 2**0.5


@dataclass(frozen=True)
class Prediction:
    verdict: Literal["signal", "no_signal", "inconclusive"]
    auroc: Estimate
    speakers: int
    positives: int


def measure(table: Table, encoder: TextEncoder, seed: int) -> Prediction:
    outcomes = np.array(table.outcomes)
    names, speakers = np.unique(table.speakers, return_inverse=True)
    rarer = min(len(set(speakers[outcomes == side])) for side in (True, False))
    if len(names) < MIN_SPEAKERS or rarer < FOLDS:
        raise DataError(
            f"The test needs {MIN_SPEAKERS} speakers, and {FOLDS} with each outcome. "
            f"The table has {len(names)}, and {rarer} with the rarer one."
        )
    scores = _held_out_scores(table, outcomes, speakers, encoder, seed)
    auroc = _auroc_by_speaker(outcomes, scores, speakers, seed)
    is_tight = auroc.high < WEAK and auroc.high - auroc.low <= WIDEST
    verdict: Literal["signal", "no_signal", "inconclusive"] = (
        "signal" if auroc.low > 0.5 else "no_signal" if is_tight else "inconclusive"
    )
    return Prediction(verdict, auroc, len(names), int(outcomes.sum()))


def _held_out_scores(
    table: Table,
    outcomes: NDArray[np.bool_],
    speakers: NDArray[np.intp],
    encoder: TextEncoder,
    seed: int,
) -> NDArray[np.float64]:
    """Logistic regression on words and on meaning. No speaker is on both sides of a fold."""
    hashing = HashingVectorizer(
        ngram_range=(1, 2),
        token_pattern=r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+",  # noqa: S106
        n_features=1 << 16,
        alternate_sign=False,
        norm=None,
    )
    counts = hashing.transform(table.texts)
    distinct = {text: _meaning(encoder, text) for text in set(table.texts)}
    meanings = csr_matrix(np.stack([distinct[text] for text in table.texts]))

    scores = np.zeros(len(outcomes))
    folds = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        splits = list(folds.split(counts, outcomes, speakers))
    for train, test in splits:
        if len(set(outcomes[train])) < 2:
            raise DataError("One outcome has too few speakers to fill every fold.")
        weights = TfidfTransformer(sublinear_tf=True).fit(counts[train])
        features = hstack([weights.transform(counts), meanings], "csr")
        # Balanced, or each fold's base rate would leak into its scores and pull the AUROC down.
        model = LogisticRegression(class_weight="balanced", solver="liblinear", random_state=seed)
        scores[test] = model.fit(features[train], outcomes[train]).decision_function(features[test])
    return scores


def _meaning(encoder: TextEncoder, text: str) -> NDArray[np.float64]:
    parts = (len(text) > 4 * WINDOW and sentences(text)) or [text]
    mean: NDArray[np.float64] = np.mean(
        [encoder.meaning(part) for part in parts], axis=0, dtype=float
    )
    return mean


def _auroc_by_speaker(
    outcomes: NDArray[np.bool_], scores: NDArray[np.float64], speakers: NDArray[np.intp], seed: int
) -> Estimate:
    """One speaker's rows are not independent, so whole speakers are resampled."""
    levels, ranks = np.unique(scores, return_inverse=True)

    def auroc(weights: NDArray[np.intp]) -> float:
        high, low = (
            np.bincount(ranks, weights * side, len(levels)) for side in (outcomes, ~outcomes)
        )
        return float(high @ (low.cumsum() - low / 2) / (high.sum() * low.sum()))

    rng, count, draws = np.random.default_rng(seed), speakers.max() + 1, []
    for _ in range(_RESAMPLES):
        weights = np.bincount(rng.integers(count, size=count), minlength=count)[speakers]
        if weights[outcomes].any() and weights[~outcomes].any():
            draws.append(auroc(weights))
    value = auroc(np.ones_like(speakers))
    low, high = np.clip(value + _WIDENING * (np.quantile(draws, (0.025, 0.975)) - value), 0, 1)
    return Estimate(value, float(low), float(high), len(scores))
