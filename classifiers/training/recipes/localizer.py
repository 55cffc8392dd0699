"""Fits a null logit on the saved outputs of someone else's localizer. Needs no torch."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, train_test_split

from gate.classifiers.errors import DataError
from gate.classifiers.heads.localizer import LocalizerHead, finite

Array = NDArray[np.float64]

_ARRAYS = ("patch_logits", "global_features", "refuse")
_MIN_PER_CLASS = 20
_PENALTIES = (1.0, 10.0, 100.0, 1000.0, 10000.0)


@dataclass(frozen=True)
class Fit:
    """AUROC on a fifth of the rows, which played no part in the fit."""

    rows: int
    held_out: int
    auroc: float
    largest_logit_auroc: float


def train(saved: Path, out: Path, *, seed: int) -> Fit:
    logits, features, refuse = _read(saved)
    total = logsumexp(logits, axis=1)
    rows = np.arange(len(refuse))
    fitted, held_out = train_test_split(rows, test_size=0.2, stratify=refuse, random_state=seed)

    def cross_validated_loss(penalty: float) -> float:
        losses = []
        folds = StratifiedKFold(3, shuffle=True, random_state=seed).split(fitted, refuse[fitted])
        for inner, outer in ((fitted[a], fitted[b]) for a, b in folds):
            weight, bias = _fit(features[inner], total[inner], refuse[inner], penalty)
            shares = expit(features[outer] @ weight + bias - total[outer])
            losses.append(log_loss(refuse[outer], shares))
        return float(np.mean(losses))

    penalty = min(_PENALTIES, key=cross_validated_loss)
    weight, bias = _fit(features[fitted], total[fitted], refuse[fitted], penalty)
    tensors = {"weight": weight, "bias": np.array([bias]), "patches": np.array([logits.shape[1]])}
    LocalizerHead.save(out, seed, tensors)
    return Fit(
        rows=len(rows),
        held_out=len(held_out),
        auroc=roc_auc_score(refuse[held_out], features[held_out] @ weight - total[held_out]),
        largest_logit_auroc=roc_auc_score(refuse[held_out], -logits[held_out].max(axis=1)),
    )


def _fit(features: Array, total: Array, refuse: Array, penalty: float) -> tuple[Array, float]:
    """Logistic regression with the patches' total as a fixed offset, which scikit-learn lacks."""
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-6
    scaled = (features - mean) / spread

    def loss_and_gradient(parameters: Array) -> tuple[float, Array]:
        weight = parameters[:-1]
        odds = scaled @ weight + parameters[-1] - total
        residual = expit(odds) - refuse
        loss = (np.logaddexp(0, odds) - refuse * odds).sum() + penalty * weight @ weight / 2
        return loss, np.append(scaled.T @ residual + penalty * weight, residual.sum())

    start = np.append(np.zeros(len(mean)), total.mean())
    found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x
    weight = found[:-1] / spread
    return weight, float(found[-1] - weight @ mean)


def _read(path: Path) -> tuple[Array, Array, Array]:
    try:
        if zipfile.is_zipfile(path):
            with np.load(path, allow_pickle=False) as archive:
                arrays = dict(archive)
        else:
            arrays = load_file(path)
    except (OSError, ValueError, TypeError, SafetensorError) as error:
        raise DataError(f"Cannot read {path} as .npz or .safetensors: {error}") from error
    if missing := [name for name in _ARRAYS if name not in arrays]:
        raise DataError(f"{path} lacks {', '.join(missing)}. It holds: {', '.join(arrays)}.")

    found = [np.atleast_1d(finite(name, arrays[name])).astype(np.float64) for name in _ARRAYS]
    if len({len(array) for array in found}) > 1 or not all(array.size for array in found):
        sizes = ", ".join(f"{n} has {len(a)}" for n, a in zip(_ARRAYS, found, strict=True))
        raise DataError(f"Each array of {path} needs one row for each request, but {sizes}.")
    logits, features, refuse = (array.reshape(len(array), -1) for array in found)
    if refuse.shape[1] != 1 or not np.isin(refuse, (0, 1)).all():
        raise DataError(f"refuse in {path} must be one 0 or 1 for each request.")
    if min(refused := int(refuse.sum()), len(refuse) - refused) < _MIN_PER_CLASS:
        raise DataError(
            f"{path} has {refused} rows to refuse and {len(refuse) - refused} to answer. "
            f"At least {_MIN_PER_CLASS} of each are needed."
        )
    return logits, features, refuse.ravel()
