"""Turns the stages' results into a decision, with its message and evidence."""

import logging
import re
import uuid

from gate.classifiers.heads.tagger import Subject
from gate.classifiers.text.outline import width
from gate.classifiers.text.phrases import fold
from gate.decision import Decision
from gate.engine.state import State
from gate.policies import wording
from gate.policies.categories import CATEGORIES, people_categories
from gate.policies.verdict import JUDGE, Verdict
from gate.request import Request

logger = logging.getLogger("gate")

_LONGEST_PHRASE = 40
_ENDS = re.compile("[.?!\n\u3002\uff1f\u061f]")


def conclude(state: State) -> Decision:
    verdict = state.verdict()
    try:
        message = _message(state, verdict)
    except Exception:  # The verdict stands without its words.
        logger.exception("The wording for %s failed", verdict.rule)
        message = (
            state.policy.wording["en"].templates["custom"] if verdict.action == "refuse" else ""
        )
    return Decision(
        id=uuid.uuid4().hex,
        action=verdict.action,
        category=verdict.category,
        stage="reply" if state.review else "request",
        rule=verdict.rule,
        message=message,
        scores=dict(state.result.scores),
        evidence=_evidence(state, verdict),
        timings_ms=dict(state.timings_ms),
    )


def _message(state: State, verdict: Verdict) -> str | None:
    request = state.request
    if verdict.action == "steer":
        images = len(request.pictures)
        return wording.guidance(state.policy, verdict, task=request.task, images=images)
    if verdict.action != "refuse":
        return None
    subject = state.result.subjects.get(verdict.category or "", Subject())
    return wording.refusal(
        state.policy,
        verdict,
        subject,
        sought=_sought(request, subject),
        language=state.of_request.language or "en",
        template=_template(state, verdict),
    )


def _sought(request: Request, subject: Subject) -> str:
    """The phrase that a localizer was to find. A question or a sentence is none."""
    if request.task not in ("locate", "detect"):
        return ""
    phrases = (each.strip(" .\n") for each in request.sought or (request.prompt,))
    phrase = next((each for each in phrases if fold(subject.words) in fold(each)), "")
    return phrase if width(phrase) <= _LONGEST_PHRASE and not _ENDS.search(phrase) else ""


def _template(state: State, verdict: Verdict) -> str:
    if verdict.category == "error" and state.review:
        return "reply_error"
    # Another model declined, and its reason need not be the one that the heads came closest to.
    if verdict.rule in (JUDGE, "replies.upstream_abstention"):
        if verdict.category == "infeasible_edit":
            return "edit_declined"
        if verdict.category not in state.result.subjects:
            return "abstained"
    is_medical = state.result.picture in ("scan", "skin") and not state.review
    if is_medical and verdict.category in people_categories():
        return "medical_image"
    return state.result.templates.get(verdict.category or "", "")


def _evidence(state: State, verdict: Verdict) -> dict[str, str]:
    """What was looked for in an image is always named. The rest, only if it crossed a threshold."""
    found, evidence = state.result, {}
    for category in CATEGORIES:
        is_named = category.needs_pixels or category.name in (*verdict.concerns, verdict.category)
        if is_named and category.name in found.subjects:
            evidence[category.evidence] = found.subjects[category.name].words
            evidence |= found.evidence.get(category.name, {})
    return evidence | ({"picture": found.picture} if found.picture else {})
