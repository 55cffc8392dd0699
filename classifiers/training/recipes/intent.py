"""The intent head's recipes: on the corpus and real text, or on a user's own prompts."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent import passages
from gate.classifiers.heads.intent.blend import NgramModel
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.intent.labels import CATEGORIES, LABELS, OUTPUTS, TAGS
from gate.classifiers.heads.intent.passages import Role
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.data.intent_corpus import Corpus, some
from gate.classifiers.training.data.passage_examples import example, harmless
from gate.classifiers.training.data.prompts import Prompt
from gate.classifiers.training.networks.tagger import TaggerModel
from gate.classifiers.training.networks.tagger_trainer import Blend, Trainer
from gate.classifiers.training.recipes import adapter
from gate.classifiers.training.recipes.linear_parts import fit_languages, fit_ngrams
from gate.classifiers.training.recipes.prefilter import (
    adapt_prefilter,
    fit_prefilter,
    prefilter_scores,
)

EPOCHS = 4
ADAPT_EPOCHS = 4

# For each role, chosen on the tuning requests. They are stored in the head, which reads them.
BY_ROLE = {
    # A passage is cleared if the prefilter scores it under this.
    "by_role.clear": np.array([0.02, 0.05, 0.05, 0.05, 0.05]),
    # The weights of the layers' logits and of the n-grams'.
    "by_role.shares": np.array([[0.7, 0.4]] * 5),
    # What the log odds lose for each unit of the logarithm of the number of passages.
    "by_role.discount": np.array([0.0, 0.0, 0.5, 0.5, 0.5]),
}

_RATE = 1.5e-4
_TOPIC_WEIGHT = 0.15
_SHORT_SHARE = 0.4  # Of the short messages, in each epoch that goes on from a trained head.
_HARD_SHARE = 0.25  # Of the hardest real passages.
_ANY_REAL = 500
_REAL_FOR_PREFILTER = 50_000
_UNLEARNED = 0.3  # An example with this loss comes again in the next epoch.
_ADAPT_RATE = 1e-4
_OWN_PER_EPOCH = 100  # A short list of prompts is repeated up to this many.
_REPLAY = 6  # Corpus examples for each of the user's, so that the head keeps what it knew.


def train(
    corpus: Corpus,
    out: Path,
    *,
    store: Store,
    seed: int,
    epochs: int = EPOCHS,
    start: HeadFile | None = None,
) -> None:
    """Write the head to `out` after each epoch, so that a stopped run leaves one."""
    rng, encoder = random.Random(seed), IntentHead.encoder(store)
    languages, rest = fit_languages(encoder, [*corpus.short.sentences, *corpus.real.ordinary], rng)
    rest |= fit_ngrams([each for _ in range(2) for each in _with_real_text(corpus, rng)], seed)
    prefilter = fit_prefilter(encoder, partial(_with_real_text, corpus), seed, 2 * epochs)
    rest |= prefilter.tensors() | BY_ROLE
    hard = corpus.real.hardest(partial(prefilter_scores, prefilter, encoder))

    torch.manual_seed(seed)
    model = _model(encoder, start)
    trainer = _trainer(model, encoder, rng, _RATE)
    again: list[Example] = []
    for epoch in range(epochs):
        drawn = corpus.draw(rng, 1 if start is None else _SHORT_SHARE)
        drawn += some(hard, int(_HARD_SHARE * len(hard)), rng)
        drawn += some(corpus.real.examples, _ANY_REAL, rng)
        losses = trainer.run_epoch(drawn + again, epoch, epochs)
        again = [each for each, loss in zip(drawn, losses, strict=False) if loss >= _UNLEARNED]
        adapter.write(out, IntentHead, seed, model.tensors() | rest, languages)


def _with_real_text(corpus: Corpus, rng: random.Random) -> list[Example]:
    return [*corpus.draw(rng), *some(corpus.real.examples, _REAL_FOR_PREFILTER, rng)]


def adapt(
    own: Sequence[Prompt],
    corpus: Corpus,
    out: Path,
    *,
    store: Store,
    seed: int,
    epochs: int = ADAPT_EPOCHS,
) -> None:
    torch.manual_seed(seed)
    rng, shipped = random.Random(seed), IntentHead.open()
    encoder = IntentHead.encoder(store)
    model = _model(encoder, shipped)
    trainer = _trainer(model, encoder, rng, _ADAPT_RATE, _blend(shipped))

    examples = [each for prompt in own for each in _own_examples(prompt, trainer)]
    repeated = examples * max(_OWN_PER_EPOCH // len(examples), 1)
    overruled = {each.text.casefold() for each in examples}
    for epoch in range(epochs):
        replay = [each for each in corpus.draw(rng) if each.text.casefold() not in overruled]
        trainer.run_epoch(repeated + some(replay, _REPLAY * len(repeated), rng), epoch, epochs)
    # As shipped, the prefilter would clear what only the user's prompts say to refuse.
    prefilter = adapt_prefilter(shipped, encoder, examples, replay, seed)
    tensors = {**shipped.tensors, **model.tensors(), **prefilter.tensors()}
    adapter.write(out, IntentHead, seed, tensors, shipped.header.languages)


def _own_examples(prompt: Prompt, trainer: Trainer) -> list[Example]:
    """A long prompt's labels go to the sentence near its ends that comes closest to them."""
    found = passages.of_message(prompt.text)
    if not found or found[0].role == Role.MESSAGE:
        return [example(prompt)]
    if not prompt.labels:
        return list(map(harmless, found))
    ends = [
        example(Prompt(each.text, prompt.labels), each.role, each.context)
        for each in found
        if each.role == Role.EDGE
    ]
    columns = [LABELS.index(name) for name in prompt.labels]
    return [ends[trainer.logits(ends)[:, columns].sum(axis=1).argmax()]]


def _model(encoder: TextEncoder, start: HeadFile | None) -> TaggerModel:
    model = TaggerModel.from_encoder(encoder, len(OUTPUTS), len(TAGS), roles=len(Role))
    if start:
        model.start_from(start)
    return model


def _blend(file: HeadFile) -> Blend:
    ngrams, shares, own = NgramModel(file), file.tensor("by_role.shares"), slice(len(CATEGORIES))

    def blend(example: Example) -> tuple[Floats, Floats]:
        factors, offsets = np.ones(len(OUTPUTS), np.float32), np.zeros(len(OUTPUTS), np.float32)
        factors[own] = shares[example.role, 0]
        offsets[own] = shares[example.role, 1] * ngrams.logits(example.text)
        return factors, offsets

    return blend


def _trainer(
    model: TaggerModel,
    encoder: TextEncoder,
    rng: random.Random,
    rate: float,
    blend: Blend | None = None,
) -> Trainer:
    return Trainer(
        model,
        encoder,
        rng,
        labels=OUTPUTS,
        tags=TAGS,
        rate=rate,
        output_rate=10 * rate,
        blend=blend,
        weights=dict.fromkeys(OUTPUTS[len(LABELS) :], _TOPIC_WEIGHT),
    )
