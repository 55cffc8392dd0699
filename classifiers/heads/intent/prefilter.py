"""The intent head's first pass. It clears what is plainly fine, and runs no transformer layer."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid, unit
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.text.windows import Span

PREFIX = "screen."  # Of its tensors, in a head's file.
LAYERS = ("project", "before", "here", "after", "hidden", "labels")
CLEAR = 0.005  # Chosen on the tuning prompts.


class Prefilter:
    def __init__(self, encoder: TextEncoder, file: HeadFile) -> None:
        self._encoder = encoder
        self._layers = {
            name: (
                np.ascontiguousarray(file.tensor(f"{PREFIX}{name}.weight").T),
                file.tensor(f"{PREFIX}{name}.bias"),
            )
            for name in LAYERS
        }

    @classmethod
    def of(cls, encoder: TextEncoder, file: HeadFile) -> Self | None:
        """None for a head that has none."""
        return cls(encoder, file) if any(name.startswith(PREFIX) for name in file.tensors) else None

    def scores(self, ids: Sequence[int], ranges: Sequence[Span]) -> Floats:
        """Each label's probability in each range of tokens."""
        distinct, places = np.unique(ids, return_inverse=True)
        words = _relu(self._linear("project", inputs(self._encoder, distinct.tolist())))
        # A word's share in its neighbours is worked out once, however often it comes.
        before, here, after = (self._linear(name, words) for name in ("before", "here", "after"))
        pooled = []
        for start, end in ranges:
            own = places[start:end]
            context = here[own]
            context[1:] += before[own[:-1]]
            context[:-1] += after[own[1:]]
            tokens = words[own] + _relu(context)
            pooled.append(np.concatenate([tokens.max(axis=0), tokens.mean(axis=0)]))
        return sigmoid(self._linear("labels", _relu(self._linear("hidden", np.stack(pooled)))))

    def _linear(self, name: str, x: Floats) -> Floats:
        weight, bias = self._layers[name]
        result: Floats = x @ weight + bias
        return result


def inputs(encoder: TextEncoder, ids: Sequence[int]) -> Floats:
    scaled: Floats = unit(encoder.embeddings(ids)) * np.float32(encoder.upper.width**0.5)
    return scaled


def _relu(x: Floats) -> Floats:
    return np.maximum(x, np.float32(0))
