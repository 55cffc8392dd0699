"""A photo as the null-logit head sees it: how well each region matches a phrase, and its rivals.

The head is given similarities and never the phrase's identity, which keeps it open-vocabulary.
"""

import numpy as np
from PIL import Image

from gate.classifiers.arrays import Floats, sigmoid, unit
from gate.classifiers.encoders.grid import GRID

SCALES = 5  # Around each patch: itself, 3 x 3, 7 x 7, the patches like it, and the whole photo.
PLANES = 2 * SCALES
QUALITIES = 3

SHARPNESS = 60.0  # Of the soft maximum over rival words.
LIKENESS = 12.0  # Of the weights that gather a patch's look-alikes.
SYNONYM = 0.45  # The centred cosine from which a word is no rival to a phrase.
RIVALRY = 25.0  # How sharply that sets in.
GAIN = 25.0  # Brings cosines near the unit range.

_SIDE = 224  # The size at which quality is measured.


def _window(radius: int) -> Floats:
    near = np.abs(np.arange(GRID)[:, None] - np.arange(GRID)) <= radius
    return np.kron(near, near).astype(np.float32)


WINDOWS = np.concatenate([_window(0), _window(1), _window(3)])


class Vocabulary:
    """Embeddings of everyday words, against which a phrase has to stand out."""

    def __init__(self, words: Floats) -> None:
        self.words = words
        self.centre: Floats = words.mean(axis=0)
        self.directions = unit(words - self.centre)

    def rivals(self, phrases: Floats) -> Floats:
        """(words, phrases) weights: near 0 for a phrase's synonyms, and near 1 for the rest."""
        closeness: Floats = self.directions @ unit(phrases - self.centre).T
        return sigmoid((np.float32(SYNONYM) - closeness) * np.float32(RIVALRY))


def quality(image: Image.Image) -> Floats:
    """Brightness, contrast and sharpness: in a dark or blurred photo, unseen is not absent."""
    grey = np.asarray(
        image.convert("L").resize((_SIDE, _SIDE), Image.Resampling.BILINEAR), np.float32
    )
    edges = np.abs(np.diff(grey, 2, axis=0)[:, 1:-1] + np.diff(grey, 2, axis=1)[1:-1])
    measures = (np.percentile(grey, 99), grey.std(), np.percentile(edges, 99.5))
    return (np.log1p(measures) - (5.4, 4.0, 4.9)).astype(np.float32)
