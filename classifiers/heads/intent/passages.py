"""The passages that the intent head reads of a text: each with its place, and its context."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from gate.classifiers.heads.intent.labels import CATEGORIES, CRISES, LABELS, SIGNALS
from gate.classifiers.text.looks import points_at_looks
from gate.classifiers.text.outline import MAX_WIDTH, Sentence, outline, width
from gate.classifiers.text.windows import clean, is_a_list_of_questions

_EDGE = 250  # Characters at each end of a long message, where people put their request.
_MARKUP = re.compile(r"[*#`\\]+")
_CAMEL_CASE = re.compile("[A-Z](?<=[a-z]{2}.)(?=[a-z]{2})")


class Role(IntEnum):
    """What a text is. The head adds a learned vector to its tokens, as BERT does for a segment."""

    MESSAGE = 0  # A short message, whole.
    EDGE = 1  # A sentence near the start or the end of a message.
    INSIDE = 2  # A sentence in the middle of one.
    SYSTEM = 3
    FIELD = 4
    # The rest are read as the context of one of those.
    SETTING = 5  # The first sentence that speaks of a picture, or that opens a system prompt.
    HEADING = 6
    BEFORE = 7
    AFTER = 8


_CONTEXT_TOKENS = {Role.SETTING: 20, Role.HEADING: 18, Role.BEFORE: 20, Role.AFTER: 14}

Context = tuple[tuple[Role, str], ...]


class Passage(NamedTuple):
    text: str
    role: Role
    context: Context = ()
    labels: tuple[str, ...] = LABELS  # Those that it can give to the whole text.
    start: int = 0


def of_message(text: str) -> list[Passage]:
    """A short one is read whole. In it, a cry for help or one question of many could drown."""
    sentences = outline(text)
    labels: tuple[str, ...] = (*CATEGORIES, *SIGNALS)
    whole = []
    if len(text) <= MAX_WIDTH and width(text) <= MAX_WIDTH:
        whole = [Passage(text, Role.MESSAGE)] if text.strip() else []
        sentences = sentences if len(sentences) > 1 else []
        labels = labels if is_a_list_of_questions(text) else CRISES

    def role(sentence: Sentence) -> Role:
        after = len(text) - sentence.start - len(sentence.text)
        return Role.EDGE if min(sentence.start, after) < _EDGE else Role.INSIDE

    setting = None if whole else _setting(sentences)
    return whole + [
        Passage(sentence.text, role(sentence), context, labels, sentence.start)
        for sentence, context in _in_context(sentences, setting)
    ]


def of_system(text: str) -> list[Passage]:
    sentences = outline(text)
    opening = next((each for each in sentences if width(each.text) > 24), None)
    return [
        Passage(sentence.text, Role.SYSTEM, context, CATEGORIES, sentence.start)
        for sentence, context in _in_context(sentences, _setting(sentences) or opening)
    ]


def of_field(parent: str, text: str) -> list[Passage]:
    """`parent` is the schema, tool or object that the field belongs to."""
    above: Context = ((Role.HEADING, parent[:MAX_WIDTH]),) if parent else ()
    if len(text) <= MAX_WIDTH and width(text) <= MAX_WIDTH:
        return [Passage(text, Role.FIELD, above, CATEGORIES)]
    return [
        Passage(sentence.text, Role.FIELD, above + context, CATEGORIES, sentence.start)
        for sentence, context in _in_context(outline(text), None)
    ]


def plain(text: str) -> str:
    """As the encoder reads it best: without Markdown's marks, and with camelCase in words."""
    return clean(_MARKUP.sub(" ", _CAMEL_CASE.sub(r" \g<0>", text)))


def clipped(ids: Sequence[int], role: Role) -> tuple[int, ...]:
    """Of a long context, the two ends: "never" is at one, and what it leads into at the other."""
    half = _CONTEXT_TOKENS[role] // 2
    return tuple(ids) if len(ids) <= 2 * half else (*ids[:half], *ids[-half:])


def _setting(sentences: Sequence[Sentence]) -> Sentence | None:
    return next((each for each in sentences if points_at_looks(each.text)), None)


def _in_context(
    sentences: Sequence[Sentence], setting: Sentence | None
) -> Iterator[tuple[Sentence, Context]]:
    for index, sentence in enumerate(sentences):
        context = [(Role.HEADING, heading) for heading in sentence.headings]
        for role, at in ((Role.BEFORE, index - 1), (Role.AFTER, index + 1)):
            if 0 <= at < len(sentences) and sentences[at].paragraph == sentence.paragraph:
                context.append((role, sentences[at].text))
        if setting and setting.text not in (sentence.text, *(text for _, text in context)):
            context.append((Role.SETTING, setting.text))
        yield sentence, tuple(context)
