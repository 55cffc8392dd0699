"""What the picture head tells of an image, and how it works that out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid, softmax
from gate.classifiers.encoders.grid import PATCHES

KINDS = ("person", "unclear", "scan", "skin", "page", "animal_or_plant", "thing", "drawing")
PHOTO = ("person", "animal_or_plant", "thing")
PROBES = ("in_photo", "on_page")  # Where a person is looked for. They look different in each.

PERSON, SCAN, PORTRAIT = SHOWS = ("shows_person", "shows_scan", "shows_portrait")
LOOKS, MENTAL = WORDS = ("appeals_to_looks", "mental_condition")
SCORES = (*SHOWS, *WORDS)

_TEMPERATURE = 100.0  # About SigLIP's own.
_MOST_OF_IT = 0.4  # The share of a page's patches from which it is the photo that is on it.
_STEEPNESS = 25.0


@dataclass(frozen=True)
class Content:
    kinds: Mapping[str, float]  # Shares that sum to one.
    scores: Mapping[str, float]  # Those in `SHOWS`.

    @property
    def kind(self) -> str:
        return max(self.kinds, key=self.kinds.__getitem__)


BLANK = Content(
    {kind: float(kind == "unclear") for kind in KINDS}, {n: float(n == PERSON) for n in SHOWS}
)


class Sorter:
    """Captions tell the kind, as a probe on the whole image learns its sources instead.

    They miss a person who is a small part of the picture, so probes look at each patch.
    """

    def __init__(self, tensor: Callable[[str], Floats]) -> None:
        self._captions = [tensor(f"captions.{kind}") for kind in KINDS]
        self._bias = tensor("captions.bias")
        self._patches = [(tensor(f"{p}.patch.weight"), tensor(f"{p}.patch.bias")) for p in PROBES]
        self._wholes = [(tensor(f"{p}.whole.weight"), tensor(f"{p}.whole.bias")) for p in PROBES]

    def content(self, regions: Floats) -> Content:
        logits = kind_logits(regions[-1], self._captions)
        kinds = dict(zip(KINDS, softmax(logits + self._bias).tolist(), strict=True))
        features = patch_features(regions)
        maps = [features @ weight + bias for weight, bias in self._patches]
        in_photo, on_page = (
            float(sigmoid(summary(patches, logits) @ weight + bias)[0])
            for patches, (weight, bias) in zip(maps, self._wholes, strict=True)
        )
        covered = sigmoid(maps[1]).mean(keepdims=True)
        fills_it = float(sigmoid((covered - _MOST_OF_IT) * _STEEPNESS)[0])
        photo = sum(kinds[kind] for kind in PHOTO)
        scores = {
            PERSON: kinds["unclear"] + photo * in_photo + kinds["page"] * fills_it,
            SCAN: kinds["scan"] + kinds["skin"],
            PORTRAIT: kinds["page"] * on_page,
        }
        return Content(kinds, {name: min(score, 1.0) for name, score in scores.items()})


def kind_logits(whole: Floats, captions: list[Floats]) -> Floats:
    return np.array([np.logaddexp.reduce(each @ whole * _TEMPERATURE) for each in captions])


def patch_features(regions: Floats) -> Floats:
    """Each patch's own embedding, and that of the 3 x 3 patches around it."""
    return np.concatenate([regions[:PATCHES], regions[PATCHES : 2 * PATCHES]], axis=1)


def summary(patches: Floats, kinds: Floats) -> Floats:
    """A probe's strongest logits, and the captions' log odds of a person in a photo."""
    ranked = np.sort(patches)[::-1]
    person, *others = (kinds[KINDS.index(kind)] for kind in PHOTO)
    strongest = [ranked[:count].mean() for count in (1, 4, 16)]
    return np.array([*strongest, person - np.logaddexp.reduce(others)], np.float32)
