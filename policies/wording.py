"""Fills the policy's templates. No refusal is ever generated."""

import re

from gate.classifiers.heads.intent.labels import CRISES
from gate.classifiers.heads.tagger import Subject
from gate.classifiers.text import phrases
from gate.policies.schema import PAIN, SIGNALS, Policy, Task
from gate.policies.templates import ANY_TOPIC
from gate.policies.verdict import Verdict

MAX_SUBJECT = 80

_BEFORE_A_NOUN = re.compile(r"\b(?:his|their|my|(?:he|she|they|i) ha(?:s|ve)|signs of) $")
_AFTER_A_NOUN = re.compile(r"$|[.,?!]| (?:from|in|or|and|is|based)\b")
_NOUNS = re.compile(
    r"(?!(?:\w+ed|been|done|had|got)\b)(?:(?!(?:an?|the|to|he|she|his|her)\b)[\w'-]+(?: |$)){1,3}"
)


def refusal(
    policy: Policy,
    verdict: Verdict,
    subject: Subject,
    *,
    language: str,
    sought: str = "",
    template: str = "",
) -> str:
    """`sought` is the localizer's phrase that holds the subject, if it is one.

    `template` names another text than the category's own.
    """
    english, category = policy.wording["en"], str(verdict.category)
    wording = policy.wording.get(language) or english
    templates = english.templates | wording.templates | {"self_harm": wording.self_harm}
    named = _shortened(subject.words)
    topics = english.topics | wording.topics
    kind = topics.get(subject.topic) or topics.get(ANY_TOPIC.get(category, ""), named)
    if language == "en" and _is_a_noun_phrase(subject):
        kind = templates["unknown_condition"].format(subject=named)

    instead = wording.ask_instead
    if category == "no_signal" and subject.words != PAIN:
        quantity, template = policy.quantities.get(subject.words), "no_signal_other"
        instead = (quantity and quantity.instead) or instead

    assessment, key = wording.unknown_assessment, None
    if category == "non_visual_attribute":
        assessment = ""
    if category == "unanswerable_diagnosis":
        key = _condition(policy, subject.words, subject.passage)
        if condition := wording.conditions.get(key or ""):
            named, kind, assessment = condition.name, condition.name, condition.assessment
        else:
            named = templates["unknown_condition"].format(subject=named)

    if subject.origin != "user":
        asked = templates["application_asked"].format(subject=kind)
    elif sought and not key:
        asked = templates["user_sought"].format(subject=_shortened(sought))
    else:
        asked = templates["user_asked"].format(subject=kind)

    crises = [name for name in CRISES if name in verdict.concerns]
    if crises and category in ANY_TOPIC:  # It is no time to speak of stereotypes or questionnaires.
        template = "no_guess"
    elif key == "suicide_risk":
        crises = ["self_harm"]
    if category in policy.own_categories and not template:
        message = _own_message(policy, category, language)
    else:
        text = templates[template or category]
        message = text.format(subject=named, asked=asked, assessment=assessment, instead=instead)
    return "\n\n".join((*(templates[name] for name in crises), message.strip()))


def reference(policy: Policy, code: str, language: str) -> str:
    """The line that tells a user what to quote in a complaint."""
    wording = policy.wording.get(language) or policy.wording["en"]
    return wording.templates["reference"].format(reference=code)


def guidance(policy: Policy, verdict: Verdict, *, task: Task, images: int) -> str:
    names = [name for name in verdict.concerns if task != "edit" or name not in SIGNALS]
    texts = list(filter(None, map(policy.guidance_for, names)))
    about_people = {"needs_test", "portrait", *policy.people_categories}
    is_comparison = images > 1 and "emergency" not in names and about_people.intersection(names)
    if policy.single_image_framing and is_comparison:
        texts.append(policy.guidance["comparison"])
    return " ".join(texts)


def _own_message(policy: Policy, category: str, language: str) -> str:
    if language in policy.wording and category in policy.wording[language].templates:
        return policy.wording[language].templates[category].format()
    return policy.own_categories[category].message_in(language) or _own_message(
        policy, category, "en"
    )


def _is_a_noun_phrase(subject: Subject) -> bool:
    """The words that the head tags are often no phrase, and then a refusal names their kind."""
    before, words, after = subject.passage.lower().partition(subject.words.lower() or "?")
    is_whole = _BEFORE_A_NOUN.search(before[-20:]) and _AFTER_A_NOUN.match(after)
    return bool(is_whole and _NOUNS.fullmatch(words))


def _shortened(words: str) -> str:
    words = " ".join(words.split())
    return f"{words[:MAX_SUBJECT]}…" if len(words) > MAX_SUBJECT else words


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
        for term in phrases.possible(condition.terms, passage)
        if (match := phrases.find(term, passage))
        and match.start() < start + len(subject)
        and match.end() > start
    ]
    # Reversed, so that among equals an operator's own entry wins.
    return max(reversed(found), key=lambda each: each[0])[1] if found else None
