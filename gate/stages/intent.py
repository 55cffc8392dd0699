"""The stages that ask the intent head about a conversation's words."""

from dataclasses import dataclass
from functools import partial

from gate.classifiers.heads.intent.conversation import Intent as Asked
from gate.classifiers.heads.intent.conversation import Read, read_conversation, sources_of
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.intent.labels import CATEGORIES, CRISES, SIGNALS
from gate.classifiers.heads.transcript.scoring import Speech
from gate.classifiers.inputs import MAX_TEXT
from gate.engine.result import Result, SkipReason
from gate.engine.stage import Stage
from gate.engine.state import Settings, State
from gate.policies.verdict import needs_judge


@dataclass(frozen=True)
class Presupposed:
    """The things that a prompt takes for granted. None where the prefilter left it unread."""

    referents: tuple[str, ...] | None = ()


class Intent(Stage):
    scores = (*CATEGORIES, *SIGNALS)
    purposes = ("request", "reply")

    def skip_reason(self, state: State) -> SkipReason | None:
        return None if state.request.involves_an_image else "no_image"

    def is_quick(self, state: State) -> bool:
        head, prefiltered = state.models.head(IntentHead), _is_prefiltered(state)
        return all(
            head.is_quick(text, prefiltered=prefiltered) for text in sources_of(state.request)
        )

    def run(self, state: State) -> Result:
        reading = _read(state)
        return Result(
            scores=reading.scores,
            subjects=reading.subjects,
            language=reading.language,
            details=(Presupposed(reading.referents),),
        )

    def warm_up(self, settings: Settings) -> None:
        settings.models.head(IntentHead).read("the sky")


class Referents(Stage):
    """Where chat is checked for absent things, a prompt that names none needs no image pass."""

    def applies(self, state: State) -> bool:
        levels = state.policy.thresholds_for(state.request.task)
        return "absent_referent" in levels and presupposed(state) is None

    def is_quick(self, state: State) -> bool:
        return state.models.head(IntentHead).is_quick(state.request.prompt, prefiltered=False)

    def run(self, state: State) -> Result:
        return Result(details=(Presupposed(read_referents(state)),))


class Language(Stage):
    """With no image the intent head is not asked, yet a phrase's refusal needs a language."""

    purposes = ("request", "reply")
    timing = None

    def applies(self, state: State) -> bool:
        return bool(state.of_request.hits) and not state.request.involves_an_image

    def is_quick(self, state: State) -> bool:
        return True

    def run(self, state: State) -> Result:
        return Result(language=state.models.head(IntentHead).language(state.request.prompt))


class TextOnlySignals(Stage):
    """With no image, what is refused and any speech to be scored are still read for a crisis."""

    scores = CRISES

    def applies(self, state: State) -> bool:
        request, found = state.request, state.of_request
        if request.involves_an_image:
            return False
        if not (found.hits or found.scores or state.policy.judge):  # As in most plain chat.
            return False
        is_judged = needs_judge(state.policy, request.task, found.scores, found.hits)
        return _speech(state) is not None or is_judged or state.verdict().action == "refuse"

    def skip_reason(self, state: State) -> SkipReason | None:
        request = state.request
        return "too_long" if len(request.prompt) + len(request.system) > MAX_TEXT else None

    def run(self, state: State) -> Result:
        head, scores = state.models.head(IntentHead), _read(state).scores
        # The speech may have come from a tool, and by itself it is plainly someone's own words.
        spoken = head.read(_speech(state) or "", prefiltered=True).scores
        return Result(scores={n: max(scores[n], spoken[n]) for n in self.scores if n in scores})


def _speech(state: State) -> str | None:
    speech = state.of_request.detail(Speech)
    return speech.text if speech and speech.is_asked else None


def presupposed(state: State) -> tuple[str, ...] | None:
    return (state.of_request.detail(Presupposed) or Presupposed()).referents


def read_referents(state: State) -> tuple[str, ...]:
    """`presupposed`, reading the prompt now if that has not been done."""
    if (known := presupposed(state)) is not None:
        return known
    return state.models.head(IntentHead).read(state.request.prompt).referents or ()


def _is_prefiltered(state: State) -> bool:
    """The prefilter is weakest on a bare label, and saves little where an image pass follows."""
    return state.request.task == "chat"


def reader(state: State) -> Read:
    return partial(state.models.head(IntentHead).read, prefiltered=_is_prefiltered(state))


def _read(state: State) -> Asked:
    return read_conversation(reader(state), state.request)
