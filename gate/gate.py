"""The one path from a request to a decision."""

import asyncio
import atexit
import copy
import logging
import os
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, Self

from PIL import Image

from gate.classifiers.models import Models, open_store
from gate.classifiers.runtime.priority import SlowWork, give_way, only_quick_work
from gate.decision import Decision, Location, Point
from gate.engine.conclusion import conclude
from gate.engine.pools import Lane
from gate.engine.runner import Pipeline
from gate.engine.state import Findings
from gate.errors import GateError, PolicyError, RequestError
from gate.limits import Limits
from gate.log.decisions import DecisionLog
from gate.log.recorder import Entry, Recorder
from gate.network import Network
from gate.pictures import Picture
from gate.policies import verdict
from gate.policies.errors import InvalidPolicyError
from gate.policies.loading import load_policy
from gate.policies.schema import Policy, Task
from gate.reply import ModelReply
from gate.request import Images, Request

logger = logging.getLogger("gate")

Mode = Literal["enforce", "shadow"]

_GPU_THREADS = 64  # Enough to fill the largest batch.
_QUICK_TEXT, _QUICK_IMAGES = 4096, 512 << 10


@dataclass(frozen=True)
class _Pending:
    """A request that needs one more stage, and the threads that run it."""

    findings: Findings
    stage: Callable[[Findings], None]
    lane: Lane


