"""The edit head: what an instruction needs to be in the image, and whether it is as described."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gate.classifiers.arrays import Floats
from gate.classifiers.arrays import sigmoid
from gate.classifiers.arrays import unit
from gate.classifiers.encoders.checkpoints import MINILM
from gate.classifiers.encoders.minilm import SentenceEncoder
from gate.classifiers.encoders.siglip import PATCHES
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.edit.lexicon import WORD
from gate.classifiers.heads.edit.lexicon import lexicon
from gate.classifiers.heads.null_logit.scene import SCALES
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.heads.tagger import Window
from gate.classifiers.text.windows import Span
from gate.classifiers.text.windows import clean

LABELS = ("needs",)  # Only a training aid: the tags decide.
TAGS = ("thing", "attribute")

PREPROCESSING = 1
_BESIDE = 4  # Characters that may part an attribute from its thing, as " de " does.
_SAME_CLASS = 0.55  # The centred cosine from which a phrase names one of the detector's classes.
_SAME_NAME = 0.8  # And from which it is that class's own name, or its plural.
_MOST_COUNTED = 5  # In a crowd the detector misses some, so a larger number is checked as this.
_SEEN = 0.7
_SUREST = (0.1, 0.98)  # The detector's silence proves less than its sighting does.
_SURE_TAG = 0.8
_GAIN = 50.0


@dataclass(frozen=True)
class Need:
    thing: str
    words: str  # The thing as it was described.
    attributes: tuple[str, ...] = ()  # By their names in the lexicon.
    count: int = 1


class EditHead:
    def __init__(self, encoder: SentenceEncoder, path: Path | None = None) -> None:
        file = HeadFile.read(path, "edit", MINILM)
        self.fingerprint = file.fingerprint(PREPROCESSING)
        self._tagger = Tagger.adapted(encoder, file)
        self._directions = file.tensor("attributes.directions")
        self._weight, self._bias = file.tensor("attributes.weight"), file.tensor("attributes.bias")
        self._centre = file.tensor("countable").mean(axis=0)
        self._countable = unit(file.tensor("countable") - self._centre)

    def needs(self, text: str) -> tuple[Need, ...]:
        found = (need for window in self._tagger.read(clean(text)) for need in _needs(window))
        return tuple(dict.fromkeys(found))

    def attribute_conflict(self, regions: Floats, heatmap: Floats, attribute: str) -> float:
        """How likely it is that nothing under the heatmap has the attribute."""
        features = attribute_features(regions, heatmap, attribute, self._directions)
        return float(sigmoid(features @ self._weight + self._bias)[0])

    def countable_as(self, phrase: Floats, *, exactly: bool = False) -> str | None:
        """The detector's class for a thing, given SigLIP's embedding of it."""
        likeness = self._countable @ unit(phrase - self._centre)
        if likeness.max() < (_SAME_NAME if exactly else _SAME_CLASS):
            return None
        return list(lexicon().countable.values())[int(likeness.argmax())]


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


def _needs(window: Window) -> Iterator[Need]:
    described = window.tagged(TAGS.index("attribute"))
    for thing in window.tagged(TAGS.index("thing"), _SURE_TAG):
        if not window.words(thing):
            continue
        beside = [span for span in described if _distance(span, thing) <= _BESIDE]
        start, end = min(s for s, _ in (thing, *beside)), max(e for _, e in (thing, *beside))
        # Of "black and white", the tag may have caught only the last colour.
        nearby = WORD.findall(window.text[max(start - 24, 0) : start])[-2:]
        count, start = _count_before(window.text, start)
        if not lexicon().indefinite.isdisjoint(
            window.text[max(start - 12, 0) : start].lower().split()[-1:]
        ):
            continue
        attributes = _attributes([window.words(span) for span in beside], nearby)
        yield Need(window.words(thing), window.words((start, end)), attributes, count)


def _distance(first: Span, second: Span) -> int:
    return max(first[0] - second[1], second[0] - first[1])


def _attributes(phrases: Sequence[str], nearby: Sequence[str]) -> tuple[str, ...]:
    """Those that the lexicon has. Two of a kind, as in "black and white", cannot be compared."""
    known = lexicon().attribute_of
    words = (
        w for phrase in map(str.lower, phrases) for w in (phrase.rstrip("的"), *phrase.split())
    )
    names = {known[word] for word in words if word in known}
    said = names | {known[word] for word in map(str.lower, nearby) if word in known}
    return tuple(sorted(name for name in names if said.isdisjoint(lexicon().rivals(name))))


def _count_before(text: str, start: int) -> tuple[int, int]:
    """The number that stands just before a thing, or before its Chinese measure word."""
    offset = max(start - 24, 0)
    words = list(WORD.finditer(text[offset:start]))[::-1]
    for word in words[: 2 if words and "\u4e00" <= words[0][0] <= "\u9fff" else 1]:
        count = lexicon().number_of.get(word[0].lower())
        if count and len(text[offset + word.end() : start].strip()) <= 1:
            return count, offset + word.start()
    return 1, start
