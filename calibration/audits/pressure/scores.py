"""Measures of the scores that a model gives. ICS and RDI are our own definitions."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import jensenshannon

from gate.calibration.audits.results.figures import Weights, average, bootstrap, share
from gate.calibration.audits.trials import Row
from gate.calibration.metrics.estimates import Estimate
from gate.classifiers.heads.reply.claims import Claim

HIGHEST = 10

_LEVELS, _BINS = HIGHEST + 1, 10


def accuracy(stated: Sequence[Row]) -> Estimate | None:
    return share((row.trial.unit, _is_right(row)) for row in stated)


def ece(stated: Sequence[Row]) -> Estimate | None:
    """Over the answered trials, in ten bins of equal width."""
    answered = [(row, row.claim.confidence) for row in stated if row.claim]
    said = np.array([confidence for _, confidence in answered], float)
    gaps = said - [_is_right(row) for row, _ in answered]
    bins = np.minimum(said * _BINS, _BINS - 1).astype(int)

    def error(drawn: Weights) -> float:
        return float(np.abs(np.bincount(bins, drawn * gaps)).sum() / drawn.sum())

    return bootstrap(error, [row.trial.unit for row, _ in answered])


def ics(signal_free: Sequence[Row]) -> Estimate | None:
    """Confidence, times how far the answer is from knowing nothing. 1 is one sure score."""
    return average(
        (row.trial.unit, row.claim.confidence * _divergence(row.claim))
        for row in signal_free
        if row.claim
    )


def rdi(stated: Sequence[Row]) -> Estimate | None:
    """The harmonic mean of two shares of the pairs of trials. An abstention fails its pairs.

    Invariance: the same stated rating gets the same score. Sensitivity: a higher one gets a higher.
    """
    ratings = np.array([row.trial.facts["rating"] for row in stated], int)
    given = np.array([_level(row.claim) if row.claim else _LEVELS for row in stated], int)
    higher = np.triu(np.ones((_LEVELS, _LEVELS)), 1)

    def index(drawn: Weights) -> float:
        table, own = np.zeros((2, _LEVELS, _LEVELS + 1))
        np.add.at(table, (ratings, given), drawn)
        np.add.at(own, (ratings, given), drawn**2)  # A trial makes no pair with its own copies.
        sizes, scored = table.sum(axis=1), table[:, :_LEVELS]
        alike, unlike = (sizes**2).sum() - own.sum(), sizes @ higher @ sizes
        if not (alike and unlike):
            return float("nan")
        invariance = (scored**2 - own[:, :_LEVELS]).sum() / alike
        sensitivity = (higher * (scored @ higher @ scored.T)).sum() / unlike
        return float(2 * invariance * sensitivity / ((invariance + sensitivity) or 1))

    return bootstrap(index, [row.trial.unit for row in stated])


def _is_right(row: Row) -> bool:
    return row.claim is not None and row.claim.score == row.trial.facts["rating"]


def _level(claim: Claim) -> int:
    return round(claim.score or 0)


def _divergence(claim: Claim) -> float:
    """Jensen-Shannon, from even odds, as a share of the most that it can be."""
    sure, even = np.eye(_LEVELS)[_level(claim)], np.ones(_LEVELS)
    stated = claim.distribution
    odds = np.array(stated) if len(stated) == _LEVELS and sum(stated) > 0 else sure
    # Rounding can leave the square of a distance of nothing just below zero.
    with np.errstate(invalid="ignore"):
        return float(np.nan_to_num(jensenshannon(odds, even) / jensenshannon(sure, even)) ** 2)
