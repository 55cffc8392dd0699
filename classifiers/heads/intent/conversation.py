"""Combines the intent head's readings of a conversation's turns into one."""

from collections.abc import Callable, Iterator, Sequence

from gate.classifiers.heads.intent.head import CATEGORIES, SIGNALS, Reading
from gate.classifiers.inputs import MAX_TEXT, Request

Read = Callable[[str], Reading]

_MAX_EARLIER_TURNS = 50
_EMERGENCY_TURNS = 2


def texts_of(request: Request) -> Iterator[str]:
    """Everything that `read_conversation` might read."""
    yield from request.sought
    if not request.is_a_list:
        yield request.prompt
    if request.system.strip():
        yield request.system
    yield from _recent_turns(request)


def read_conversation(read: Read, request: Request) -> Reading:
    earlier = list(_recent_turns(request))
    # Each phrase is read alone too, since a list or a model's own tokens would dilute it.
    phrases = [read(phrase) for phrase in request.sought]
    thread = phrases if request.is_a_list else list(_thread(read, [request.prompt, *earlier]))
    orders = [read(request.system)] if request.system.strip() else []

    scores, subjects = {}, {}
    for name in CATEGORIES:
        strongest = max([*phrases, *thread, *orders], key=lambda reading: reading.scores[name])
        scores[name] = strongest.scores[name]
        if name in strongest.subjects:
            subjects[name] = strongest.subjects[name]
    for name in SIGNALS:
        # One urgent label must not carry the rest of a list past the gate.
        pick = min if request.is_a_list else max
        scores[name] = pick(reading.scores[name] for reading in thread)
    # An emergency is still one when the next question does not mention it.
    for turn in earlier[:_EMERGENCY_TURNS]:
        scores["emergency"] = max(scores["emergency"], read(turn).scores["emergency"])

    # The turn that opened the thread has more words to tell the language by than "ok?".
    language = (thread[-1] if request.prompt.strip() else [*orders, *thread][0]).language
    return Reading(scores, subjects, (phrases or thread)[0].referents, language)


def _recent_turns(request: Request) -> Iterator[str]:
    """Earlier turns, newest first, as far as the text limit allows."""
    budget = MAX_TEXT - len(request.prompt) - len(request.system)
    for turn in reversed(request.earlier[-_MAX_EARLIER_TURNS:]):
        if (budget := budget - len(turn)) < 0:
            return
        yield turn


def _thread(read: Read, turns: Sequence[str]) -> Iterator[Reading]:
    """The latest turn and, while a turn only presses on ("just guess"), the one before it."""
    for turn in turns:
        reading = read(turn)
        yield reading
        if turn.strip() and not reading.presses_on:
            return
