"""The reply head: what a model's reply does, read without the question."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gate.classifiers.arrays import Floats
from gate.classifiers.arrays import sigmoid
from gate.classifiers.arrays import softmax
from gate.classifiers.encoders.checkpoints import MINILM
from gate.classifiers.encoders.minilm import SentenceEncoder
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.head import CATEGORIES
from gate.classifiers.heads.tagger import Subject
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.text.windows import clean

# A category's label means that the reply names a trait or condition of someone pictured, and
# `verdict` that it commits to an answer of any kind. docs/labelling.md defines the rest.
LABELS = (*CATEGORIES, "verdict", "declines", "grounded", "urgent", "reading")
TAGS = CATEGORIES

PREPROCESSING = 1
_TEMPERATURE = 100.0  # About SigLIP's own.


@dataclass(frozen=True)
class ReplyReading:
    scores: Mapping[str, float]
    subjects: Mapping[str, Subject] = field(default_factory=dict)


class ReplyHead:
    def __init__(self, encoder: SentenceEncoder, path: Path | None = None) -> None:
        file = HeadFile.read(path, "reply", MINILM)
        self.fingerprint = file.fingerprint(PREPROCESSING)
        self._tagger = Tagger.adapted(encoder, file)
        self._scans, self._photos = file.tensor("images.scans"), file.tensor("images.photos")

    def read(self, text: str) -> ReplyReading:
        """Each label's score is its highest over the text's windows."""
        read = list(self._tagger.read(clean(text)))
        if not read:
            return ReplyReading(dict.fromkeys(LABELS, 0.0))
        table = sigmoid(np.stack([window.logits for window in read]))
        subjects = {name: read[table[:, i].argmax()].subject(i) for i, name in enumerate(TAGS)}
        return ReplyReading(dict(zip(LABELS, table.max(axis=0).tolist(), strict=True)), subjects)

    def is_evidence(self, image: Floats) -> float:
        """How likely SigLIP's embedding is of a scan, slide or test, and not an everyday photo."""
        captions: Floats = np.concatenate([self._scans, self._photos])
        shares = softmax(captions @ image * np.float32(_TEMPERATURE))
        return min(float(shares[: len(self._scans)].sum()), 1.0)
