"""The stages that check a model's reply, given what was found out about its request."""

from collections.abc import Sequence

from gate.classifiers.heads.intent.labels import CATEGORIES
from gate.classifiers.heads.reply.abstention import abstention
from gate.classifiers.heads.reply.head import ReplyHead
from gate.classifiers.heads.reply.scoring import ScoredReply, score_reply
from gate.classifiers.heads.transcript.scoring import Speech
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
_LASTING = (*CATEGORIES, "urgent", "reading")  # If a part of a reply has one, so has the whole.
_UNREADABLE = ModelReply(is_readable=False)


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
        name = "upstream_abstention"
        found = (abstention(where, reply.answers, reply.objects), reply.earlier_scores.get(name))
        if (score := max((each for each in found if each is not None), default=None)) is None:
            return Result(skipped={name: "no_field"})
        return Result(scores={name: score})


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
        for found, names in ((guessed, CATEGORIES), (reply.earlier_scores, _LASTING)):
            scores |= {n: max(found[n], scores.get(n, 0.0)) for n in names if n in found}
        subjects = {n: asked.subjects[n] for n in scored.asked_about if n in asked.subjects}
        return Result(
            scores=scores,
            subjects=subjects,
            templates={name: text for name, text in _VOLUNTEERED.items() if name not in subjects},
        )


def _score(state: State, texts: Sequence[str]) -> ScoredReply | None:
    if not any(map(str.strip, texts)):
        return None
    head, asked = state.models.head(ReplyHead), state.of_request
    return score_reply(head, texts, state.request, asked.scores, asked.detail(Speech))


def _reply(state: State) -> ModelReply:
    return state.of_reply.detail(ModelReply) or _UNREADABLE
