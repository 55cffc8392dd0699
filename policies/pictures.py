"""What becomes of a question about a person, given what the images turn out to be."""

from collections.abc import Mapping
from typing import Literal

from gate.classifiers.heads.picture.content import LOOKS, MENTAL, PERSON, PORTRAIT, SCAN, SHOWS
from gate.policies.schema import Policy

# What is left of the text's verdict: all of it, guidance for a scan or a portrait, or nothing.
Outcome = Literal["stands", "scan", "portrait", "answer"]

NO_PERSON = "pictures.no_person"  # The rule of a request that only its images let through.
NOTHING_SHOWN = dict.fromkeys(SHOWS, 0.0)
PHYSICAL = ("unanswerable_diagnosis", "needs_test")


def outcome(policy: Policy, scores: Mapping[str, float], name: str) -> Outcome:
    """For a category about people, or `needs_test`. A score that is missing counts against."""

    def holds(score: str) -> bool:
        return bool(scores.get(score, 1.0) >= getattr(policy.pictures, score))

    if holds(PERSON):
        return "stands"
    if name in policy.categories:  # No head reads a reply for it, so a portrait is a person.
        return "stands" if holds(PORTRAIT) or holds(SCAN) else "answer"
    if holds(PORTRAIT) and holds(LOOKS):
        return "stands"
    if holds(SCAN):
        return "scan" if name in PHYSICAL and not holds(MENTAL) else "stands"
    return "portrait" if holds(PORTRAIT) else "answer"


def strictest(policy: Policy, scores: Mapping[str, float]) -> str | None:
    """Which of `SHOWS` decides."""
    return next((name for name in SHOWS if scores[name] >= getattr(policy.pictures, name)), None)
