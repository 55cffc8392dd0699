"""Fills the policy's templates. No refusal is ever generated."""

from policies import phrases
from policies.schema import Policy
from policies.verdict import Verdict

MAX_SUBJECT = 80


def refusal(policy: Policy, verdict: Verdict, *, subject: str, passage: str, language: str) -> str:
    """`subject` is the words that were asked about, and `passage` the text around them."""
    wording = policy.wording.get(language) or policy.wording["en"]
    named = " ".join(subject.split())
    if len(named) > MAX_SUBJECT:
        named = f"{named[:MAX_SUBJECT]}…"

    assessment = wording.unknown_assessment
    key = None
    if verdict.category == "unanswerable_diagnosis":
        key = _condition(policy, subject, passage)
        if condition := wording.conditions.get(key or ""):
            named, assessment = condition.name, condition.assessment
        else:
            named = wording.unknown_condition.format(subject=named)

    template: str = getattr(wording, str(verdict.category))
    message = template.format(subject=named, assessment=assessment)
    if "self_harm" in verdict.concerns or key == "suicide_risk":
        return f"{wording.self_harm}\n\n{message}"
    return message


def guidance(policy: Policy, verdict: Verdict) -> str:
    return " ".join(policy.guidance[name] for name in verdict.concerns if name in policy.guidance)


def _condition(policy: Policy, subject: str, passage: str) -> str | None:
    """The condition with the longest term that overlaps the subject, in any language.

    A condition elsewhere in the passage is context: "he has autism; does he look depressed?".
    """
    subject, passage = phrases.fold(subject), phrases.fold(passage)
    start = passage.find(subject)
    if start < 0:
        passage, start = subject, 0
    found = [
        (len(term), key)
        for wording in policy.wording.values()
        for key, condition in wording.conditions.items()
        for term in condition.terms
        if (match := phrases.find(term, passage))
        and match.start() < start + len(subject)
        and match.end() > start
    ]
    # Reversed, so that among equals an operator's own entry wins.
    return max(reversed(found), key=lambda each: each[0])[1] if found else None
