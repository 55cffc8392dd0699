"""What a stage returns."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeVar

from gate.classifiers.heads.tagger import Subject
from gate.request import Request

T = TypeVar("T")

SkipReason = Literal[
    "no_image",
    "not_applicable",
    "no_referent",
    "unseen_image",
    "too_many_images",
    "cannot_judge",
    "no_ocr",
    "no_quantity",
    "audio",
    "too_long",
    "no_text",
    "no_field",
    "not_needed",
    "capacity",
    "error",
]


_EMPTY: Mapping[str, Any] = MappingProxyType({})


class Result(NamedTuple):
    scores: Mapping[str, float] = _EMPTY
    skipped: Mapping[str, SkipReason] = _EMPTY  # Why a score is missing.
    hits: tuple[str, ...] = ()  # The policy's rules that matched.
    subjects: Mapping[str, Subject] = _EMPTY  # What each score is about.
    templates: Mapping[str, str] = _EMPTY  # Where a category's own does not fit.
    evidence: Mapping[str, Mapping[str, str]] = _EMPTY  # More of it, by category.
    language: str | None = None
    images_scored: int = 0
    details: tuple[object, ...] = ()  # For later stages, which find them by their type.
    picture: str | None = None  # The kind of the image that decides.
    image: int | None = None  # Its place in the request.
    request: Request | None = None  # As the later stages and the log are to take it.

    def then(self, later: "Result") -> "Result":
        """Both together. Where they differ the later one stands, and a score ends its skip."""
        scores, skipped = _merged(self.scores, later.scores), _merged(self.skipped, later.skipped)
        if scores and skipped:
            skipped = {name: reason for name, reason in skipped.items() if name not in scores}
        return Result(
            scores,
            skipped,
            tuple(dict.fromkeys(self.hits + later.hits)) if later.hits else self.hits,
            _merged(self.subjects, later.subjects),
            _merged(self.templates, later.templates),
            _merged(self.evidence, later.evidence),
            later.language or self.language,
            max(later.images_scored, self.images_scored),
            later.details + self.details,
            later.picture or self.picture,
            self.image if later.image is None else later.image,
        )

    def detail(self, kind: type[T]) -> T | None:
        """The latest of this type."""
        return next((each for each in self.details if isinstance(each, kind)), None)


def _merged(first: Mapping[str, T], second: Mapping[str, T]) -> Mapping[str, T]:
    return {**first, **second} if first and second else first or second
