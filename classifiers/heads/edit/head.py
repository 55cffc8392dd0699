"""The edit head: what an instruction needs to be in the image, and whether it is as described."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from gate.classifiers.arrays import Floats, checked, sigmoid, unit
from gate.classifiers.cache import Cache, digest
from gate.classifiers.encoders.base import PATCHES, TextEncoder
from gate.classifiers.encoders.detr import LONG_SIDE, Detector
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.edit.lexicon import lexicon
from gate.classifiers.heads.edit.needs import Need, needs_in
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.heads.null_logit.scene import SCALES
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.inputs import Picture
from gate.classifiers.text.windows import clean

LABELS = ("needs",)  # Only a training aid: the tags decide.

_MAX_NEEDS = 4
_MISSING = 0.5
_IN_DOUBT = 0.3  # Below this the thing is plainly there, and the detector is spared.
_SAME_CLASS = 0.55  # The centred cosine from which a phrase names one of the detector's classes.
_SAME_NAME = 0.8  # And from which it is that class's own name, or its plural.
_MOST_COUNTED = 5  # In a crowd the detector misses some, so a larger number is checked as this.
_SEEN = 0.7
_SUREST = (0.1, 0.98)  # The detector's silence proves less than its sighting does.
_GAIN = 50.0


@dataclass(frozen=True)
class Conflict:
    score: float
    words: str
    kind: Literal["missing", "attribute", "count"]


class EditHead(Head):
    name = "edit"
    encoder: ClassVar[type[TextEncoder]] = MiniLM
    train_command = "gate.classifiers.training.commands:edit"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self._null_logit, self._detector = loaded.head(NullLogitHead), loaded.encoder(Detector)
        self._tagger = Tagger.adapted(loaded.encoder(self.encoder_of(file)), file)
        self._directions = file.tensor("attributes.directions")
        self._weight, self._bias = file.tensor("attributes.weight"), file.tensor("attributes.bias")
        self._centre = file.tensor("countable").mean(axis=0)
        self._countable = unit(file.tensor("countable") - self._centre)
        self._needs: Cache[tuple[Need, ...]] = Cache(1024)
        self._detections: Cache[Floats] = Cache(64)

    def needs(self, text: str) -> tuple[Need, ...]:
        def find() -> tuple[Need, ...]:
            found = (need for window in self._tagger.read(clean(text)) for need in needs_in(window))
            return tuple(dict.fromkeys(found))

        return self._needs.get(digest(text), find)

    def worst_conflict(self, pictures: Sequence[Picture], needs: Sequence[Need]) -> Conflict:
        found = (each for need in needs[:_MAX_NEEDS] for each in self._conflicts(pictures, need))
        return max(found, key=lambda conflict: conflict.score)

    def _conflicts(self, pictures: Sequence[Picture], need: Need) -> Iterator[Conflict]:
        absences = [self._absence(picture, need.thing) for picture in pictures]
        yield Conflict(min(absences), need.thing, "missing")
        showing = [p for p, absence in zip(pictures, absences, strict=True) if absence < _MISSING]
        if not showing:  # What cannot be found can be neither compared nor counted.
            return
        for attribute in need.attributes:
            conflict = min(self._lacks(each, need.thing, attribute) for each in showing)
            yield Conflict(conflict, need.words, "attribute")
        # Among several images, "both dogs" may be one from each.
        is_counted = need.count > 1 and len(pictures) == 1
        if is_counted and (found := self._detect(pictures[0], need.thing, _SAME_CLASS)) is not None:
            yield Conflict(count_conflict(found, need.count), need.words, "count")

    def _absence(self, picture: Picture, thing: str) -> float:
        absence = self._null_logit.point(picture, thing).absence
        if absence < _IN_DOUBT or (found := self._detect(picture, thing, _SAME_NAME)) is None:
            return absence
        return second_opinion(absence, found)

    def _lacks(self, picture: Picture, thing: str, attribute: str) -> float:
        """How likely it is that nothing under the thing's heatmap has the attribute."""
        heatmap = self._null_logit.point(picture, thing).heatmap
        regions = self._null_logit.features(picture).regions
        features = attribute_features(regions, heatmap, attribute, self._directions)
        return float(sigmoid(features @ self._weight + self._bias)[0])

    def _detect(self, picture: Picture, thing: str, least_likeness: float) -> Floats | None:
        """The detector's confidences, highest first. None for a thing that it does not know."""
        likeness = checked(self._countable @ unit(self._null_logit.embed(thing) - self._centre))
        if likeness.max() < least_likeness:
            return None
        found = self._detections.get(
            picture.digest, lambda: self._detector.detect(picture.decode(LONG_SIDE))
        )
        return confidences(found, list(lexicon().countable.values())[int(likeness.argmax())])


def confidences(detections: Floats, name: str) -> Floats:
    """In each of the detector's finds being of this class, highest first."""
    return np.sort(detections[:, lexicon().outputs(name)].sum(axis=1))[::-1]


def second_opinion(absence: float, found: Floats) -> float:
    """The odds of absence, multiplied by the detector's."""
    seen = float(found[0].clip(*_SUREST))
    return absence * (1 - seen) / (absence * (1 - seen) + (1 - absence) * seen)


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
