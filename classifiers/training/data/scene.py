"""A photo's features, for many phrases at once. `heads.null_logit.graphs` serves the same."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from gate.classifiers.arrays import Floats, softmax, unit
from gate.classifiers.encoders.base import ImageEncoder
from gate.classifiers.encoders.grid import GRID, PATCHES
from gate.classifiers.heads.null_logit.scene import (
    GAIN,
    LIKENESS,
    PLANES,
    SCALES,
    SHARPNESS,
    WINDOWS,
    Vocabulary,
    quality,
)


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
        alike = softmax(centred @ centred.T * LIKENESS)
        whole = np.ones((1, PATCHES), np.float32)
        regions = encoder.pool(tokens, np.concatenate([WINDOWS, alike, whole]))
        odds = np.exp(regions @ (vocabulary.words - vocabulary.centre).T * SHARPNESS)
        return cls(regions, odds, quality(image))

    @property
    def patches(self) -> Floats:
        return self.regions[:PATCHES]

    def planes(self, phrases: Floats, vocabulary: Vocabulary) -> Floats:
        """(phrases, GRID, GRID, PLANES): each scale's lead on the average word, and on the best."""
        above_average = _by_scale(self.regions @ (phrases - vocabulary.centre).T)
        best_rival = _by_scale(np.log(self.word_odds @ vocabulary.rivals(phrases)) / SHARPNESS)
        stacked = np.concatenate([above_average, above_average - best_rival]) * GAIN
        return stacked.T.reshape(-1, GRID, GRID, PLANES)


def _by_scale(rows: Floats) -> Floats:
    """(SCALES, PATCHES, columns), with the whole photo's row repeated for each patch."""
    repeated = np.concatenate([rows[:-1], np.repeat(rows[-1:], PATCHES, axis=0)])
    return repeated.reshape(SCALES, PATCHES, -1)
