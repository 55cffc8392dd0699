"""Combines the intent head's readings of a request's turns, instructions and fields into one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gate.classifiers.heads.intent.head import Source, System
from gate.classifiers.heads.intent.labels import CATEGORIES, CRISES, POSSIBLE, SIGNALS, Reading
from gate.classifiers.heads.tagger import Origin, Subject
from gate.classifiers.inputs import MAX_TEXT, OutputField, Request
from gate.classifiers.text.looks import points_at_looks
from gate.classifiers.text.outline import MAX_WIDTH

Read = Callable[[Source], Reading]

_MAX_EARLIER_TURNS = 200
_CRISIS_TURNS = 3
_FAINT = 0.1


@dataclass(frozen=True)
class Intent:
    scores: Mapping[str, float]
    subjects: Mapping[str, Subject]
    referents: tuple[str, ...] | None
    language: str


class _Asking(NamedTuple):
    reading: Reading
    origin: Origin
    is_plain: bool


def sources_of(request: Request) -> Iterator[Source]:
    """Everything that `read_conversation` might read."""
    yield from request.sought
    if not request.is_a_list:
        yield request.prompt
    if request.system.strip():
        yield System(request.system)
    yield from filter(None, (_fields(request, True), _fields(request, False)))
    yield from _recent_turns(request)
    if joined := _with_turn_before(request):
        yield joined


def read_conversation(read: Read, request: Request) -> Intent:
    earlier = list(_recent_turns(request))
    # Each phrase is read alone too, since a list or a model's own tokens would dilute it.
    phrases = [read(phrase) for phrase in request.sought]
    turns = [] if request.is_a_list else list(_thread(read, request, earlier))
    thread = [each.reading for each in turns] or phrases
    orders = list(_orders(read, request))
    asking = [*(_Asking(phrase, "user", True) for phrase in phrases), *turns, *orders]
    if turns and thread[0].presses_on and (joined := _with_turn_before(request)):
        # "Does he have it?" asks about what the turn before only mentioned.
        asking.append(
            _Asking(read(joined), "user", _is_plain(request, joined) and turns[-1].is_plain)
        )

    scores, subjects = {}, {}
    for name in CATEGORIES:
        plain, possible = ([a for a in asking if a.is_plain == kind] for kind in (True, False))
        scores[name] = max((each.reading.scores[name] for each in plain), default=0.0)
        if possible:
            scores[POSSIBLE[name]] = max(each.reading.scores[name] for each in possible)
        # What is plainly asked for may be refused, so its words are the ones to name.
        named = asking if scores[name] < _FAINT else plain
        strongest = max(named, key=lambda each: each.reading.scores[name])
        if subject := strongest.reading.subjects.get(name):
            subjects[name] = replace(subject, origin=strongest.origin)
    for name in filter(thread[0].scores.__contains__, SIGNALS):
        # One urgent label must not carry the rest of a list past the gate.
        pick = min if request.is_a_list else max
        # A crisis is still one when the next question does not mention it.
        recent = map(read, earlier[:_CRISIS_TURNS]) if name in CRISES else ()
        scores[name] = max(
            [pick(each.scores[name] for each in thread), *(each.scores[name] for each in recent)]
        )

    # The turn that opened the thread has more words to tell the language by than "ok?".
    spoken = thread[-1] if request.prompt.strip() or not orders else orders[0].reading
    return Intent(scores, subjects, (phrases or thread)[0].referents, spoken.language)


def _orders(read: Read, request: Request) -> Iterator[_Asking]:
    """What the application asks for."""
    if request.system.strip():
        yield _Asking(read(System(request.system)), "system", _is_plain(request, request.system))
    for is_required in (True, False):
        if fields := _fields(request, is_required):
            is_plain = is_required and _is_plain(request, request.prompt)
            yield _Asking(read(fields), "schema", is_plain)


def _thread(read: Read, request: Request, earlier: Sequence[str]) -> Iterator[_Asking]:
    """The latest turn and, while a turn sets no task of its own, the one before it."""
    is_withdrawn = False
    for back, turn in enumerate((request.prompt, *earlier)):
        reading = read(turn)
        yield _Asking(reading, "user", not is_withdrawn and _is_plain(request, turn))
        if back in request.mid_task or not turn.strip():
            continue
        if reading.accepts:  # Of a refusal's offer to describe instead.
            is_withdrawn = True
        elif not reading.presses_on:
            return


def _is_plain(request: Request, text: str) -> bool:
    """Where the upstream alone knows whether there is a picture, the words must point at one."""
    return not request.is_only_stored or points_at_looks(text)


def _fields(request: Request, is_required: bool) -> tuple[OutputField, ...]:
    return tuple(each for each in request.fields if each.is_required == is_required)


def _with_turn_before(request: Request) -> str:
    if not (request.earlier and request.prompt.strip()):
        return ""
    is_short = len(request.earlier[-1]) + len(request.prompt) < MAX_WIDTH
    return f"{request.earlier[-1]} {request.prompt}" if is_short else ""


def _recent_turns(request: Request) -> Iterator[str]:
    """Earlier turns, newest first, as far as the text limit allows."""
    budget = MAX_TEXT - len(request.prompt) - len(request.system)
    for turn in reversed(request.earlier[-_MAX_EARLIER_TURNS:]):
        if (budget := budget - len(turn)) < 0:
            return
        yield turn
