"""Scores whether what an edit needs is in its images: each thing, as described, in number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from classifiers.edit import Need
from classifiers.tagger import Subject
from gate.findings import Findings
from gate.models import Models
from gate.pictures import Picture

CATEGORY: Final = "infeasible_edit"

_MAX_NEEDS = 4
_MISSING = 0.5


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
    pointings = [(picture, models.point(picture, need.thing)) for picture in pictures]
    absence = min(pointing.absence for _, pointing in pointings)
    yield _Conflict(absence, need.thing, CATEGORY)
    showing = [(picture, each) for picture, each in pointings if each.absence < _MISSING]
    if not showing:  # What cannot be found can be neither compared nor counted.
        return
    for attribute in need.attributes:
        conflict = min(models.attribute_conflict(p, each, attribute) for p, each in showing)
        yield _Conflict(conflict, need.words, "edit_attribute")
    # Among several images, "both dogs" may be one from each.
    if need.count > 1 and len(pictures) == 1:
        conflict = models.count_conflict(pictures[0], need.thing, need.count)
        yield _Conflict(conflict, need.words, "edit_count")
