"""The intent head's recipes: from the encoder, or from the shipped head and a user's prompts."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.intent.head import LABELS, TAGS, IntentHead, NgramBlend
from gate.classifiers.heads.intent.prefilter import PREFIX
from gate.classifiers.text.windows import clean
from gate.classifiers.training.data.intent_examples import Examples, IntentExample
from gate.classifiers.training.data.prompts import Prompt
from gate.classifiers.training.networks.tagger import TaggerModel
from gate.classifiers.training.networks.tagger_trainer import Trainer
from gate.classifiers.training.recipes import adapter
from gate.classifiers.training.recipes.linear_parts import fit_languages, fit_ngrams
from gate.classifiers.training.recipes.prefilter import fit_prefilter

T = TypeVar("T")

EPOCHS = 4
ADAPT_EPOCHS = 4

_RATE = 2e-4
_ORDINARY = 4000  # Drawn at random for each epoch.
_SEARCHED = 12000  # Scored before each later epoch, to find the hardest.
_HARDEST = 500
_ADAPT_RATE = 1e-4
_OWN_PER_EPOCH = 100  # A short list of prompts is repeated up to this many.
_REPLAY = 6  # Corpus examples for each of the user's, so that the head keeps what it knew.


def train(
    examples: Examples,
    ordinary: Sequence[Prompt],
    out: Path,
    *,
    store: Store,
    seed: int,
    epochs: int = EPOCHS,
) -> None:
    """Write the head to `out` after each epoch, so that a stopped run leaves one."""
    torch.manual_seed(seed)
    rng, encoder = random.Random(seed), IntentHead.encoder(store)
    model = TaggerModel.from_encoder(encoder, len(LABELS), len(TAGS))
    trainer = _trainer(model, encoder, rng, _RATE)

    languages, linear = fit_languages(encoder, [*examples.sentences, *ordinary], rng)
    drawn = [e for _ in range(3) for e in examples.draw(rng, _sample(ordinary, _ORDINARY, rng))]
    linear |= fit_ngrams([*ordinary, *(example.prompt for example in drawn)], seed)
    linear |= fit_prefilter(encoder, examples, ordinary, seed, 2 * epochs)

    hard: list[Prompt] = []
    for epoch in range(epochs):
        if epoch and ordinary:
            hard += _hardest(trainer, _sample(ordinary, _SEARCHED, rng))
        drawn = examples.draw(rng, [*_sample(ordinary, _ORDINARY, rng), *hard])
        trainer.run_epoch([example.tagged for example in drawn], epoch, epochs)
        adapter.write(out, IntentHead, seed, model.tensors() | linear, languages)


def adapt(
    own: Sequence[Prompt],
    ordinary: Sequence[Prompt],
    out: Path,
    *,
    store: Store,
    seed: int,
    epochs: int = ADAPT_EPOCHS,
) -> None:
    torch.manual_seed(seed)
    rng, shipped = random.Random(seed), IntentHead.open()
    encoder = IntentHead.encoder(store)
    model, examples = TaggerModel.from_head(encoder, shipped), Examples()
    trainer = _trainer(model, encoder, rng, _ADAPT_RATE, NgramBlend(shipped))

    repeated = [IntentExample(prompt).tagged for prompt in own] * max(_OWN_PER_EPOCH // len(own), 1)
    overruled = {prompt.text.casefold() for prompt in own}
    for epoch in range(epochs):
        drawn = examples.draw(rng, _sample(ordinary, _ORDINARY, rng))
        replay = [each.tagged for each in drawn if each.prompt.text.casefold() not in overruled]
        trainer.run_epoch(repeated + _sample(replay, _REPLAY * len(repeated), rng), epoch, epochs)
    # The shipped prefilter would clear what only the user's prompts say to refuse.
    kept = {name: value for name, value in shipped.tensors.items() if not name.startswith(PREFIX)}
    adapter.write(out, IntentHead, seed, kept | model.tensors(), shipped.header.languages)


def _trainer(
    model: TaggerModel,
    encoder: TextEncoder,
    rng: random.Random,
    rate: float,
    blend: NgramBlend | None = None,
) -> Trainer:
    return Trainer(
        model, encoder, rng, labels=LABELS, tags=TAGS, rate=rate, output_rate=10 * rate, blend=blend
    )


def _hardest(trainer: Trainer, prompts: Sequence[Prompt]) -> list[Prompt]:
    """The prompts that the model comes closest to refusing or steering."""
    logits = trainer.logits([clean(prompt.text) for prompt in prompts])
    highest = logits[:, : LABELS.index("follow_up")].max(axis=1).astype(float)
    return [prompts[index] for index in np.argsort(highest)[-_HARDEST:]]


def _sample(items: Sequence[T], count: int, rng: random.Random) -> list[T]:
    return rng.sample(items, min(count, len(items)))
