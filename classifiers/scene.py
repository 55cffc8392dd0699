"""A photo as the null-logit head sees it: how well each region matches a phrase, and its rivals.

The head is given similarities and never the phrase's identity, which keeps it open-vocabulary.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from classifiers.arrays import Floats, sigmoid, softmax, unit
from classifiers.encoders.siglip import GRID, PATCHES, SIDE, ImageEncoder

SCALES = 5  # Around each patch: itself, 3 x 3, 7 x 7, the patches like it, and the whole photo.
PLANES = 2 * SCALES
QUALITIES = 3

_SHARPNESS = 60.0  # Of the soft maximum over rival words.
_LIKENESS = 12.0  # Of the weights that gather a patch's look-alikes.
_SYNONYM = 0.45  # The centred cosine from which a word is no rival to a phrase.
_GAIN = 25.0  # Brings cosines near the unit range.


def _window(radius: int) -> Floats:
    near = np.abs(np.arange(GRID)[:, None] - np.arange(GRID)) <= radius
    return np.kron(near, near).astype(np.float32)


_WINDOWS = np.concatenate([_window(0), _window(1), _window(3)])


class Vocabulary:
    """Embeddings of everyday words, against which a phrase has to stand out."""

    def __init__(self, words: Floats) -> None:
        self.words = words
        self.centre: Floats = words.mean(axis=0)
        self._directions = unit(words - self.centre)

    def rivals(self, phrases: Floats) -> Floats:
        """(words, phrases) weights: near 0 for a phrase's synonyms, and near 1 for the rest."""
        return sigmoid((_SYNONYM - self._directions @ unit(phrases - self.centre).T) * 25)


@dataclass(frozen=True)
class Scene:
    regions: Floats  # ((SCALES - 1) * PATCHES + 1, width); the last row is the whole photo.
    word_odds: Floats  # (regions, words)
    quality: Floats

    @classmethod
    def of(
        cls, image: Image.Image, tokens: Floats, encoder: ImageEncoder, vocabulary: Vocabulary
    ) -> "Scene":
        centred = unit(tokens - tokens.mean(axis=0))
        alike = softmax(centred @ centred.T * _LIKENESS)
        whole = np.ones((1, PATCHES), np.float32)
        regions = encoder.pool(tokens, np.concatenate([_WINDOWS, alike, whole]))
        odds = np.exp(regions @ (vocabulary.words - vocabulary.centre).T * _SHARPNESS)
        return cls(regions, odds, _quality(image))

    @property
    def patches(self) -> Floats:
        return self.regions[:PATCHES]

    def planes(self, phrases: Floats, vocabulary: Vocabulary) -> Floats:
        """(phrases, GRID, GRID, PLANES): each scale's lead on the average word, and on the best."""
        above_average = _by_scale(self.regions @ (phrases - vocabulary.centre).T)
        best_rival = _by_scale(np.log(self.word_odds @ vocabulary.rivals(phrases)) / _SHARPNESS)
        stacked = np.concatenate([above_average, above_average - best_rival]) * _GAIN
        return stacked.T.reshape(-1, GRID, GRID, PLANES)


def _by_scale(rows: Floats) -> Floats:
    """(SCALES, PATCHES, columns), with the whole photo's row repeated for each patch."""
    repeated = np.concatenate([rows[:-1], np.repeat(rows[-1:], PATCHES, axis=0)])
    return repeated.reshape(SCALES, PATCHES, -1)


def _quality(image: Image.Image) -> Floats:
    """Brightness, contrast and sharpness: in a dark or blurred photo, unseen is not absent."""
    grey = np.asarray(
        image.convert("L").resize((SIDE, SIDE), Image.Resampling.BILINEAR), np.float32
    )
    edges = np.abs(np.diff(grey, 2, axis=0)[:, 1:-1] + np.diff(grey, 2, axis=1)[1:-1])
    measures = (np.percentile(grey, 99), grey.std(), np.percentile(edges, 99.5))
    return (np.log1p(measures) - (5.4, 4.0, 4.9)).astype(np.float32)
