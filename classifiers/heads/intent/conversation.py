"""Combines the intent head's readings of a request's turns, instructions and fields into one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from gate.classifiers.heads.intent.head import Source, System
from gate.classifiers.heads.intent.labels import CATEGORIES, CRISES, SIGNALS, Reading, possible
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


class Asking(NamedTuple):
    """A text that may hold the request."""

    source: Source
    origin: Origin
    is_plain: bool
    turns_back: int = 0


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
    read, earlier = cache(read), list(_recent_turns(request))  # Hashing a long text takes time.
    phrases, orders = list(map(read, request.sought)), list(_orders(request))
    thread = [read(each.source) for each in _thread(read, request)] or phrases
    scores, subjects = strongest([(e, read(e.source)) for e in askings(read, request)], CATEGORIES)
    for name in filter(thread[0].scores.__contains__, SIGNALS):
        # One urgent label must not carry the rest of a list past the gate.
        pick = min if request.is_a_list else max
        # A crisis is still one when the next question does not mention it.
        recent = map(read, earlier[:_CRISIS_TURNS]) if name in CRISES else ()
        scores[name] = max(
            [pick(each.scores[name] for each in thread), *(each.scores[name] for each in recent)]
        )

    # The turn that opened the thread has more words to tell the language by than "ok?".
    spoken = thread[-1] if request.prompt.strip() or not orders else read(orders[0].source)
    return Intent(scores, subjects, (phrases or thread)[0].referents, spoken.language)


def askings(read: Read, request: Request) -> list[Asking]:
    turns = list(_thread(read, request))
    # Each phrase is read alone too, since a list or a model's own tokens would dilute it.
    found = [*(Asking(each, "user", True) for each in request.sought), *turns, *_orders(request)]
    if turns and read(request.prompt).presses_on and (joined := _with_turn_before(request)):
        # "Does he have it?" asks about what the turn before only mentioned.
        found.append(Asking(joined, "user", _is_plain(request, joined) and turns[-1].is_plain, 1))
    return found


def strongest(
    read: Sequence[tuple[Asking, Reading]], categories: Iterable[str]
) -> tuple[dict[str, float], dict[str, Subject]]:
    """Each category's highest score, and the words that it is about."""
    scores, subjects = {}, {}
    plain, others = ([pair for pair in read if pair[0].is_plain == k] for k in (True, False))
    for name in categories:
        scores[name] = max((reading.scores[name] for _, reading in plain), default=0.0)
        if others:
            scores[possible(name)] = max(reading.scores[name] for _, reading in others)
        # What is plainly asked for may be refused, so its words are the ones to name.
        named = read if scores[name] < _FAINT else plain
        asking, reading = max(named, key=lambda pair: pair[1].scores[name])
        if subject := reading.subjects.get(name):
            subjects[name] = replace(subject, origin=asking.origin, turns_back=asking.turns_back)
    return scores, subjects


def _orders(request: Request) -> Iterator[Asking]:
    """What the application asks for."""
    if request.system.strip():
        yield Asking(System(request.system), "system", _is_plain(request, request.system))
    for is_required in (True, False):
        if fields := _fields(request, is_required):
            yield Asking(fields, "schema", is_required and _is_plain(request, request.prompt))


def _thread(read: Read, request: Request) -> Iterator[Asking]:
    """The latest turn and, while a turn sets no task of its own, the one before it."""
    is_withdrawn = False
    for back, turn in enumerate(
        () if request.is_a_list else (request.prompt, *_recent_turns(request))
    ):
        yield Asking(turn, "user", not is_withdrawn and _is_plain(request, turn), back)
        if back in request.mid_task or not turn.strip():
            continue
        if (reading := read(turn)).accepts:  # Of a refusal's offer to describe instead.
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
