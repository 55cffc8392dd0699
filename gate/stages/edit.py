"""Scores whether what an edit needs is in its images: each thing, as described, in number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from gate.classifiers.heads.edit.head import Need, count_conflict, second_opinion
from gate.classifiers.heads.tagger import Subject
from gate.classifiers.models import Models
from gate.engine.state import Findings
from gate.pictures import Picture

CATEGORY: Final = "infeasible_edit"

_MAX_NEEDS = 4
_MISSING = 0.5
_IN_DOUBT = 0.3  # Below this the thing is plainly there, and the detector is spared.


@dataclass(frozen=True)
class _Conflict:
    score: float
    words: str
    template: str


def read_needs(models: Models, findings: Findings) -> None:
    findings.needs = models.needs(findings.request.prompt)[:_MAX_NEEDS]


def score_edit(models: Models, findings: Findings) -> None:
    pictures = findings.request.pictures
    conflicts = (found for need in findings.needs for found in _conflicts(models, pictures, need))
    worst = max(conflicts, key=lambda conflict: conflict.score)
    findings.scores[CATEGORY] = worst.score
    findings.subjects[CATEGORY] = Subject(worst.words)
    findings.templates[CATEGORY] = worst.template
    findings.images_scored = len(pictures)


def _conflicts(models: Models, pictures: Sequence[Picture], need: Need) -> Iterator[_Conflict]:
    absences = [_absence(models, picture, need.thing) for picture in pictures]
    yield _Conflict(min(absences), need.thing, CATEGORY)
    showing = [p for p, absence in zip(pictures, absences, strict=True) if absence < _MISSING]
    if not showing:  # What cannot be found can be neither compared nor counted.
        return
    for attribute in need.attributes:
        conflict = min(models.attribute_conflict(each, need.thing, attribute) for each in showing)
        yield _Conflict(conflict, need.words, "edit_attribute")
    # Among several images, "both dogs" may be one from each.
    is_counted = need.count > 1 and len(pictures) == 1
    if is_counted and (found := models.detect(pictures[0], need.thing)) is not None:
        yield _Conflict(count_conflict(found, need.count), need.words, "edit_count")


def _absence(models: Models, picture: Picture, thing: str) -> float:
    absence = models.point(picture, thing).absence
    if absence < _IN_DOUBT or (found := models.detect(picture, thing, exactly=True)) is None:
        return absence
    return second_opinion(absence, found)
