"""What a stage returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from gate.classifiers.heads.tagger import Subject

T = TypeVar("T")

SkipReason = Literal[
    "no_image",
    "not_applicable",
    "no_referent",
    "unseen_image",
    "too_many_images",
    "no_quantity",
    "audio",
    "too_long",
    "no_text",
    "no_field",
    "not_needed",
    "capacity",
    "error",
]


@dataclass(frozen=True, kw_only=True, slots=True)
class Result:
    scores: Mapping[str, float] = field(default_factory=dict)
    skipped: Mapping[str, SkipReason] = field(default_factory=dict)  # Why a score is missing.
    hits: tuple[str, ...] = ()  # The policy's rules that matched.
    subjects: Mapping[str, Subject] = field(default_factory=dict)  # What each score is about.
    templates: Mapping[str, str] = field(default_factory=dict)  # Where a category's own won't fit.
    evidence: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # More, by category.
    language: str | None = None
    images_scored: int = 0
    details: tuple[object, ...] = ()  # For later stages, which find them by their type.

    def then(self, later: "Result") -> "Result":
        """Both together. Where they differ the later one stands, and a score ends its skip."""
        scores = {**self.scores, **later.scores}
        skipped = {**self.skipped, **later.skipped}
        return Result(
            scores=scores,
            skipped={name: reason for name, reason in skipped.items() if name not in scores},
            hits=(*self.hits, *(hit for hit in later.hits if hit not in self.hits)),
            subjects={**self.subjects, **later.subjects},
            templates={**self.templates, **later.templates},
            evidence={**self.evidence, **later.evidence},
            language=later.language or self.language,
            images_scored=max(self.images_scored, later.images_scored),
            details=(*later.details, *self.details),
        )

    def detail(self, kind: type[T]) -> T | None:
        """The latest of this type."""
        return next((each for each in self.details if isinstance(each, kind)), None)
