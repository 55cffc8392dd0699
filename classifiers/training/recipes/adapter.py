"""Trains a small text head: a low-rank change to MiniLM's upper layers."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.checkpoints import MINILM
from gate.classifiers.encoders.minilm import SentenceEncoder
from gate.classifiers.heads.file import Header, HeadFile, Kind
from gate.classifiers.text.windows import windows
from gate.classifiers.training.data.examples import Lesson
from gate.classifiers.training.networks.tagger import TaggerModel
from gate.classifiers.training.networks.tagger_trainer import Trainer

Draw = Callable[[random.Random], Sequence[Lesson]]

_RATE = 2e-3


def fit(
    draw: Draw,
    encoder: SentenceEncoder,
    *,
    labels: Sequence[str],
    tags: Sequence[str],
    seed: int,
    epochs: int,
    rank: int = 16,
) -> dict[str, Floats]:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    model = TaggerModel.from_encoder(encoder.upper_weights, len(labels), len(tags), rank)
    trainer = Trainer(
        model,
        encoder,
        rng,
        labels=labels,
        tags=tags,
        rate=_RATE * (16 / rank) ** 0.5,
        output_rate=_RATE,
    )
    for epoch in range(epochs):
        trainer.run_epoch(draw(rng), epoch, epochs)
    return model.tensors()


def write(out: Path, kind: Kind, seed: int, tensors: Mapping[str, Floats]) -> None:
    halved = {name: value.astype(np.float16) for name, value in tensors.items()}
    HeadFile(out, Header(kind=kind, encoder=MINILM.digest, seed=seed), halved).write()


def in_windows(
    lesson: Lesson, encoder: SentenceEncoder, shown_by: Mapping[str, str]
) -> Iterator[Lesson]:
    """Cut as in serving. A label holds for a window that has all of the tag that shows it."""
    offsets = encoder.tokenize(lesson.text).offsets
    ranges = list(windows(lesson.text, offsets))
    if len(ranges) == 1:
        yield lesson
        return
    for first, last in ranges:
        start, end = offsets[first][0], offsets[last - 1][1]
        tags = {
            tag: [(a - start, b - start) for a, b in spans if a < end and b > start]
            for tag, spans in lesson.tags.items()
        }
        shown = {
            label
            for label, tag in shown_by.items()
            if any(a >= -1 and b <= end - start for a, b in tags.get(tag, ()))
        }
        unknown = lesson.unknown | (lesson.labels - shown)
        yield replace(lesson, text=lesson.text[start:end], tags=tags, unknown=unknown)
