"""Runs the stages that a request needs, and no more. `Gate` decides on which thread."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from gate.classifiers.models import Models
from gate.decision import Decision
from gate.engine.state import Findings
from gate.errors import GateError, RequestTooLargeError, UpstreamError
from gate.limits import Limits
from gate.network import Network
from gate.policies import verdict
from gate.policies.schema import Abstention, Policy
from gate.reply import ModelReply
from gate.request import Request
from gate.stages import absence as image_stage
from gate.stages import edit as edit_stage
from gate.stages import intent as text_stage
from gate.stages import judge
from gate.stages import reply as reply_stage
from gate.stages import transcript as signal_stage

logger = logging.getLogger("gate")


class Pipeline:
    def __init__(self, policy: Policy, models: Models, limits: Limits, network: Network) -> None:
        self._policy = policy
        self._models = models
        self._limits = limits
        self._network = network

    def read(self, request: Request) -> Findings:
        """Everything that can be found without pixels."""
        self._limits.check_images(len(request.pictures))
        if request.task == "locate" and len(request.pictures) > image_stage.MAX_IMAGES:
            raise RequestTooLargeError(f"locate takes at most {image_stage.MAX_IMAGES} images.")
        if request.involves_an_image:
            text_stage.check_length(request)
        for picture in request.pictures:
            picture.check(self._limits.max_pixels)

        findings = self._read_text(request)
        category = image_stage.category(request)
        if request.localizer:
            image_stage.score_localizer_output(self._models, findings, request.localizer)
        elif category not in findings.skipped:
            findings.skipped[category] = image_stage.obstacle(findings) or "not_needed"
        return findings

    def needs_pixels(self, findings: Findings) -> bool:
        """Whether the worst that the image could show would change the verdict or its guidance."""
        category, task = image_stage.category(findings.request), findings.request.task
        if findings.skipped.get(category) != "not_needed":
            return False
        now = self.verdict(findings)
        scores = {**findings.scores, category: 1.0}
        if "judge" in self._policy.thresholds_for(task).get(category, {}):
            scores[verdict.JUDGE] = 1.0
        worst = verdict.decide(self._policy, task, scores, findings.hits)
        return worst.rule != now.rule or (now.action == "steer" and worst != now)

    def look(self, findings: Findings) -> None:
        category = image_stage.category(findings.request)
        del findings.skipped[category]
        with findings.timed("image"), _attempt(findings, (category,)):
            image_stage.score_images(self._models, findings)

    def may_look(self, request: Request) -> bool:
        """Whether the policy has any use for the pixels of such a request."""
        levels = self._policy.thresholds_for(request.task)
        return image_stage.category(request) in levels or self._policy.judge is not None

    def failed(self, request: Request) -> Findings:
        """For a fault outside any one stage."""
        findings = Findings(request, hits=[verdict.SCORING_FAILED])
        findings.skipped = dict.fromkeys(
            (*text_stage.SCORES, image_stage.category(request)), "error"
        )
        return findings

    def needs_judge(self, findings: Findings) -> bool:
        return verdict.JUDGE not in (*findings.scores, *findings.skipped) and verdict.needs_judge(
            self._policy, findings.request.task, findings.scores, findings.hits
        )

    def ask_judge(self, findings: Findings) -> None:
        if not all(picture.is_visible for picture in findings.request.pictures):
            findings.skipped[verdict.JUDGE] = "unseen_image"
        elif self._policy.judge:
            with findings.timed("judge"), _attempt(findings, (verdict.JUDGE,)):
                judge.ask(self._policy.judge, self._network, findings)

    def review(
        self, request: Request, decision: Decision, reply: ModelReply, *, content: bool
    ) -> Findings:
        """Without `content`, only the upstream's own abstention is looked for."""
        asked = self._read_text(request)  # The models remember this.
        findings = Findings(
            request, request_id=decision.id, reply=reply.texts, language=asked.language
        )
        if decision.rule and verdict.is_protected(decision.rule):
            findings.hits.append(decision.rule)
        if reply.is_partial:
            findings.hits.append("replies.partial")
        if not reply.is_readable:
            findings.hits += ["replies.unreadable", verdict.SCORING_FAILED]
            return findings
        if decision.category == "self_harm":
            findings.hits.append("signals.self_harm")
        with findings.timed("reply"), _attempt(findings, ("reply",), raises=()):
            abstention = self._policy.replies.abstention or Abstention()
            reply_stage.score_abstention(abstention, reply, findings)
            if content:
                reply_stage.score_content(self._models, asked, reply, findings)
        return findings

    def verdict(self, findings: Findings) -> verdict.Verdict:
        decide = verdict.decide_reply if findings.request_id else verdict.decide
        return decide(self._policy, findings.request.task, findings.scores, findings.hits)

    def _read_text(self, request: Request) -> Findings:
        policy, models = self._policy, self._models
        hits = verdict.phrase_hits(policy, request.prompt, request.sought)
        findings = Findings(request, hits=hits)
        if request.involves_an_image:
            with findings.timed("text"), _attempt(findings, text_stage.SCORES):
                text_stage.score_text(models, findings)
                if request.task == "chat" and image_stage.CATEGORY in policy.thresholds_for("chat"):
                    image_stage.read_referents(models, findings)
        else:
            findings.skipped = dict.fromkeys(text_stage.SCORES, "no_image")
            if hits:
                findings.language = models.language(request.prompt)
        if request.task == "edit":
            with findings.timed("text"), _attempt(findings, (edit_stage.CATEGORY,)):
                edit_stage.read_needs(models, findings)
        elif request.task == "chat" and any(policy.quantities.values()):
            with findings.timed("text"), _attempt(findings, (signal_stage.CATEGORY,)):
                signal_stage.score_signal(models, policy.quantities, findings)
        return findings


@contextmanager
def _attempt(
    findings: Findings, names: Iterable[str], raises: tuple[type[Exception], ...] = (GateError,)
) -> Iterator[None]:
    """A stage that fails leaves the decision to the policy's `on_error`."""
    try:
        yield
    except Exception as error:
        if isinstance(error, UpstreamError):
            logger.warning("%s The policy's on_error decides.", error)
        elif isinstance(error, raises):
            raise
        else:
            logger.exception("Scoring failed, so the policy's on_error decides")
        if verdict.SCORING_FAILED not in findings.hits:
            findings.hits.append(verdict.SCORING_FAILED)
        findings.skipped |= {name: "error" for name in names if name not in findings.scores}
