"""The stages that check a model's reply, given what was found out about its request."""

from gate.classifiers.heads.intent.labels import CATEGORIES
from gate.classifiers.heads.reply.abstention import abstention
from gate.classifiers.heads.reply.head import ReplyHead
from gate.classifiers.heads.reply.scoring import score_reply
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
        if (score := abstention(where, reply.texts, reply.objects)) is None:
            return Result(skipped={"upstream_abstention": "no_field"})
        return Result(scores={"upstream_abstention": score})


class ReplyContent(_ReplyStage):
    def applies(self, state: State) -> bool:
        return bool(state.review and state.review.checks_content) and _reply(state).is_readable

    def run(self, state: State) -> Result:
        texts, asked = _reply(state).texts, state.of_request
        if not any(map(str.strip, texts)):
            return Result(skipped=dict.fromkeys(CATEGORIES, "no_text"))
        head, speech = state.models.head(ReplyHead), asked.detail(Speech)
        if (scored := score_reply(head, texts, state.request, asked.scores, speech)) is None:
            return Result(skipped=dict.fromkeys(CATEGORIES, "no_image"))
        subjects = {n: asked.subjects[n] for n in scored.asked_about if n in asked.subjects}
        return Result(
            scores=scored.scores,
            subjects=subjects,
            templates={name: text for name, text in _VOLUNTEERED.items() if name not in subjects},
        )


def _reply(state: State) -> ModelReply:
    return state.of_reply.detail(ModelReply) or _UNREADABLE
