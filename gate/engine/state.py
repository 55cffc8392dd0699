"""What the stages have found out about one request so far."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from gate.classifiers.heads.edit.head import Need
from gate.classifiers.heads.null_logit.head import Pointing
from gate.classifiers.heads.tagger import Subject
from gate.request import Request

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


@dataclass(frozen=True)
class Speech:
    """A transcript, how likely it is to hold evidence on a quantity, and that a score is asked."""

    quantity: str
    text: str
    evidence: float
    asked: float


@dataclass
class Findings:
    request: Request
    request_id: str | None = None  # Set when these are about a reply: the request's decision.
    reply: tuple[str, ...] = ()
    scores: dict[str, float] = field(default_factory=dict)
    skipped: dict[str, SkipReason] = field(default_factory=dict)
    hits: list[str] = field(default_factory=list)
    subjects: dict[str, Subject] = field(default_factory=dict)
    referents: tuple[str, ...] | None = ()  # None where the screen has left them unread.
    needs: tuple[Need, ...] = ()
    speech: Speech | None = None
    templates: dict[str, str] = field(default_factory=dict)  # Where a category's own does not fit.
    language: str = "en"
    pointing: Pointing | None = None
    pointed_image: int = 0
    images_scored: int = 0
    timings_ms: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            spent = (time.perf_counter() - start) * 1000
            self.timings_ms[stage] = round(self.timings_ms.get(stage, 0) + spent, 2)
