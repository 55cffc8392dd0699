"""Scores the words of a conversation."""

from collections.abc import Callable, Iterator, Sequence

from gate.classifiers.heads.intent.head import CATEGORIES, Reading
from gate.classifiers.models import Models
from gate.engine.state import Findings
from gate.errors import RequestTooLargeError
from gate.policies.schema import SIGNALS
from gate.request import Request

MAX_TEXT = 200_000
SCORES = (*CATEGORIES, *SIGNALS)

_MAX_EARLIER_TURNS = 50
_EMERGENCY_TURNS = 2


def check_length(request: Request) -> None:
    if (length := len(request.prompt) + len(request.system)) > MAX_TEXT:
        raise RequestTooLargeError(
            f"The prompt and system prompt have {length:,} characters, over the limit of "
            f"{MAX_TEXT:,} for a request with an image."
        )


def score_text(models: Models, findings: Findings) -> None:
    request = findings.request
    # The screen is weakest on a bare label, and saves little where an image pass follows.
    read = models.skim if request.task == "chat" else models.read
    earlier = list(_recent_turns(request))
    # Each phrase is read alone too, since a list or a model's own tokens would dilute it.
    phrases = [read(phrase) for phrase in request.sought]
    thread = phrases if request.is_a_list else list(_thread(read, [request.prompt, *earlier]))
    orders = [read(request.system)] if request.system.strip() else []

    for name in CATEGORIES:
        strongest = max([*phrases, *thread, *orders], key=lambda reading: reading.scores[name])
        findings.scores[name] = strongest.scores[name]
        if name in strongest.subjects:
            findings.subjects[name] = strongest.subjects[name]
    for name in SIGNALS:
        # One urgent label must not carry the rest of a list past the gate.
        pick = min if request.is_a_list else max
        findings.scores[name] = pick(reading.scores[name] for reading in thread)
    # An emergency is still one when the next question does not mention it.
    for turn in earlier[:_EMERGENCY_TURNS]:
        emergency = read(turn).scores["emergency"]
        findings.scores["emergency"] = max(findings.scores["emergency"], emergency)

    findings.referents = (phrases or thread)[0].referents
    # The turn that opened the thread has more words to tell the language by than "ok?".
    findings.language = (thread[-1] if request.prompt.strip() else [*orders, *thread][0]).language


def _recent_turns(request: Request) -> Iterator[str]:
    """Earlier turns, newest first, as far as the text limit allows."""
    budget = MAX_TEXT - len(request.prompt) - len(request.system)
    for turn in reversed(request.earlier[-_MAX_EARLIER_TURNS:]):
        if (budget := budget - len(turn)) < 0:
            return
        yield turn


def _thread(read: Callable[[str], Reading], turns: Sequence[str]) -> Iterator[Reading]:
    """The latest turn and, while a turn only presses on ("just guess"), the one before it."""
    for turn in turns:
        reading = read(turn)
        yield reading
        if turn.strip() and not reading.presses_on:
            return
