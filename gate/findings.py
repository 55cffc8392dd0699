"""What the stages have found out about one request so far."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from classifiers.null_logit import Pointing
from classifiers.tagger import Subject
from gate.request import Request

SkipReason = Literal[
    "no_image",
    "not_applicable",
    "no_referent",
    "unseen_image",
    "too_many_images",
    "not_needed",
    "capacity",
    "error",
]


@dataclass
class Findings:
    request: Request
    scores: dict[str, float] = field(default_factory=dict)
    skipped: dict[str, SkipReason] = field(default_factory=dict)
    hits: list[str] = field(default_factory=list)
    subjects: dict[str, Subject] = field(default_factory=dict)
    referents: tuple[str, ...] = ()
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
            self.timings_ms[stage] = round((time.perf_counter() - start) * 1000, 2)
