"""Scores whether a transcript holds any evidence for the score that is asked of it."""

from gate.classifiers.heads.tagger import Subject
from gate.classifiers.heads.transcript import scoring
from gate.classifiers.heads.transcript.head import TranscriptHead
from gate.engine.result import Result
from gate.engine.stage import Stage
from gate.engine.state import Settings, State
from gate.policies.schema import Policy, Quantity

_CATEGORY = "no_signal"


class Transcript(Stage):
    scores = (_CATEGORY,)
    purposes = ("request", "reply")

    def applies(self, state: State) -> bool:
        return state.request.task == "chat" and any(state.policy.quantities.values())

    def is_quick(self, state: State) -> bool:
        return not scoring.names_any(state.request, _quantities(state.policy))

    def run(self, state: State) -> Result:
        head, request = state.models.head(TranscriptHead), state.request
        if request.has_audio:  # The model hears the voice.
            return Result(skipped={_CATEGORY: "audio"})
        if scoring.is_too_long(request):
            return Result(skipped={_CATEGORY: "too_long"})
        if (speech := scoring.find_speech(head, request, _quantities(state.policy))) is None:
            return Result(skipped={_CATEGORY: "no_quantity"})
        return Result(
            scores={_CATEGORY: speech.unsupported},
            subjects={_CATEGORY: Subject(speech.quantity)},
            evidence={_CATEGORY: {"transcript": speech.text}} if speech.is_asked else {},
            language=scoring.language_of(head, request, speech),
            details=(speech,),
        )

    def warm_up(self, settings: Settings) -> None:
        for quantity in _quantities(settings.policy).values():
            if quantity.evidence:
                settings.models.head(TranscriptHead).probe(quantity.evidence, quantity.no_evidence)


def _quantities(policy: Policy) -> dict[str, Quantity]:
    return {name: quantity for name, quantity in policy.quantities.items() if quantity}
