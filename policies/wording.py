"""Fills the policy's templates. No refusal is ever generated."""

from gate.classifiers.text import phrases
from gate.policies.categories import CATEGORIES
from gate.policies.schema import PAIN, SIGNALS, Policy, Task
from gate.policies.verdict import Verdict

MAX_SUBJECT = 80


def refusal(
    policy: Policy,
    verdict: Verdict,
    *,
    subject: str,
    passage: str,
    language: str,
    template: str = "",
) -> str:
    """`subject` is the words that were asked about, and `passage` the text around them.

    `template` names another text than the category's own.
    """
    wording = policy.wording.get(language) or policy.wording["en"]
    templates = policy.wording["en"].templates | wording.templates
    named = " ".join(subject.split())
    if len(named) > MAX_SUBJECT:
        named = f"{named[:MAX_SUBJECT]}…"

    instead = wording.ask_instead
    if verdict.category == "no_signal" and subject != PAIN:
        quantity, template = policy.quantities.get(subject), "no_signal_other"
        instead = (quantity and quantity.instead) or instead

    assessment = wording.unknown_assessment
    key = None
    if verdict.category == "unanswerable_diagnosis":
        key = _condition(policy, subject, passage)
        if condition := wording.conditions.get(key or ""):
            named, assessment = condition.name, condition.assessment
        else:
            named = templates["unknown_condition"].format(subject=named)

    text = templates[template or str(verdict.category)]
    message = text.format(subject=named, assessment=assessment, instead=instead)
    if "self_harm" in verdict.concerns or key == "suicide_risk":
        return f"{wording.self_harm}\n\n{message}"
    return message


def guidance(policy: Policy, verdict: Verdict, *, task: Task, images: int) -> str:
    names = [name for name in verdict.concerns if task != "edit" or name not in SIGNALS]
    texts = [policy.guidance[name] for name in names if name in policy.guidance]
    about_people = {"needs_test", *(each.name for each in CATEGORIES if each.is_about_people)}
    is_comparison = images > 1 and "emergency" not in names and about_people.intersection(names)
    if policy.single_image_framing and is_comparison:
        texts.append(policy.guidance["comparison"])
    return " ".join(texts)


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
