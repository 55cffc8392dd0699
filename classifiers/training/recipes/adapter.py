"""Trains a small text head: a low-rank change to its encoder's upper layers."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.heads.base import Head
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.text.windows import windows
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.networks.tagger import TaggerModel
from gate.classifiers.training.networks.tagger_trainer import Trainer

Draw = Callable[[random.Random], Sequence[Example]]

_RATE = 2e-3
_GENTLER = 0.6


def fit(
    draw: Draw,
    encoder: TextEncoder,
    *,
    labels: Sequence[str],
    tags: Sequence[str],
    seed: int,
    epochs: int,
    rank: int = 16,
    start: HeadFile | None = None,
) -> dict[str, Floats]:
    """With a `start`, it goes on from that head, more gently. Labels that it lacks come last."""
    torch.manual_seed(seed)
    rng = random.Random(seed)
    model = TaggerModel.from_encoder(encoder, len(labels), len(tags), rank)
    if start:
        model.start_from(start)
    trainer = Trainer(
        model,
        encoder,
        rng,
        labels=labels,
        tags=tags,
        rate=_RATE * (16 / rank) ** 0.5 * (_GENTLER if start else 1),
        output_rate=_RATE,
    )
    for epoch in range(epochs):
        trainer.run_epoch(draw(rng), epoch, epochs)
    return model.tensors()


def write(
    out: Path,
    head: type[Head],
    seed: int,
    tensors: Mapping[str, NDArray[Any]],
    languages: Sequence[str] = (),
) -> None:
    halved = {name: value.astype(np.float16) for name, value in tensors.items()}
    head.save(out, seed, halved, languages)


def in_windows(
    example: Example, encoder: TextEncoder, shown_by: Mapping[str, str]
) -> Iterator[Example]:
    """Cut as in serving. A label holds for a window that has all of the tag that shows it."""
    offsets = encoder.tokenize(example.text).offsets
    ranges = list(windows(example.text, offsets))
    if len(ranges) == 1:
        yield example
        return
    for first, last in ranges:
        start, end = offsets[first][0], offsets[last - 1][1]
        tags = {
            tag: [(a - start, b - start) for a, b in spans if a < end and b > start]
            for tag, spans in example.tags.items()
        }
        shown = {
            label
            for label, tag in shown_by.items()
            if any(a >= -1 and b <= end - start for a, b in tags.get(tag, ()))
        }
        unknown = example.unknown | (example.labels - shown)
        yield replace(example, text=example.text[start:end], tags=tags, unknown=unknown)
