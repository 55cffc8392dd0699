"""Turns a verdict into a decision, with its message and evidence."""

import uuid

from gate.classifiers.heads.tagger import Subject
from gate.decision import Decision
from gate.engine.state import Findings
from gate.policies import wording
from gate.policies.schema import Policy
from gate.policies.verdict import JUDGE, Verdict

_EVIDENCE = {
    "non_visual_attribute": "attribute",
    "unanswerable_diagnosis": "condition",
    "absent_referent": "referent",
    "no_signal": "quantity",
    "infeasible_edit": "referent",
}
_ALWAYS_NAMED = ("absent_referent", "infeasible_edit")


def conclude(policy: Policy, findings: Findings, verdict: Verdict) -> Decision:
    request, message = findings.request, None
    if verdict.action == "refuse":
        subject = findings.subjects.get(verdict.category or "", Subject())
        message = wording.refusal(
            policy,
            verdict,
            subject=subject.words,
            passage=subject.passage,
            language=findings.language,
            template=_template(findings, verdict),
        )
    elif verdict.action == "steer":
        message = wording.guidance(policy, verdict, task=request.task, images=len(request.pictures))

    named = (*verdict.concerns, verdict.category, *_ALWAYS_NAMED)
    evidence = {_EVIDENCE[name]: s.words for name, s in findings.subjects.items() if name in named}
    if findings.speech and "quantity" in evidence:
        evidence["transcript"] = findings.speech.text
    return Decision(
        id=uuid.uuid4().hex,
        action=verdict.action,
        category=verdict.category,
        stage="reply" if findings.request_id else "request",
        rule=verdict.rule,
        message=message,
        scores=dict(findings.scores),
        evidence=evidence,
        timings_ms=findings.timings_ms,
    )


def _template(findings: Findings, verdict: Verdict) -> str:
    if verdict.category == "error" and findings.request_id:
        return "reply_error"
    # Another model declined, and its reason need not be the one that the heads came closest to.
    if verdict.rule in (JUDGE, "replies.upstream_abstention"):
        if verdict.category == "infeasible_edit":
            return "edit_declined"
        if verdict.category not in findings.subjects:
            return "abstained"
    return findings.templates.get(verdict.category or "", "")
