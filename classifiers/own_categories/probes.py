"""Fits a category to its examples: a logistic regression on the sentence head's embeddings."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid, unit
from gate.classifiers.cache import Lazy
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.sentence import SentenceHead
from gate.classifiers.own_categories.fitting import Examples, fingerprint_of

# All chosen on the tuning rules. With the shift, a score of 0.5 refuses 5% of their near misses.
_SHARES = (1.0, 0.8, 0.8)  # Of the head's three embeddings.
_WHITENING, _SHRINKAGE = 0.25, 0.3
_WEIGHTS = (1.0, 1.5, 6.0)  # Of the requests to refuse, the near misses and everyday text.
_PENALTY = 1 / 30
_SHIFT = 0.5
_FOLDS = 10


class Probe(NamedTuple):
    weights: Floats  # The bias is last.
    direction: Floats  # In which a sketch is like those to refuse.


class Fitter:
    def __init__(self, head: SentenceHead, store: Store) -> None:
        self.head, self._store = head, store
        self._space = Lazy(self._whitened)

    def features(self, embeddings: Floats) -> Floats:
        """What everyday text has in common is taken out, and what it varies in counts less."""
        mean, transform, _ = self._space.get()
        return _features(embeddings, mean, transform)

    def probe(self, examples: Examples) -> Probe:
        def fit() -> Floats:
            sides = list(map(self.head.embed, examples))
            refuse, answer = (side[:, -1].sum(axis=0) / max(len(side), 1) for side in sides)
            return np.concatenate(
                [refuse - 0.5 * answer, self._fit(list(map(self.features, sides)))]
            )

        direction, weights = np.split(self._cached({"": examples}, fit), [self.head.width])
        return Probe(weights, direction)

    def held_out_scores(self, examples: Examples) -> list[Floats]:
        """Of each side: each example's score from a fit that left it out."""
        sides = [self.features(self.head.embed(side)) for side in examples]
        scores = [np.zeros(len(side), np.float32) for side in sides]
        for fold in range(_FOLDS):
            is_held = [np.arange(len(side)) % _FOLDS == fold for side in sides]
            weights = self._fit([side[~held] for side, held in zip(sides, is_held, strict=True)])
            for side, held, own in zip(sides, is_held, scores, strict=True):
                own[held] = sigmoid(side[held] @ weights[:-1] + weights[-1])
        return scores

    def _fit(self, sides: Sequence[Floats]) -> Floats:
        from scipy.optimize import minimize  # It takes a while to import, and a fit is cached.

        groups = [*sides, self._space.get()[2]]
        x = np.pad(np.concatenate(groups), ((0, 0), (0, 1)), constant_values=1).astype(np.float64)
        signs = np.where(np.arange(len(x)) < len(sides[0]), 1, -1)
        shares = (
            np.full(len(g), w / max(len(g), 1)) for g, w in zip(groups, _WEIGHTS, strict=True)
        )
        counts = len(sides[0]) * np.concatenate(list(shares))

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            margins, shrunk = signs * (x @ weights), np.append(weights[:-1], 0) * _PENALTY
            slopes = -counts * signs * np.exp(-np.logaddexp(0, margins))
            return counts @ np.logaddexp(0, -margins) + shrunk @ weights / 2, slopes @ x + shrunk

        weights = minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
        return np.append(weights[:-1], weights[-1] + _SHIFT).astype(np.float32)

    def _whitened(self) -> tuple[Floats, Floats, Floats]:
        """Everyday text's mean, the transform of each embedding, and that text's own features."""
        everyday = self._cached({}, lambda: self.head.embed(self.head.background))
        mean = everyday.mean(axis=0)
        centred = (everyday - mean).transpose(1, 0, 2)
        variances, axes = np.linalg.eigh(centred.transpose(0, 2, 1) @ centred / len(everyday))
        scales = (variances + _SHRINKAGE * variances.mean(axis=1, keepdims=True)) ** -_WHITENING
        # Turned back, since the axes' signs are arbitrary and a cached fit must still hold.
        transform = (axes * scales[:, None]) @ axes.transpose(0, 2, 1)
        return mean, transform, _features(everyday, mean, transform)

    def _cached(self, of: dict[str, Examples], compute: Callable[[], Floats]) -> Floats:
        name = f"{fingerprint_of(of, self.head.fingerprint)}-{self._store.runtime.backend}.npy"
        path = self._store.cache_dir / "categories" / name
        with suppress(OSError, ValueError, EOFError):
            known: Floats = np.load(path)
            return known
        values = compute()
        with suppress(OSError):  # The cache may be read-only.
            path.parent.mkdir(exist_ok=True)
            np.save(draft := path.with_name(f"{os.getpid()}-{name}"), values)
            draft.replace(path)
        return values


def _features(embeddings: Floats, mean: Floats, transform: Floats) -> Floats:
    parts = unit((embeddings - mean).transpose(1, 0, 2) @ transform)
    return np.concatenate([part * share for part, share in zip(parts, _SHARES, strict=True)], 1)
