"""Reads an upstream's own abstention: a marker, a refusal probability or a null logit."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from gate.classifiers.arrays import sigmoid

_DECORATION = " \t\r\n*_`.\"'"


class Places(Protocol):
    """Where a reply says so. All but `marker` are paths: keys and indexes, joined by dots."""

    @property
    def probability(self) -> str | None: ...

    @property
    def null_logit(self) -> str | None: ...

    @property
    def patch_logits(self) -> str | None: ...

    @property
    def marker(self) -> str: ...


def abstention(
    where: Places, texts: Sequence[str], objects: Sequence[Mapping[str, Any]]
) -> float | None:
    """None if the reply lacks the field that should say."""
    said = (text.strip(_DECORATION) for text in texts)
    marked = any(text.startswith(where.marker) or text.endswith(where.marker) for text in said)
    stated = [p for each in objects if (p := _stated(where, each)) is not None]
    if (where.probability or where.null_logit) and not (stated or marked):
        return None
    return max([float(marked), *stated])


def _stated(where: Places, content: Mapping[str, Any]) -> float | None:
    if where.probability:
        values = _numbers(content, where.probability)
        return float(values.max().clip(0, 1)) if values.size else None
    if not where.null_logit:
        return None
    null = _numbers(content, where.null_logit)
    patches = _numbers(content, where.patch_logits) if where.patch_logits else np.zeros(1)
    if not (null.size and patches.size):
        return None
    return float(sigmoid(null - np.logaddexp.reduce(patches)).max())


def _numbers(content: Any, path: str) -> np.ndarray:
    """The finite numbers at a dotted path, flattened."""
    try:
        for key in path.split("."):
            content = content[int(key) if isinstance(content, list) else key]
        values = np.asarray(content, np.float64).ravel()
    except (LookupError, TypeError, ValueError, OverflowError):
        return np.empty(0)
    finite: np.ndarray = values[np.isfinite(values)]
    return finite
