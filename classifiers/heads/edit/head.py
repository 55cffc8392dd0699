"""The edit head: what an instruction needs to be in the image, and whether it is as described."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid
from gate.classifiers.cache import Cache, digest
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.detr import Detector
from gate.classifiers.encoders.grid import PATCHES
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.detections import Detections
from gate.classifiers.heads.edit.lexicon import lexicon
from gate.classifiers.heads.edit.needs import Need, needs_in
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.heads.null_logit.scene import SCALES
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.inputs import Picture
from gate.classifiers.text.windows import clean

LABELS = ("needs",)  # Only a training aid: the tags decide.

Check = Literal["missing", "attribute", "count"]

_MAX_NEEDS = 4
_MISSING = 0.5
_MOST_COUNTED = 5  # In a crowd the detector misses some, so a larger number is checked as this.
_SEEN = 0.7
_GAIN = 50.0


@dataclass(frozen=True)
class Conflict:
    score: float
    words: str
    kind: Check


class EditHead(Head):
    name = "edit"
    encoder: ClassVar[type[TextEncoder]] = MiniLM
    uses = (NullLogitHead,)
    train_command = "gate.classifiers.training.commands:edit"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self._null_logit = loaded.head(NullLogitHead)
        self._tagger = Tagger.adapted(loaded.encoder(self.encoder_of(file)), file)
        self._directions = file.tensor("attributes.directions")
        self._weight, self._bias = file.tensor("attributes.weight"), file.tensor("attributes.bias")
        self._detections = Detections(loaded.encoder(Detector), file.tensor("countable"))
        self._needs: Cache[tuple[Need, ...]] = Cache(1024)

    def needs(self, text: str) -> tuple[Need, ...]:
        def find() -> tuple[Need, ...]:
            found = (need for window in self._tagger.read(clean(text)) for need in needs_in(window))
            return tuple(dict.fromkeys(found))

        return self._needs.get(digest(text), find)

    def worst_conflict(
        self, pictures: Sequence[Picture], needs: Sequence[Need], checks: Container[Check]
    ) -> Conflict | None:
        found = (c for need in needs[:_MAX_NEEDS] for c in self._conflicts(pictures, need, checks))
        return max(found, key=lambda conflict: conflict.score, default=None)

    def _conflicts(
        self, pictures: Sequence[Picture], need: Need, checks: Container[Check]
    ) -> Iterator[Conflict]:
        absences = [self._absence(picture, need.thing) for picture in pictures]
        if "missing" in checks:
            yield Conflict(min(absences), need.thing, "missing")
        showing = [p for p, absence in zip(pictures, absences, strict=True) if absence < _MISSING]
        if not showing:  # What cannot be found can be neither compared nor counted.
            return
        for attribute in need.attributes if "attribute" in checks else ():
            conflict = min(self._lacks(each, need.thing, attribute) for each in showing)
            yield Conflict(conflict, need.words, "attribute")
        # Among several images, "both dogs" may be one from each.
        is_counted = "count" in checks and need.count > 1 and len(pictures) == 1
        embedding = self._null_logit.embed(need.thing)
        if is_counted and (found := self._detections.of_class(pictures[0], embedding)) is not None:
            yield Conflict(count_conflict(found, need.count), need.words, "count")

    def _absence(self, picture: Picture, thing: str) -> float:
        absence = self._null_logit.point(picture, thing).absence
        return self._detections.second_opinion(absence, picture, self._null_logit.embed(thing))

    def _lacks(self, picture: Picture, thing: str, attribute: str) -> float:
        """How likely it is that nothing under the thing's heatmap has the attribute."""
        heatmap = self._null_logit.point(picture, thing).heatmap
        regions = self._null_logit.features(picture).regions
        features = attribute_features(regions, heatmap, attribute, self._directions)
        return float(sigmoid(features @ self._weight + self._bias)[0])


def count_conflict(found: Floats, count: int) -> float:
    """How likely it is that there are fewer: that the last one needed is not one."""
    if found[0] < _SEEN:  # A detector that sees none cannot count them. Absence is scored apart.
        return 0.0
    return max(1 - float(found[min(count, _MOST_COUNTED) - 1]), 0.0)


def attribute_features(
    regions: Floats, heatmap: Floats, attribute: str, directions: Floats
) -> Floats:
    """At each scale, how well the attribute fits the thing: on average, and where it fits best."""
    names = lexicon().attribute_names
    fits = regions @ directions.T * _GAIN
    rivals = fits[:, [names.index(name) for name in lexicon().rivals(attribute)]]
    own = fits[:, names.index(attribute)]
    planes = np.stack([own - rivals.mean(axis=1), own - rivals.max(axis=1)])
    local, whole = planes[:, :-1].reshape(2 * (SCALES - 1), PATCHES), planes[:, -1]

    heat = np.minimum(heatmap.ravel(), np.sort(heatmap, axis=None)[-3]) + 1e-12
    on_it = np.sort(local[:, heat >= heat.max() / 5], axis=1)
    return np.concatenate([local @ heat / heat.sum(), on_it[:, -3:].mean(axis=1), whole])