class Gate:
    """Decides what to do with requests. Make one with `Gate.load`, and share it between threads."""

    def __init__(
        self,
        policy: Policy,
        models: Models,
        log: DecisionLog | None,
        mode: Mode,
        limits: Limits,
        network: Network,
    ) -> None:
        self.mode = mode
        self.log = log
        self.limits = limits
        self.network = network
        self._adopt(policy, models)
        self._recorder = Recorder(log, mode) if log else None
        self._listeners: list[Callable[[Decision], None]] = []
        # Separate lanes, so that a queue of images does not hold up what text alone decides.
        if models.store.runtime.device == "cuda":  # These decode side by side, and fill batches.
            self._text_lane = Lane(_GPU_THREADS, "gate-text")
            self._image_lane = Lane(_GPU_THREADS, "gate-image")
        else:
            self._text_lane = Lane(4, "gate-text")
            self._image_lane = Lane(2, "gate-image", give_way)
        self._reply_lane = Lane(2, "gate-reply")
        self._judge_lane = Lane(32, "gate-judge")  # These only wait.
        # Not a method, or the exit hook would keep this gate's models after a reload.
        lanes = (self._text_lane, self._image_lane, self._judge_lane, self._reply_lane)
        self._shut_down = partial(_shut_down, lanes, self._recorder)
        if log:
            atexit.register(self._shut_down)

    @classmethod
    def load(
        cls,
        policy: str | os.PathLike[str] | None = None,
        *,
        log: DecisionLog | None = None,
        mode: Mode = "enforce",
        cache_dir: str | os.PathLike[str] | None = None,
        models_dir: str | os.PathLike[str] | None = None,
        limits: Limits | None = None,
        network: Network | None = None,
        device: str = "auto",
        backend: str = "auto",
    ) -> Self:
        """Load a shipped policy by name, or a policy file, and the heads that it names.

        Decisions are the same in both modes. `shadow` tells the log, and whoever acts on the
        decisions, that none is enforced.
        """
        if mode not in ("enforce", "shadow"):
            raise GateError(f"Unknown mode {mode!r}. Use enforce or shadow.")
        loaded = _load_policy(policy)
        cache, source = (Path(each) if each else None for each in (cache_dir, models_dir))
        models = Models(open_store(cache, source, device, backend), loaded.heads)
        return cls(loaded, models, log, mode, limits or Limits(), network or Network())

    def with_policy(self, policy: str | os.PathLike[str] | None) -> Self:
        """A gate with another policy, while this one goes on with its own.

        The two share their log and threads, so closing one closes both. They share their models
        too, unless a head has changed.
        """
        loaded, models, other = _load_policy(policy), self._models, copy.copy(self)
        if not models.are_from(loaded.heads):
            models = Models(models.store, loaded.heads)
        other._adopt(loaded, models)
        return other

    def on_decision(self, listener: Callable[[Decision], None]) -> None:
        """Have `listener` called with each decision, on the thread that made it."""
        self._listeners.append(listener)

    def check(
        self,
        prompt: str,
        images: Images = (),
        task: Task = "chat",
        system: str | None = None,
        *,
        reply: str | None = None,
    ) -> Decision:
        """Decide on a prompt and its images: paths, the bytes of files, or PIL images.

        With a `reply`, the decision is about that, unless the request itself is refused.
        """
        return self.decide(Request.of(prompt, images, task, system, reply=reply))

    async def acheck(
        self,
        prompt: str,
        images: Images = (),
        task: Task = "chat",
        system: str | None = None,
        *,
        reply: str | None = None,
    ) -> Decision:
        """`check`, without blocking the event loop."""
        request = await asyncio.to_thread(Request.of, prompt, images, task, system, reply=reply)
        return await self.adecide(request)

    def locate(self, prompt: str, images: Images) -> Location:
        """Decide as for task `locate` and, unless that refuses, point at what the prompt names."""
        return self._locate(Request.of(prompt, images, "locate"))

    async def alocate(self, request: Request) -> Location:
        """`locate` for a request that a protocol has read, without blocking the event loop."""
        return await self._image_lane.run(lambda: self._locate(request), self.limits.max_queue)

    def decide(self, request: Request) -> Decision:
        outcome = self._begin(request)
        while isinstance(outcome, _Pending):
            if outcome.lane is self._judge_lane:  # It needs a thread with no event loop.
                outcome = outcome.lane.submit(self._advance, outcome).result()
            else:
                outcome = self._advance(outcome)
        if request.reply is None or outcome.refused:
            return outcome
        return self._review(request, outcome, ModelReply(texts=(request.reply,)), True)

    async def adecide(self, request: Request) -> Decision:
        return await self._adecide(request, queue=None)

    async def admit(self, request: Request) -> Decision:
        """`adecide` for a server: queues are bounded, and any failure is left to `on_error`."""
        try:
            return await self._adecide(request, self.limits.max_queue)
        except RequestError:
            raise
        except Exception:
            logger.exception("Scoring failed, so the policy's on_error decides")
            return self._conclude(self._pipeline.failed(request))

    def may_look(self, request: Request) -> bool:
        """Whether an image of this request is worth fetching."""
        return self._pipeline.may_look(request)

    def checks_reply(self, decision: Decision) -> bool:
        """Whether the policy wants the reply to a forwarded request seen by `review`."""
        if self.mode == "shadow" and self._reply_lane.is_full(self.limits.max_queue):
            return False  # No client waits for these, so nothing else would bound them.
        if self.policy.replies.abstention and not verdict.is_protected(decision.rule):
            return True
        return verdict.needs_reply_check(self.policy, decision.action, decision.rule)

    def review(
        self, request: Request, decision: Decision, read: Callable[[], ModelReply]
    ) -> Future[Decision]:
        """Decide on the reply to a forwarded request. `read` parses it, off the caller's thread."""
        content = verdict.needs_reply_check(self.policy, decision.action, decision.rule)
        return self._reply_lane.submit(lambda: self._review(request, decision, read(), content))

    def reject(
        self, protocol: str, error: RequestError, traceparent: str | None = None
    ) -> Decision:
        """Record a request that could not be read. Shadow mode forwards those too."""
        findings = self._pipeline.failed(
            Request(prompt="", protocol=protocol, traceparent=traceparent)
        )
        findings.hits = [error.code]
        decision = Decision(
            id=uuid.uuid4().hex,
            action="refuse",
            category="error",
            rule=error.code,
            message=str(error),
        )
        return self._record(decision, findings)

    def warm_up(self) -> None:
        """Load and run the large models now. DETR waits for the first edit that needs it."""
        self._models.read("the sky")
        for quantity in filter(None, self.policy.quantities.values()):
            if quantity.evidence:
                self._models.probe(quantity.evidence, quantity.no_evidence)
        picture = Picture("warm-up", Image.new("RGB", (32, 32), "white"))
        self._models.point(picture, "the sky")

    def close(self) -> None:
        """Finish the work in hand, and flush the log."""
        atexit.unregister(self._shut_down)
        self._shut_down()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _adopt(self, policy: Policy, models: Models) -> None:
        self.policy = policy
        self.fingerprints = models.fingerprints
        self.stale_heads = [
            head
            for head, was in policy.calibrated_for.items()
            if was != self.fingerprints.get(head)
        ]
        for head in self.stale_heads:
            logger.warning(
                "The thresholds were chosen for %s head %s, but %s is loaded. Recalibrate.",
                *(head, policy.calibrated_for[head], self.fingerprints.get(head)),
            )
        self._models = models
        self._pipeline = Pipeline(policy, models, self.limits, self.network)

    async def _adecide(self, request: Request, queue: int | None) -> Decision:
        outcome = self._begin_at_once(request) or await self._text_lane.run(
            partial(self._begin, request), queue
        )
        while isinstance(outcome, _Pending):
            outcome = await outcome.lane.run(partial(self._advance, outcome), queue)
        if request.reply is None or outcome.refused:
            return outcome
        reply = ModelReply(texts=(request.reply,))
        return await self._reply_lane.run(
            partial(self._review, request, outcome, reply, True), queue
        )

    def _begin_at_once(self, request: Request) -> Decision | _Pending | None:
        """For a small request that needs no model, a trip to a thread would be most of the work."""
        texts = (request.prompt, request.system, *request.earlier, *request.context)
        images = sum(picture.size for picture in request.pictures)
        if sum(map(len, texts)) > _QUICK_TEXT or images > _QUICK_IMAGES:
            return None
        try:
            with only_quick_work():
                findings = self._pipeline.read(request)
        except SlowWork:
            return None
        return self._proceed(findings)

    def _begin(self, request: Request) -> Decision | _Pending:
        return self._proceed(self._pipeline.read(request))

    def _advance(self, pending: _Pending) -> Decision | _Pending:
        pending.stage(pending.findings)
        return self._proceed(pending.findings)

    def _proceed(self, findings: Findings) -> Decision | _Pending:
        pipeline = self._pipeline
        if pipeline.needs_pixels(findings):
            return _Pending(findings, pipeline.look, self._image_lane)
        if pipeline.needs_judge(findings):
            return _Pending(findings, pipeline.ask_judge, self._judge_lane)
        return self._conclude(findings)

    def _review(
        self, request: Request, decision: Decision, reply: ModelReply, content: bool
    ) -> Decision:
        return self._conclude(self._pipeline.review(request, decision, reply, content=content))

    def _locate(self, request: Request) -> Location:
        if request.localizer:
            raise RequestError("Send your localizer's output to check instead.", param="localizer")
        if request.reply is not None:
            raise RequestError("Send a reply to check instead.", param="reply")
        request = replace(request, task="locate")
        if not request.pictures:
            raise RequestError("Send an image to point in.", param="images")
        if not request.prompt.strip():
            raise RequestError("Name what to point at.", param="prompt")
        for picture in request.pictures:
            picture.require_content()
        findings = self._pipeline.read(request)
        if self.mode == "shadow" or self._pipeline.verdict(findings).action != "refuse":
            self._pipeline.look(findings)
        if self._pipeline.needs_judge(findings):
            self._judge_lane.submit(self._pipeline.ask_judge, findings).result()
        pointing, image = findings.pointing, findings.pointed_image
        decision = self._conclude(findings)
        if pointing is None or (decision.refused and self.mode == "enforce"):
            return Location(decision=decision)
        x, y = pointing.peak
        point = Point(x=x, y=y, image=image)
        return Location(decision=decision, heatmap=pointing.heatmap.tolist(), point=point)

    def _conclude(self, findings: Findings) -> Decision:
        return self._record(
            conclude(self.policy, findings, self._pipeline.verdict(findings)), findings
        )

    def _record(self, decision: Decision, findings: Findings) -> Decision:
        if self._recorder:
            self._recorder.record(Entry(decision, findings, self.policy, self._models))
        for listener in self._listeners:
            listener(decision)
        return decision


def _shut_down(lanes: Iterable[Lane], recorder: Recorder | None) -> None:
    for lane in lanes:
        lane.shutdown()
    if recorder:
        recorder.close()


def _load_policy(source: str | os.PathLike[str] | None) -> Policy:
    source = "default" if source is None else source
    try:
        return load_policy(source if isinstance(source, str) else Path(source))
    except InvalidPolicyError as error:
        raise PolicyError(str(error)) from error
