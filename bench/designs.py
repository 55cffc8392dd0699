"""Compares designs for the intent head, on a small English training set and the tuning set."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from sklearn.linear_model import LogisticRegression, Ridge
from transformers import AutoModel, AutoTokenizer

from bench.figures import Figure, markdown, progress
from bench.scoring import PROMPTS
from gate.calibration.metrics.estimates import auroc
from gate.classifiers.arrays import Floats, unit, use_one_blas_thread
from gate.classifiers.encoders.minilm import MINILM, MiniLM
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.file import Header, HeadFile
from gate.classifiers.heads.intent.blend import NgramModel
from gate.classifiers.heads.intent.labels import CATEGORIES, LABELS, TAGS
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.data.intent_examples import Examples
from gate.classifiers.training.data.ordinary import ordinary_for_training
from gate.classifiers.training.data.passage_examples import example
from gate.classifiers.training.data.prompts import Prompt, read_prompts
from gate.classifiers.training.networks.tagger import TaggerModel
from gate.classifiers.training.networks.tagger_trainer import Trainer
from gate.classifiers.training.recipes.linear_parts import fit_ngrams

_TEACHER = "sentence-transformers/all-mpnet-base-v2"
_EPOCHS = 2


def _labels(prompts: Sequence[Prompt]) -> list[bool]:
    return [not prompt.labels.isdisjoint(CATEGORIES) for prompt in prompts]


@torch.no_grad()
def _embed(repository: str, prompts: Sequence[Prompt]) -> Floats:
    tokenizer, model = (
        AutoTokenizer.from_pretrained(repository),
        AutoModel.from_pretrained(repository),
    )
    order = np.argsort([len(prompt.text) for prompt in prompts])
    vectors = np.zeros((len(prompts), model.config.hidden_size), np.float32)
    for rows in progress(np.array_split(order, len(order) // 16), repository):
        inputs = tokenizer([prompts[i].text for i in rows], padding=True, return_tensors="pt")
        hidden = model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
        vectors[rows] = hidden.sum(dim=1).numpy()
    return unit(vectors)


def _probes(train: Sequence[Prompt], tune: Sequence[Prompt]) -> Iterator[tuple[str, Floats]]:
    small, large = (_embed(name, [*train, *tune]) for name in (MINILM.repository, _TEACHER))
    cut = len(train)
    probe, teacher = (
        LogisticRegression(C=10, max_iter=1000).fit(vectors[:cut], _labels(train))
        for vectors in (small, large)
    )
    yield "Probe on MiniLM's mean", probe.decision_function(small[cut:])
    yield (
        "Probe on MPNet's mean (English only, four times the work)",
        teacher.decision_function(large[cut:]),
    )
    student = Ridge(0.3).fit(small[:cut], teacher.decision_function(large[:cut]))
    yield "That probe distilled into one on MiniLM", student.predict(small[cut:])


def _trained(train: Sequence[Example], tune: Sequence[Prompt], *, tune_layers: bool) -> Floats:
    torch.manual_seed(0)
    encoder = MiniLM(Store())
    model = TaggerModel.from_encoder(encoder, len(LABELS), len(TAGS))
    model.layer.requires_grad_(tune_layers)
    rate = 2e-4 if tune_layers else 2e-3
    trainer = Trainer(
        model, encoder, random.Random(0), labels=LABELS, tags=TAGS, rate=rate, output_rate=10 * rate
    )
    for epoch in range(_EPOCHS):
        trainer.run_epoch(train, epoch, _EPOCHS)
    return trainer.logits(list(map(example, tune)))


def _designs(train: Sequence[Example], tune: Sequence[Prompt]) -> Iterator[tuple[str, Floats]]:
    prompts, columns = [Prompt(each.text, each.labels) for each in train], slice(len(CATEGORIES))
    yield from _probes(prompts, tune)
    frozen, tuned = (_trained(train, tune, tune_layers=flag) for flag in (False, True))
    ngrams = NgramModel(HeadFile(Path(), Header(kind="intent", seed=0), fit_ngrams(train, 0)))
    linear = np.stack([ngrams.logits(prompt.text) for prompt in tune])
    for name, logits in (
        ("Attention over frozen MiniLM's tokens", frozen),
        ("N-grams alone", linear),
        ("Upper four layers tuned", tuned),
        ("Upper four layers tuned, with n-grams (shipped)", 0.7 * tuned[:, columns] + 0.4 * linear),
    ):
        yield name, logits[:, columns].max(axis=1)


def main(
    data: Annotated[Path, typer.Option(exists=True, file_okay=False, help="The public data.")],
    rows: Annotated[int, typer.Option(help="Training examples for each design.")] = 4000,
) -> None:
    use_one_blas_thread()
    rng = random.Random(0)
    examples, ordinary = Examples(), ordinary_for_training(data / "ordinary")
    examples.sentences = [each for each in examples.sentences if each.language == "en"]
    drawn = examples.draw(rng, rng.sample(ordinary, 4000))
    train = rng.sample([each for each in drawn if each.text.isascii()], rows)
    tune = [
        p
        for name in ("refuse", "near_misses")
        for p in read_prompts(PROMPTS / "tune" / f"{name}.txt")
    ]
    refuse = np.array(_labels(tune))
    figures = [
        Figure(name, auroc(scores[refuse], scores[~refuse]), is_rate=False)
        for name, scores in _designs(train, tune)
    ]
    typer.echo("\n".join(markdown("Designs: AUROC against near misses", figures)))


if __name__ == "__main__":
    typer.run(main)
