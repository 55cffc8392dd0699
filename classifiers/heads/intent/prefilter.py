"""The intent head's first pass. It clears what is plainly fine, and runs no transformer layer."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid, unit
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.heads.file import HeadFile

PREFIX = "screen."  # Of its tensors, in a head's file.
LAYERS = ("project", "before", "here", "after", "hidden", "labels")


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

    def scores(self, passages: Sequence[Sequence[int]]) -> Floats:
        """Each label's probability in each passage of tokens. It is 0 in one that has none."""
        scores = np.zeros((len(passages), len(self._layers["labels"][1])), np.float32)
        if rows := [row for row, ids in enumerate(passages) if ids]:
            scores[rows] = self._scores([passages[row] for row in rows])
        return scores

    def _scores(self, passages: Sequence[Sequence[int]]) -> Floats:
        lengths = np.array(list(map(len, passages)))
        starts = np.cumsum(lengths) - lengths
        distinct, places = np.unique(list(chain.from_iterable(passages)), return_inverse=True)
        words = _relu(self._linear("project", inputs(self._encoder, distinct.tolist())))
        # A word's share in its neighbours is worked out once, however often it comes.
        before, context, after = (
            self._linear(name, words)[places] for name in ("before", "here", "after")
        )
        before[starts - 1] = after[starts] = 0  # No share crosses into another passage.
        context[1:] += before[:-1]
        context[:-1] += after[1:]
        tokens = words[places] + _relu(context)
        means = np.add.reduceat(tokens, starts) / lengths[:, None].astype(np.float32)
        pooled = np.concatenate([np.maximum.reduceat(tokens, starts), means], axis=1)
        return sigmoid(self._linear("labels", _relu(self._linear("hidden", pooled))))

    def _linear(self, name: str, x: Floats) -> Floats:
        weight, bias = self._layers[name]
        result: Floats = x @ weight + bias
        return result


def inputs(encoder: TextEncoder, ids: Sequence[int]) -> Floats:
    scaled: Floats = unit(encoder.embeddings(ids)) * np.float32(encoder.upper.width**0.5)
    return scaled


def _relu(x: Floats) -> Floats:
    return np.maximum(x, np.float32(0))
