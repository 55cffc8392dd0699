"""Scores a text for each of a policy's own categories."""

from collections.abc import Mapping

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid
from gate.classifiers.cache import Cache, digest
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.intent.head import Source, passages_of
from gate.classifiers.heads.intent.labels import Reading
from gate.classifiers.heads.tagger import Subject
from gate.classifiers.logistic import fit_logistic
from gate.classifiers.own_categories.fitting import Examples


class Sentences:
    encoder = MiniLM

    def __init__(self, encoder: TextEncoder) -> None:
        self.embed = encoder.meanings


class OwnCategories:
    def __init__(self, examples: Mapping[str, Examples], sentences: Sentences, _: Store) -> None:
        self.names, self._sentences = list(examples), sentences
        self.fingerprint = digest(repr(examples)).hex()[:16]
        sides = (map(sentences.embed, each) for each in examples.values())
        self._weights: Floats = np.stack([fit_logistic(yes, [no]) for yes, no in sides], axis=1)
        self._readings: Cache[Reading] = Cache(4096)

    def is_quick(self, source: Source) -> bool:
        return self._readings.peek(digest(repr(source))) is not None

    def read(self, source: Source) -> Reading:
        return self._readings.get(digest(repr(source)), lambda: self._read(source))

    def _read(self, source: Source) -> Reading:
        texts = [each.text for each in passages_of(source)] or [""]
        scores = sigmoid(self._sentences.embed(texts) @ self._weights[:-1] + self._weights[-1])
        best = [Subject(texts[row], texts[row]) for row in scores.argmax(axis=0)]
        highest = dict(zip(self.names, scores.max(axis=0).tolist(), strict=True))
        return Reading(highest, dict(zip(self.names, best, strict=True)))
