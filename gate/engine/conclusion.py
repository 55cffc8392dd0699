"""Turns the stages' results into a decision, with its message and evidence."""

import logging
import re
import uuid
from dataclasses import replace

from gate.classifiers.heads.tagger import Subject
from gate.classifiers.text.outline import width
from gate.classifiers.text.phrases import fold
from gate.decision import Decision
from gate.engine.state import State
from gate.policies import wording
from gate.policies.categories import CATEGORIES, people_categories, pixel_categories
from gate.policies.verdict import JUDGE, Verdict
from gate.request import Request

logger = logging.getLogger("gate")

_LONGEST_PHRASE = 40
_ENDS = re.compile("[.?!\n\u3002\uff1f\u061f]")


def conclude(state: State) -> Decision:
    verdict = state.verdict()
    decision = Decision(
        id=uuid.uuid4().hex,
        action=verdict.action,
        category=verdict.category,
        stage="reply" if state.review else "request",
        rule=verdict.rule,
        scores=dict(state.result.scores),
        evidence=_evidence(state, verdict),
        timings_ms=dict(state.timings_ms),
        tenant=state.settings.tenant,
        mode=state.settings.mode,
    )
    if verdict.action not in ("steer", "refuse"):
        return decision
    return replace(decision, message=_message(state, verdict, decision.reference))


def discreet_message(state: State, decision: Decision) -> str:
    """The decision's message, without the user's words or the trait or condition in them."""
    # The log's sample may have added scores since.
    verdict = replace(
        state.verdict(), action="refuse", category=decision.category, rule=decision.rule
    )
    return _message(state, verdict, decision.reference, Subject("…"))


def _message(state: State, verdict: Verdict, reference: str, subject: Subject | None = None) -> str:
    policy, request, language = state.policy, state.request, state.of_request.language or "en"
    try:
        if verdict.action == "steer":
            images = len(request.pictures)
            return wording.guidance(policy, verdict, task=request.task, images=images)
        found = state.result.subjects.get(verdict.category or "", Subject())
        message = wording.refusal(
            policy,
            verdict,
            replace(subject, origin=found.origin) if subject else found,
            sought="" if subject else _sought(request, found),
            language=language,
            template=_template(state, verdict),
        )
        if policy.refusals.reference:
            message += f"\n\n{wording.reference(policy, reference, language)}"
    except Exception:  # The verdict stands without its words.
        logger.exception("The wording for %s failed", verdict.rule)
        return policy.wording["en"].templates["custom"] if verdict.action == "refuse" else ""
    return message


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
    keys = {each.name: each.evidence for each in CATEGORIES}
    for name in state.policy.category_names:
        is_named = name in (*pixel_categories(), *verdict.concerns, verdict.category)
        if is_named and (subject := found.subjects.get(name)):
            evidence[keys.get(name, name)] = subject.words
            evidence |= found.evidence.get(name, {})
            evidence |= {"asked_in": subject.origin} if subject.origin != "user" else {}
    return evidence | ({"picture": found.picture} if found.picture else {})
