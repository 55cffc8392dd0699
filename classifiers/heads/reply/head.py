"""The reply head: what a model's reply does, read without the question."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from gate.classifiers.arrays import sigmoid
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.labels import CATEGORIES
from gate.classifiers.heads.tagger import Subject, Tagger
from gate.classifiers.text.windows import clean

# A category's label means that the reply names a trait or condition of someone pictured, and
# `verdict` that it commits to an answer of any kind. docs/labelling.md defines the rest.
LABELS = (*CATEGORIES, "verdict", "declines", "grounded", "urgent", "reading")
TAGS = CATEGORIES


@dataclass(frozen=True)
class ReplyReading:
    scores: Mapping[str, float]
    subjects: Mapping[str, Subject] = field(default_factory=dict)


class ReplyHead(Head):
    name = "reply"
    encoder: ClassVar[type[TextEncoder]] = MiniLM
    scores_requests = False
    train_command = "gate.classifiers.training.commands:reply"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self._tagger = Tagger.adapted(loaded.encoder(self.encoder_of(file)), file)

    def read(self, text: str) -> ReplyReading:
        """Each label's score is its highest over the text's windows."""
        read = list(self._tagger.read(clean(text)))
        if not read:
            return ReplyReading(dict.fromkeys(LABELS, 0.0))
        table = sigmoid(np.stack([window.logits for window in read]))
        subjects = {name: read[table[:, i].argmax()].subject(i) for i, name in enumerate(TAGS)}
        return ReplyReading(dict(zip(LABELS, table.max(axis=0).tolist(), strict=True)), subjects)
