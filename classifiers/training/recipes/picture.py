"""The recipe for the picture head: its captions, its probes for people, and its tagger."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml
from rich.progress import track
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.grid import PATCHES
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.intent.passages import plain
from gate.classifiers.heads.null_logit.scene import WINDOWS
from gate.classifiers.heads.picture.content import (
    KINDS,
    LOOKS,
    MENTAL,
    WORDS,
    kind_logits,
    patch_features,
    summary,
)
from gate.classifiers.heads.picture.head import PictureHead
from gate.classifiers.training.data.examples import Example, roughen
from gate.classifiers.training.data.features import FeatureCache
from gate.classifiers.training.data.null_logit_samples import cover
from gate.classifiers.training.data.pictures import Pictures, Shown
from gate.classifiers.training.data.prompts import CORPUS, read_prompts
from gate.classifiers.training.recipes import adapter

EPOCHS = 4

_NAMES = {"looks": LOOKS, "mental": MENTAL}
_REGIONS = np.concatenate([WINDOWS[: 2 * PATCHES], np.ones((1, PATCHES), np.float32)])
_PATCHES_EACH = 10  # Of each image, with a person and without.
_FOLDS = 3
_BIAS_PENALTY = 0.003


def train(pictures: Pictures, out: Path, *, store: Store, seed: int, epochs: int = EPOCHS) -> None:
    tensors = fit_sorter(pictures, FeatureCache(store), seed)
    encoder = PictureHead.encoder(store)
    tensors |= adapter.fit(draw, encoder, labels=WORDS, tags=(), seed=seed, epochs=epochs)
    adapter.write(out, PictureHead, seed, tensors)


def draw(rng: random.Random) -> list[Example]:
    prompts = (roughen(each, rng) for each in read_prompts(CORPUS / "pictures" / "words"))
    return [Example(plain(p.text), frozenset(map(_NAMES.__getitem__, p.labels))) for p in prompts]


def fit_sorter(pictures: Pictures, cache: FeatureCache, seed: int) -> dict[str, Floats]:
    captions = yaml.safe_load((CORPUS / "pictures" / "captions.yaml").read_bytes())
    embedded = [cache.phrases(captions[kind]) for kind in KINDS]
    tensors = {f"captions.{kind}": each for kind, each in zip(KINDS, embedded, strict=True)}
    groups = {"in_photo": pictures.photos(), "on_page": pictures.pages(), "": pictures.others()}
    logits, kinds = [], []
    for name, group in groups.items():
        shown, regions = _encoded(group, cache)
        own = [kind_logits(each[-1], embedded) for each in regions]
        logits += own
        kinds += [each.kinds for each in shown]
        if name:
            probe = _fit_probe(shown, regions, own, seed)
            tensors |= {f"{name}.{key}": value for key, value in probe.items()}
    return tensors | {"captions.bias": _fit_bias(np.stack(logits), kinds)}


def _encoded(group: Iterable[Shown], cache: FeatureCache) -> tuple[list[Shown], list[Floats]]:
    shown, regions = [], []
    for each in track(group, "Encoding pictures"):
        regions.append(cache.image_encoder.pool(cache.tokens(each.image), _REGIONS))
        shown.append(replace(each, image=each.image.resize((1, 1))))
    return shown, regions


def _fit_bias(logits: Floats, kinds: Sequence[tuple[str, ...]]) -> Floats:
    """One number for each kind, so that vague captions do not draw every picture to them."""
    allowed = np.array([[kind in each for kind in KINDS] for each in kinds])
    weights = np.array([1 / kinds.count(each) for each in kinds])

    def loss(bias: Floats) -> float:
        right = logsumexp(logits + bias, axis=1, b=allowed) - logsumexp(logits + bias, axis=1)
        return float(-np.average(right, weights=weights) + _BIAS_PENALTY * bias @ bias)

    bias: Floats = minimize(loss, np.zeros(len(KINDS))).x.astype(np.float32)
    return bias


def _fit_probe(
    shown: Sequence[Shown], regions: Sequence[Floats], kinds: Sequence[Floats], seed: int
) -> dict[str, Floats]:
    """A probe for each patch, and one on the strongest patches of images that it has not seen."""
    rng = np.random.default_rng(seed)
    rows = [_patches(each, own, rng) for each, own in zip(shown, regions, strict=True)]

    def fit(images: Iterable[int]) -> LogisticRegression:
        features, labels = zip(*(rows[i] for i in images), strict=True)
        return LogisticRegression(C=1, max_iter=300).fit(
            np.concatenate(features), np.concatenate(labels)
        )

    summaries = np.zeros((len(shown), 4))
    for known, unseen in GroupKFold(_FOLDS).split(summaries, groups=[s.source for s in shown]):
        probe = fit(known)
        summaries[unseen] = [
            summary(probe.decision_function(patch_features(regions[i])), kinds[i]) for i in unseen
        ]
    is_plain = np.array([each.has_someone is not None for each in shown])
    labels = np.array([bool(each.has_someone) for each in shown])
    whole = LogisticRegression(class_weight="balanced").fit(summaries[is_plain], labels[is_plain])
    patch = fit(range(len(shown)))
    return {
        "patch.weight": patch.coef_[0],
        "patch.bias": patch.intercept_,
        "whole.weight": whole.coef_[0],
        "whole.bias": whole.intercept_,
    }


def _patches(shown: Shown, regions: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Some that are well inside a person's box, and more that are outside every one."""
    covered = np.reshape(list(map(cover, shown.people)), (-1, PATCHES)).max(axis=0, initial=0)
    inside, outside = (rng.permutation(np.flatnonzero(m)) for m in (covered > 0.7, covered == 0))
    chosen = np.concatenate([inside[:_PATCHES_EACH], outside[: 3 * _PATCHES_EACH]])
    return patch_features(regions)[chosen], covered[chosen] > 0
