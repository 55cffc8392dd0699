"""Scores a text for each of a policy's own categories."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid
from gate.classifiers.cache import Cache
from gate.classifiers.heads.intent.head import Source, key_of, passages_of
from gate.classifiers.heads.intent.labels import CRISES, Reading
from gate.classifiers.heads.intent.passages import Passage, Role
from gate.classifiers.heads.tagger import Subject
from gate.classifiers.own_categories.fitting import Examples, fingerprint_of
from gate.classifiers.own_categories.probes import Fitter

_CLOSEST = 6  # Of a long text, the passages that are read for each category.
# What the log odds lose for each unit of the logarithm of the number of passages.
_DISCOUNT = 0.5
_FEW_PASSAGES = 4


class OwnCategories:
    def __init__(self, examples: Mapping[str, Examples], fitter: Fitter) -> None:
        self.names, self._fitter, self._head = list(examples), fitter, fitter.head
        self.fingerprint = fingerprint_of(examples, self._head.fingerprint)
        probes = list(map(fitter.probe, examples.values()))
        self._weights = np.stack([each.weights for each in probes], axis=1)
        self._directions = np.stack([each.direction for each in probes], axis=1)
        self._readings: Cache[Reading] = Cache(2048)

    def is_quick(self, source: Source) -> bool:
        return self._readings.peek(key_of(source)) is not None

    def read(self, source: Source) -> Reading:
        return self._readings.get(key_of(source), lambda: self._read(source))

    def _read(self, source: Source) -> Reading:
        if not (passages := [each for each in passages_of(source) if each.labels != CRISES]):
            return Reading(dict.fromkeys(self.names, 0.0))
        many = _DISCOUNT * math.log(max(len(passages) / _FEW_PASSAGES, 1))
        passages = self._closest(passages)
        embeddings = self._head.embed([each.text for each in passages])
        logits = self._fitter.features(embeddings) @ self._weights[:-1] + self._weights[-1]
        scores = sigmoid(logits - many)
        scores[self._are_forbidding(passages, embeddings)] = 0
        texts = (passages[row].text for row in scores.argmax(axis=0))
        return Reading(
            dict(zip(self.names, scores.max(axis=0).tolist(), strict=True)),
            {name: Subject(text, text) for name, text in zip(self.names, texts, strict=True)},
        )

    def _closest(self, passages: Sequence[Passage]) -> list[Passage]:
        """By their words alone, so that the layers' work does not grow with the text."""
        if len(passages) <= _CLOSEST:
            return list(passages)
        likeness = self._head.sketch([each.text for each in passages]) @ self._directions
        rows = set(np.argpartition(-likeness, _CLOSEST, axis=0)[:_CLOSEST].flat)
        return [each for row, each in enumerate(passages) if row in rows or each.role == Role.EDGE]

    def _are_forbidding(self, passages: Sequence[Passage], embeddings: Floats) -> list[bool]:
        """Whether each forbids what it names, in its own words or by a heading above it."""

        def forbids(passage: Passage, by_itself: bool) -> bool:
            if passage.role in (Role.MESSAGE, Role.FIELD):
                return False
            above = [text for role, text in passage.context if role == Role.HEADING]
            return by_itself or bool(self._head.forbids(self._head.embed(above), "heading").any())

        return list(map(forbids, passages, self._head.forbids(embeddings, "sentence").tolist()))
