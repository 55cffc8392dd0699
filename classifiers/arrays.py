"""Array types, and the few functions that every head needs."""

import numpy as np
from numpy.typing import NDArray

from gate.classifiers.errors import NotANumberError

Floats = NDArray[np.float32]


def use_one_blas_thread() -> None:
    """NumPy's idle threads spin, and take the cores from ONNX Runtime, which has the real work.

    This holds for the whole process, so only our own programs call it, and never the library.
    """
    from threadpoolctl import threadpool_limits  # The benchmark of the stages runs without it.

    threadpool_limits(1, "blas")


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length one."""
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def checked(values: Floats) -> Floats:
    """Raises on NaN here, since a later `max` or comparison would lose it."""
    if np.isnan(values).any():
        raise NotANumberError
    return values


def sigmoid(logits: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -checked(logits))).astype(np.float32)


def softmax(logits: Floats) -> Floats:
    powers = np.exp(checked(logits) - logits.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares
