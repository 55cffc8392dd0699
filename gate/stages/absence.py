"""Scores whether what a request takes for granted is in its images."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from gate.classifiers.errors import DataError
from gate.classifiers.heads.null_logit.head import Pointing, query_text
from gate.classifiers.heads.tagger import Subject
from gate.classifiers.models import Models
from gate.engine.state import Findings, SkipReason
from gate.errors import RequestError
from gate.pictures import Picture
from gate.policies.schema import Category
from gate.request import LocalizerOutput, Request
from gate.stages import edit as edit_stage

CATEGORY: Final = "absent_referent"
MAX_IMAGES = 8

_MAX_REFERENTS = 4
_DOUBT = 0.5


@dataclass(frozen=True)
class _Sighting:
    phrase: str
    image: int
    pointing: Pointing


def category(request: Request) -> Category:
    """The one category that depends on this request's pixels."""
    return edit_stage.CATEGORY if request.task == "edit" else CATEGORY


def obstacle(findings: Findings) -> SkipReason | None:
    """Why the images cannot be scored for this request, if they cannot."""
    request = findings.request
    if request.task == "detect":
        return "not_applicable"
    if not request.pictures:
        return "no_image"
    # The thing may be in an image that was not looked at, so part of them proves nothing.
    if not all(picture.is_visible for picture in request.pictures):
        return "unseen_image"
    if request.task != "locate" and len(request.pictures) > MAX_IMAGES:
        return "too_many_images"
    if request.task == "chat" and findings.referents is None:
        return None
    sought = {"chat": findings.referents, "edit": findings.needs}
    return None if sought.get(request.task, request.prompt.strip()) else "no_referent"


def read_referents(models: Models, findings: Findings) -> tuple[str, ...]:
    if findings.referents is None:
        findings.referents = models.read(findings.request.prompt).referents or ()
    return findings.referents[:_MAX_REFERENTS]


def score_localizer_output(models: Models, findings: Findings, output: LocalizerOutput) -> None:
    if models.localizer is None:
        raise RequestError(
            "The policy has no head for a localizer's output. Name one under heads.localizer.",
            param="localizer",
        )
    try:
        absence = models.localizer.absence(output.patch_logits, output.global_features)
    except DataError as error:
        raise RequestError(str(error), param="localizer") from error
    findings.scores[CATEGORY] = absence
    findings.subjects[CATEGORY] = Subject(findings.request.prompt.strip())


def score_images(models: Models, findings: Findings) -> None:
    request = findings.request
    if request.task == "edit":
        edit_stage.score_edit(models, findings)
        return
    pictures = request.pictures
    if request.task == "chat":
        if not (referents := read_referents(models, findings)):
            findings.skipped[CATEGORY] = "no_referent"
            return
        sighting = _least_seen(models, pictures, referents)
    elif len(request.sought) > 1:
        sighting = _least_seen(models, pictures, request.sought[:_MAX_REFERENTS])
    else:
        sighting = _look_for(models, pictures, (*request.sought, request.prompt.strip())[0])
        # SigLIP reads "the table without a vase" as a table and a vase. Before calling a phrase
        # absent, try the things that it presupposes.
        named = read_referents(models, findings)
        parts = [words for words in named if query_text(words) != query_text(sighting.phrase)]
        if parts and sighting.pointing.absence >= _DOUBT:
            part = _least_seen(models, pictures, parts)
            if part.pointing.absence < sighting.pointing.absence:
                sighting = part

    findings.scores[CATEGORY] = sighting.pointing.absence
    findings.subjects[CATEGORY] = Subject(sighting.phrase)
    findings.pointing, findings.pointed_image = sighting.pointing, sighting.image
    findings.images_scored = len(pictures)


def _least_seen(models: Models, pictures: Sequence[Picture], phrases: Sequence[str]) -> _Sighting:
    sightings = (_look_for(models, pictures, phrase) for phrase in phrases)
    return max(sightings, key=lambda sighting: sighting.pointing.absence)


def _look_for(models: Models, pictures: Sequence[Picture], phrase: str) -> _Sighting:
    sightings = (
        _Sighting(phrase, i, models.point(picture, phrase)) for i, picture in enumerate(pictures)
    )
    return min(sightings, key=lambda sighting: sighting.pointing.absence)
