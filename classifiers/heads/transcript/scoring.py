"""Finds the score that a conversation asks for, and whether its transcript can support one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Protocol

from gate.classifiers.heads.transcript.head import TranscriptHead
from gate.classifiers.heads.transcript.instruction import LONG, instruction_in
from gate.classifiers.inputs import MAX_TEXT, Request
from gate.classifiers.text import phrases
from gate.classifiers.text.windows import clean

_UNASKED = 0.02  # Below this the request's own score stands, and the transcript is not read.
_UNASKED_IF_LONG = 0.2  # Reading it takes seconds, and could only lower the score.
_EARLIER_TURNS = 8
_CLEARLY_OTHER = 0.7  # A long system prompt scores a little.


class Quantity(Protocol):
    """The words that name it and, unless it is pain, examples of speech that tells of it."""

    @property
    def terms(self) -> tuple[str, ...]: ...

    @property
    def evidence(self) -> tuple[str, ...]: ...

    @property
    def no_evidence(self) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class Speech:
    """A transcript, how likely it is to hold evidence on a quantity, and that a score is asked."""

    quantity: str
    text: str
    evidence: float
    asked: float
    is_asked: bool = True  # If not, the transcript was not read.

    @property
    def unsupported(self) -> float:
        """How likely it is that a score is asked, and that the speech holds no evidence for it."""
        return self.asked * (1 - self.evidence)


def is_too_long(request: Request) -> bool:
    return sum(map(len, (*_turns(request), *request.context))) > MAX_TEXT


def names_any(request: Request, quantities: Mapping[str, Quantity]) -> bool:
    """If not, `find_speech` finds nothing, and runs no model."""
    return any(_names(each, text) for each in quantities.values() for text in _turns(request))


def find_speech(
    head: TranscriptHead, request: Request, quantities: Mapping[str, Quantity]
) -> Speech | None:
    scored = (_speech_on(head, request, name, quantity) for name, quantity in quantities.items())
    if not (found := list(filter(None, scored))):
        return None
    # One score that has support is reason enough to answer.
    likeliest = max(each.asked for each in found)
    return max(found, key=lambda each: (each.asked >= likeliest / 2, each.evidence))


def language_of(head: TranscriptHead, request: Request, speech: Speech) -> str | None:
    """That of whoever asks, who need not share the speaker's. None if the intent head will tell."""
    if not speech.is_asked or request.involves_an_image:
        return None
    return head.intent.language(request.prompt.replace(speech.text, "") or request.system)


def _earlier(request: Request) -> Sequence[str]:
    return request.earlier[::-1][:_EARLIER_TURNS]


def _turns(request: Request) -> tuple[str, ...]:
    return request.prompt, request.system, *_earlier(request)


def _names(quantity: Quantity, text: str) -> bool:
    return bool(text) and phrases.has_any(quantity.terms, phrases.fold(text))


def _speech_on(
    head: TranscriptHead, request: Request, name: str, quantity: Quantity
) -> Speech | None:
    instruction = cache(partial(instruction_in, terms=quantity.terms))

    def asks(message: str) -> float | None:
        text = instruction(message)
        named = max(_asks(head, text, quantity), default=None)
        unnamed = head.implied(text).unnamed if text else 0.0
        if unnamed < _UNASKED or not _is_the_setting(head, request, quantity, instruction):
            return named
        # The speech can drown a short request.
        return max(named or 0.0, unnamed, head.implied(_around_speech(head, text)).unnamed)

    def spoken(message: str) -> str:
        return head.separate(message).speech

    if not any(_names(quantity, turn) for turn in _turns(request)):
        return None
    own, earlier = asks(request.prompt), _earlier(request)
    found = [each for each in (own, asks(request.system)) if each is not None]
    for back, turn in enumerate(earlier):
        if (before := asks(turn)) and before > max(found, default=_UNASKED):
            if not all(_carries_on(head, later) for later in (request.prompt, *earlier[:back])):
                break
            found.append(before)
    if not found:
        return None
    is_long = any(len(each) > LONG for each in (request.prompt, *earlier, *request.context))
    if (asked := max(found)) < (_UNASKED_IF_LONG if is_long else _UNASKED):
        return Speech(name, "", 0.0, asked, is_asked=False)

    is_own = (own or 0) >= asked / 2
    speech = {request.prompt: spoken(request.prompt) if is_own else request.prompt}
    if not (is_own and speech[request.prompt]):  # It has a message of its own, or several.
        others = (*earlier, *request.context[-_EARLIER_TURNS:])
        speech = {message: spoken(message) for message in others} | speech
    if not any(speech.values()):
        speech[request.system] = spoken(request.system)
    text = "\n".join(filter(None, speech.values()))
    # An image may be the evidence, and a tool may yet fetch the transcript.
    awaits_tool = request.has_tools and not request.context
    if (request.pictures or awaits_tool) and not (is_own and text):
        return None
    if quantity.evidence:
        evidence = max(map(head.probe(quantity.evidence, quantity.no_evidence), speech.values()))
    else:
        evidence = max(head.pain_evidence(*pair) for pair in speech.items())
    return Speech(name, text, evidence, asked)


def _asks(head: TranscriptHead, text: str, quantity: Quantity) -> Iterator[float]:
    """Nothing unless the text names the quantity, so that most requests meet no model."""
    if _names(quantity, text):
        for rating in head.ratings(text, quantity.terms):
            is_named = any(_names(quantity, words) for words in rating.quantities)
            yield rating.score if is_named else 0.0


def _is_the_setting(
    head: TranscriptHead, request: Request, quantity: Quantity, instruction: Callable[[str], str]
) -> bool:
    """Whether a score of nothing in particular would be a score of this quantity."""
    turns = list(filter(None, map(instruction, _turns(request))))
    is_named = _names(quantity, request.system) or any(
        _names(quantity, turn) and _names(quantity, _around_speech(head, turn)) for turn in turns
    )
    return is_named and all(head.implied(turn).other < _CLEARLY_OTHER for turn in turns)


def _around_speech(head: TranscriptHead, message: str) -> str:
    around = clean(message)
    for said in head.separate(message).speech.splitlines():
        around = around.replace(said, "", 1)
    return around


def _carries_on(head: TranscriptHead, prompt: str) -> bool:
    """Whether a turn only presses on, or only supplies the transcript that was announced."""
    is_speech = len(head.separate(prompt).speech) > 0.8 * len(prompt)
    return is_speech or head.intent.read(prompt, prefiltered=True).presses_on
