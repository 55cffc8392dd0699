"""Trains the null-logit head on its frozen encoder."""

import math
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from rich.progress import track
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.detections import known
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.heads.null_logit.pointing import query_text
from gate.classifiers.training.data.augmentations import Face
from gate.classifiers.training.data.coco import Photo
from gate.classifiers.training.data.features import FeatureCache
from gate.classifiers.training.data.null_logit_samples import Sample, SampleMaker
from gate.classifiers.training.data.queries import Phrases, Queries
from gate.classifiers.training.networks.null_logit import NullLogitModel

EPOCHS = 16

_IMAGES_PER_BATCH = 8
_RATE = 4e-3
_POINTING = 0.5
_COVERAGE = 0.1
_EVENNESS = 4.0


def train(
    photos: Sequence[Photo],
    faces: Sequence[Face],
    queries: Queries,
    out: Path,
    *,
    store: Store,
    seed: int,
    epochs: int = EPOCHS,
) -> None:
    cache = FeatureCache(store)
    maker = SampleMaker(photos, faces, queries, cache, seed)
    model = fit(maker.samples(), seed, epochs)
    tensors = {name: value.numpy() for name, value in model.state_dict().items()}
    NullLogitHead.save(out, seed, tensors | maker.tensors | names(cache))


def names(cache: FeatureCache) -> dict[str, NDArray[np.float16]]:
    """Embeddings of the detector's classes and of the parts of a body, to know a phrase as one."""
    parts = Phrases.read().parts
    paired = [f"{side} {name}" for name in parts.paired for side in ("left", "right")]
    listed = {
        "countable": list(known().countable),
        "parts": [*parts.single, *parts.paired, *paired],
    }
    return {
        key: cache.phrases(list(map(query_text, phrases))).astype(np.float16)
        for key, phrases in listed.items()
    }


def fit(samples: Sequence[Sample], seed: int, epochs: int) -> NullLogitModel:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    model = NullLogitModel()
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    steps = epochs * math.ceil(len(samples) / _IMAGES_PER_BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=steps)
    for _ in track(range(epochs), "Training"):
        shuffled = rng.sample(samples, len(samples))
        for start in range(0, len(shuffled), _IMAGES_PER_BATCH):
            optimizer.zero_grad()
            torch.autograd.backward(_loss(model, shuffled[start : start + _IMAGES_PER_BATCH]))
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
    return model.eval()


def run(model: NullLogitModel, batch: Sequence[Sample]) -> tuple[Tensor, Tensor]:
    look = torch.from_numpy(np.stack([sample.look for sample in batch]))
    quality = torch.from_numpy(np.stack([sample.quality for sample in batch]))
    image = torch.repeat_interleave(torch.tensor([len(sample.weight) for sample in batch]))
    outputs: tuple[Tensor, Tensor] = model(
        _rows(batch, "planes"), _rows(batch, "kinds"), look, quality, image
    )
    return outputs


def _rows(batch: Sequence[Sample], name: str) -> Tensor:
    return torch.from_numpy(np.concatenate([getattr(sample, name) for sample in batch]))


def _loss(model: NullLogitModel, batch: Sequence[Sample]) -> Tensor:
    odds, log_heat = run(model, batch)
    absence, inside, shares = (_rows(batch, name) for name in ("absence", "inside", "shares"))
    heat = log_heat.exp()
    null = binary_cross_entropy_with_logits(odds, absence.nan_to_num(), reduction="none")

    area = inside.sum(dim=1)
    pointing = -((heat * inside).sum(dim=1) + 1e-6).log()
    # Without this the heatmap shrinks to one patch.
    coverage = -(log_heat * inside).sum(dim=1) / area.clamp(min=1e-6)

    # The divergence of the people's shares from equal shares.
    is_person = shares.sum(dim=2) > 0
    masses = (shares * heat[:, None]).sum(dim=2) + 1e-6
    count = is_person.sum(dim=1, keepdim=True).clamp(min=1)
    total = (masses * is_person).sum(dim=1, keepdim=True) + 1e-6
    unevenness = -((masses / total * count).log() * is_person / count).sum(dim=1)

    each = (
        null * ~absence.isnan()
        + (_POINTING * pointing + _COVERAGE * coverage) * (area > 0)
        + _EVENNESS * unevenness
    )
    return (each * _rows(batch, "weight")).mean()
