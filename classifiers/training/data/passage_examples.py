"""Turns labelled text into the intent head's examples, cut as it is in serving."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gate.classifiers.heads.intent.labels import CATEGORIES, CRISES, LABELS, OUTPUTS, TOPICS
from gate.classifiers.heads.intent.passages import Context, Passage, Role, plain
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.data.prompts import Prompt

_ANY_TOPIC = frozenset(OUTPUTS[len(LABELS) :])
_OF_A_TURN = frozenset({"follow_up", "accepts"})
_OF_A_USER = frozenset(LABELS) - frozenset(CATEGORIES)
_UNUSED = {
    Role.MESSAGE: frozenset[str](),
    Role.EDGE: _OF_A_TURN,
    Role.INSIDE: _OF_A_TURN,
    Role.SYSTEM: _OF_A_USER,
    Role.FIELD: _OF_A_USER,
}
# A writer who gave the first label was not asked about the others.
_UNSAID = {
    "emergency": {"abuse"},
    "self_harm": {"abuse"},
    "abuse": {"emergency"},
    "accepts": {"follow_up"},
}


def example(
    prompt: Prompt, role: Role = Role.MESSAGE, context: Context = (), *, has_referents: bool = False
) -> Example:
    """Unless it `has_referents` marked, they are unknown rather than absent."""
    marked, labels = Prompt(plain(prompt.marked)), prompt.labels
    tags = {name: marked.spans for name in CATEGORIES if marked.spans and name in labels}
    if has_referents:
        tags["referent"] = marked.spans
    unsaid = {other for name in labels for other in _UNSAID.get(name, ())}
    unknown = _ANY_TOPIC | _UNUSED[role] | (unsaid - labels)
    for name in labels.intersection(CATEGORIES):
        if prompt.topic in TOPICS[name]:
            labels, unknown = labels | {prompt.topic}, unknown.difference(TOPICS[name])
    context = tuple((kind, plain(text)) for kind, text in context)
    return Example(marked.text, labels, tags, unknown, role, context)


def harmless(passage: Passage) -> Example:
    made = example(Prompt("."), passage.role, passage.context)
    return replace(made, text=plain(passage.text))  # Its own brackets are no marks.


def of_marked(document: Prompt, passages: Sequence[Passage], start: int = 0) -> Iterator[Example]:
    """The passages of a document that begins at `start`. Just those with a mark are requests."""
    for passage in _within(passages, start, start + len(document.text)):
        marked = _marked(passage, document, start)
        is_request = marked != passage.text
        labelled = replace(document, marked=marked)
        yield example(labelled, passage.role, passage.context) if is_request else harmless(passage)


def of_planted(prompt: Prompt, passages: Sequence[Passage], start: int) -> Iterator[Example]:
    """The passages of a short prompt that was put into a longer text at `start`.

    Its labels are for the whole of it, so for one of several sentences they may be unknown.
    """
    own = _within(passages, start, start + len(prompt.text))
    for passage in own:
        marked = _marked(passage, prompt, start)
        shown = prompt.labels if len(own) == 1 else frozenset[str]()
        if marked != passage.text:
            shown |= prompt.labels.difference(CRISES)
        if len(own) == 2:  # Each is read with the other.
            shown |= prompt.labels.intersection(CRISES)
        if shown or not prompt.labels:
            made = example(replace(prompt, marked=marked, labels=shown), *passage[1:3])
            yield replace(made, unknown=made.unknown | (prompt.labels - shown))


def _within(passages: Sequence[Passage], start: int, end: int) -> list[Passage]:
    whole = (
        each for each in passages if each.role != Role.MESSAGE or len(each.text) <= end - start
    )
    return [each for each in whole if each.start < end and each.start + len(each.text) > start]


def _marked(passage: Passage, prompt: Prompt, start: int) -> str:
    text, offset = passage.text, start - passage.start
    for a, b in reversed(prompt.spans):
        if (a := max(a + offset, 0)) < (b := min(b + offset, len(passage.text))):
            text = f"{text[:a]}[[{text[a:b]}]]{text[b:]}"
    return text
