"""A null logit for someone else's localizer: a linear function of its global features."""

import numpy as np
from numpy.typing import ArrayLike

from gate.classifiers.arrays import Floats, sigmoid
from gate.classifiers.errors import DataError
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.file import HeadFile


class LocalizerHead(Head):
    name = "localizer"
    is_shipped = False
    train_command = "gate.classifiers.training.commands:localizer"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self._weight, self._bias = file.tensor("weight"), file.tensor("bias")
        self._patches = int(file.tensor("patches")[0])

    def absence(self, patch_logits: ArrayLike, global_features: ArrayLike) -> float:
        """The null logit's share of one softmax with the patch logits."""
        logits = _vector("patch_logits", patch_logits, self._patches)
        features = _vector("global_features", global_features, len(self._weight))
        null = features.astype(np.float64) @ self._weight + self._bias
        return float(sigmoid(null - np.logaddexp.reduce(logits))[0])


def finite(name: str, values: ArrayLike) -> Floats:
    try:
        with np.errstate(over="ignore"):
            array = np.asarray(values, np.float32)
    except (TypeError, ValueError) as error:
        raise DataError(f"{name} must be an array of numbers.") from error
    if not np.isfinite(array).all():
        raise DataError(f"{name} holds a value that is not a finite number.")
    return array


def _vector(name: str, values: ArrayLike, size: int) -> Floats:
    vector = finite(name, values).ravel()
    if len(vector) != size:
        raise DataError(f"{name} has {len(vector)} values, and the head was fitted on {size}.")
    return vector
