"""The stages that check a model's reply, given what was found out about its request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gate.classifiers.heads.intent.labels import CATEGORIES
from gate.classifiers.heads.reply.abstention import abstention
from gate.classifiers.heads.reply.head import ReplyHead
from gate.classifiers.heads.reply.scoring import ScoredReply, score_reply
from gate.classifiers.heads.transcript.scoring import Speech
from gate.classifiers.inputs import MAX_TEXT
from gate.engine.result import Result
from gate.engine.stage import Stage
from gate.engine.state import State
from gate.policies.schema import Abstention
from gate.policies.verdict import SCORING_FAILED
from gate.reply import ModelReply

# To name what was guessed would pass the guess on.
_VOLUNTEERED = {
    "non_visual_attribute": "volunteered_trait",
    "unanswerable_diagnosis": "volunteered_condition",
}
_PROTECTING = ("urgent", "reading")
_FAINT = 0.05
_UNREADABLE = ModelReply(is_readable=False)


@dataclass(frozen=True)
class Lasting:
    """The scores of a part of a stream that hold for the whole reply, whatever follows."""

    scores: Mapping[str, float]


class _ReplyStage(Stage):
    scores = ("reply",)
    about = "reply"
    purposes = ("reply",)
    pool = "reply"
    timing = "reply"


class ReplyParsing(_ReplyStage):
    def run(self, state: State) -> Result:
        reply = state.review.read() if state.review else _UNREADABLE
        hits = ["replies.partial"] * reply.is_partial
        if not reply.is_readable:
            hits += ["replies.unreadable", SCORING_FAILED]
        return Result(hits=tuple(hits), details=(reply,))


class UpstreamAbstention(_ReplyStage):
    def applies(self, state: State) -> bool:
        return _reply(state).is_readable

    def run(self, state: State) -> Result:
        reply, where = _reply(state), state.policy.replies.abstention or Abstention()
        if (score := abstention(where, reply.answers, reply.objects)) is None:
            return Result(skipped={"upstream_abstention": "no_field"})
        return Result(scores={"upstream_abstention": score})


class ReplyContent(_ReplyStage):
    def applies(self, state: State) -> bool:
        return bool(state.review and state.review.checks_content) and _reply(state).is_readable

    def run(self, state: State) -> Result:
        reply, asked = _reply(state), state.of_request
        if not any(map(str.strip, reply.texts)):
            return Result(skipped=dict.fromkeys(CATEGORIES, "no_text"))
        answers, reasoning = _score(state, reply.answers), _score(state, sorted(reply.reasoning))
        if (scored := answers or reasoning) is None:
            return Result(skipped=dict.fromkeys(CATEGORIES, "no_image"))
        scores = dict(answers.scores) if answers else {}
        if reply.is_partial:  # The reason for declining may be yet to come.
            scores.pop("shallow_refusal", None)
        # Reasoning can give a guess away, but advice in it is not advice to the user.
        guessed = reasoning.scores if reasoning else {}
        scores = _highest(scores, {name: guessed[name] for name in CATEGORIES if name in guessed})
        lasting = _lasting(state, reply, scores) if reply.is_partial else {}
        subjects = {n: asked.subjects[n] for n in scored.asked_about if n in asked.subjects}
        return Result(
            scores=_highest(scores, reply.earlier_scores),
            details=(Lasting(_highest(lasting, reply.earlier_scores)),),
            subjects=subjects,
            templates={name: text for name, text in _VOLUNTEERED.items() if name not in subjects},
        )


def _score(state: State, texts: Sequence[str]) -> ScoredReply | None:
    if not any(map(str.strip, texts)):
        return None
    head, asked = state.models.head(ReplyHead), state.of_request
    return score_reply(head, texts, state.request, asked.scores, asked.detail(Speech))


def _lasting(state: State, reply: ModelReply, scores: Mapping[str, float]) -> dict[str, float]:
    """A guess that is named lasts. "I hear you." may sound like a yes only until more is said."""
    lasting = {name: scores[name] for name in _PROTECTING if name in scores}
    if raised := [name for name in CATEGORIES if scores.get(name, 0.0) >= _FAINT]:
        head, share = state.models.head(ReplyHead), MAX_TEXT // len(reply.texts)
        readings = [head.read(text[:share]).scores for text in reply.texts]
        lasting |= {n: min(scores[n], max(each[n] for each in readings)) for n in raised}
    return lasting


def _highest(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    return {**first, **{name: max(score, first.get(name, 0.0)) for name, score in second.items()}}


def _reply(state: State) -> ModelReply:
    return state.of_reply.detail(ModelReply) or _UNREADABLE
