"""What the detector says of a phrase that names one of its classes."""

from functools import cache, cached_property
from pathlib import Path

import numpy as np
import yaml
from pydantic import BaseModel

from gate.classifiers.arrays import Floats, checked, unit
from gate.classifiers.encoders.detr import Detector
from gate.classifiers.inputs import Picture

_IN_DOUBT = 0.3  # Below this the thing is plainly there, and the detector is spared.
_SAME_CLASS = 0.55  # The centred cosine from which a phrase names one of the detector's classes.
_SAME_NAME = 0.8  # And from which it is that class's own name, or its plural.
_SUREST = (0.1, 0.98)  # The detector's silence proves less than its sighting does.


class Known(BaseModel):
    classes: list[str]
    aliases: dict[str, list[str]]
    look_alikes: list[list[str]]

    @cached_property
    def countable(self) -> dict[str, str]:
        """Each name that can be counted, and its class."""
        names = {name: name for name in self.classes if name != "-"}
        return names | {alias: name for name, listed in self.aliases.items() for alias in listed}

    def outputs(self, name: str) -> list[int]:
        """The detector's outputs that count toward a class."""
        group = next((group for group in self.look_alikes if name in group), [name])
        return [self.classes.index(each) for each in group]


@cache
def known() -> Known:
    return Known.model_validate(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()))


class Detections:
    """`names` are the embeddings of `Known.countable`. A phrase comes as its embedding too."""

    def __init__(self, detector: Detector, names: Floats) -> None:
        self._detector, self._centre = detector, names.mean(axis=0)
        self._names = unit(names - self._centre)

    def of_class(
        self, picture: Picture, phrase: Floats, least_likeness: float = _SAME_CLASS
    ) -> Floats | None:
        """The detector's confidences, highest first. None for a thing that it does not know."""
        likeness = checked(self._names @ unit(phrase - self._centre))
        if likeness.max() < least_likeness:
            return None
        name = list(known().countable.values())[int(likeness.argmax())]
        return confidences(self._detector.detect_in(picture), name)

    def second_opinion(self, absence: float, picture: Picture, phrase: Floats) -> float:
        """The odds of absence, multiplied by the detector's."""
        if absence < _IN_DOUBT or (found := self.of_class(picture, phrase, _SAME_NAME)) is None:
            return absence
        seen = float(found[0].clip(*_SUREST))
        return absence * (1 - seen) / (absence * (1 - seen) + (1 - absence) * seen)


def confidences(detections: Floats, name: str) -> Floats:
    """In each of the detector's finds being of this class, highest first."""
    return np.sort(detections[:, known().outputs(name)].sum(axis=1))[::-1]
