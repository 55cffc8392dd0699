"""The `Gate` class: each way in from Python, and all of them onto one engine."""

import asyncio
import atexit
import copy
import logging
import os
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from gate.classifiers.encoders.store import Store
from gate.classifiers.errors import ModelFileError
from gate.classifiers.heads.null_logit.head import Match
from gate.classifiers.models import Models
from gate.classifiers.runtime.backends import Runtime
from gate.decision import Decision, Location, Point
from gate.engine.conclusion import conclude
from gate.engine.pools import ThreadPool, make_pools
from gate.engine.result import Result
from gate.engine.runner import Engine
from gate.engine.state import Looking, Review, Settings, State
from gate.engine.tracing import trace_decision
from gate.errors import GateError, ModelError, PolicyError, RequestError
from gate.limits import Limits
from gate.log.decisions import DecisionLog
from gate.log.recorder import Recorder
from gate.network import Network
from gate.policies import verdict
from gate.policies.categories import pixel_categories
from gate.policies.errors import InvalidPolicyError, suggest
from gate.policies.loading import check_keys, load_policy, load_tenants
from gate.policies.schema import Policy, Task
from gate.policies.tenants import Mode as Mode
from gate.reply import ModelReply, Preview
from gate.request import Images, Request, Schema, Tools
from gate.stages import STAGES
from gate.stages.absence import Absence
from gate.stages.intent import Intent
from gate.stages.reply import Lasting
from gate.tenants import Tenants

logger = logging.getLogger("gate")

T = TypeVar("T")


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
        self.tenant: str | None = None  # Its name, if this gate came from `for_tenant`.
        self._engine = Engine(STAGES, make_pools(models.store.runtime.device))
        self._recorder = Recorder(log, self._engine) if log else None
        self._listeners: list[Callable[[Decision], None]] = []
        # Not a method, or the exit hook would keep this gate's models after a reload.
        self._shut_down = partial(_shut_down, self._engine.pools.values(), self._recorder)
        self._adopt(policy, models)
        self._adopt_tenants()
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
        with _translated_errors():
            store = Store.at(cache, source, Runtime.choose(device, backend))
            models = Models(store, loaded.heads, loaded.examples)
        return cls(loaded, models, log, mode, limits or Limits(), network or Network())

    def with_policy(self, policy: str | os.PathLike[str] | None) -> Self:
        """A gate with another policy, while this one goes on with its own.

        The two share their log and threads, so closing one closes both. They share their
        encoders too, and each head that has not changed.
        """
        other = self._with(_load_policy(policy))
        other._adopt_tenants()
        return other

    def for_tenant(self, name: str | None) -> "Gate":
        """The gate of one of the policy's `tenants`, which shares as in `with_policy`.

        For None it is this one. A tenant's `keys` are for HTTP, and are not asked for here.
        """
        if name is None or name == self.tenant:
            return self
        if name not in self._tenant_gates:
            known = list(self._tenant_gates)
            fix = suggest(name, known) if known else "The policy has none"
            message = f"Unknown tenant {name[:64]!a}. {fix}."
            raise RequestError(message, code="unknown_tenant", param="tenant")
        return self._tenant_gates[name]

    def on_decision(self, listener: Callable[[Decision], None]) -> None:
        """Have `listener` called with each decision, on the thread that made it.

        An error that it raises is logged, and changes nothing.
        """
        self._listeners.append(listener)

    def check(
        self,
        prompt: str,
        images: Images = (),
        task: Task = "chat",
        system: str | None = None,
        *,
        reply: str | None = None,
        schema: Schema = None,
        tools: Tools = None,
        tenant: str | None = None,
    ) -> Decision:
        """Decide on a prompt and its images: paths, the bytes of files, or PIL images.

        With a `reply`, the decision is about that, unless the request itself is refused.
        `schema` is the JSON Schema of the model's output, and `tools` are those that it may call.
        """
        request = Request.of(prompt, images, task, system, reply=reply, schema=schema, tools=tools)
        return self.for_tenant(tenant).decide(request)

    async def acheck(
        self,
        prompt: str,
        images: Images = (),
        task: Task = "chat",
        system: str | None = None,
        *,
        reply: str | None = None,
        schema: Schema = None,
        tools: Tools = None,
        tenant: str | None = None,
    ) -> Decision:
        """`check`, without blocking the event loop."""
        request = await asyncio.to_thread(
            Request.of, prompt, images, task, system, reply=reply, schema=schema, tools=tools
        )
        return await self.for_tenant(tenant).adecide(request)

    def locate(self, prompt: str, images: Images) -> Location:
        """Decide as for task `locate` and, unless that refuses, point at what the prompt names."""
        return self._engine.run(self._to_locate(Request.of(prompt, images, "locate")), self._point)

    async def alocate(self, request: Request) -> Location:
        """`locate` for a request that a protocol has read, without blocking the event loop."""
        return await self._engine.arun(self._to_locate(request), self._point, self.limits.max_queue)

    def decide(self, request: Request) -> Decision:
        decision = self._engine.run(self._state(request), self._conclude)
        reply = self._own_reply(request, decision)
        return self._engine.run(reply, self._conclude) if reply else decision

    async def adecide(self, request: Request) -> Decision:
        return await self._adecide(request, queue=None)

    async def admit(self, request: Request) -> Decision:
        """`adecide` for a server: past `limits.max_queue` it raises `OverloadedError`."""
        return await self._adecide(request, self.limits.max_queue)

    def may_look(self, request: Request) -> bool:
        """Whether the policy looks at the images of such a task, whatever its words are."""
        levels = self.policy.thresholds_for(request.task)
        return self.policy.judge is not None or any(name in levels for name in pixel_categories())

    async def would_look(self, request: Request) -> bool:
        """`may_look`, or else whether the text's verdict on this very request needs its images."""
        if self.may_look(request):
            return True
        work = partial(self._engine.would_look, self._state(request))
        return await self._engine.pools["text"].run(work, self.limits.max_queue)

    def checks_reply(self, decision: Decision) -> bool:
        """Whether the policy wants the reply to a forwarded request seen by `review`."""
        if self.mode == "shadow" and self._engine.pools["reply"].is_full(self.limits.max_queue):
            return False  # No client waits for these, so nothing else would bound them.
        if self.policy.replies.abstention and not verdict.is_protected(decision.rule):
            return True
        return verdict.needs_reply_check(self.policy, decision.action, decision.rule)

    def review(
        self, request: Request, decision: Decision, read: Callable[[], ModelReply]
    ) -> Future[Decision]:
        """Decide on the reply to a forwarded request. `read` parses it, off the caller's thread."""
        return self._review(request, decision, read, self._conclude)

    def preview(self, request: Request, decision: Decision, part: ModelReply) -> Future[Preview]:
        """`review` for a part of a stream. Neither the log nor any listener hears of it."""

        def finish(state: State) -> Preview:
            lasting = state.of_reply.detail(Lasting) or Lasting(part.earlier_scores)
            return Preview(state.verdict().action != "refuse", lasting.scores)

        return self._review(request, decision, lambda: part, finish)

    def note_reply_ids(self, decision: Decision, ids: Sequence[str]) -> None:
        """Log the ids that the upstream gave its reply, so that they too find the decision."""
        if self.log and ids:
            self.log.write_reply_ids(decision.id, ids)

    def reject(
        self,
        protocol: str,
        error: RequestError,
        traceparent: str | None = None,
        *,
        known: Request | None = None,
    ) -> Decision:
        """Record a request that could not be read. Shadow mode forwards those too.

        `known` holds what could be told of it all the same, such as its caller's ids.
        """
        request = known or Request(prompt="", traceparent=traceparent)
        state = self._state(replace(request, protocol=protocol))
        unscored = (*Intent.scores, *Absence.scores)
        found = Result(skipped=dict.fromkeys(unscored, "error"), hits=(error.code,))
        decision = Decision(
            id=uuid.uuid4().hex,
            action="refuse",
            category="error",
            rule=error.code,
            message=str(error),
            tenant=self.tenant,
            mode=self.mode,
        )
        return self._record(decision, state._replace(of_request=found))

    def warm_up(self) -> None:
        """Load and run the large models now. DETR waits for the first edit that needs it."""
        with _translated_errors():
            for gate in (self, *self._tenant_gates.values()):
                for stage in self._engine.stages:
                    stage.warm_up(gate._settings())

    def close(self) -> None:
        """Finish the work in hand, and flush the log."""
        atexit.unregister(self._shut_down)
        self._shut_down()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _with(self, policy: Policy) -> Self:
        other = copy.copy(self)
        with _translated_errors():
            other._adopt(policy, self._models.for_policy(policy.heads, policy.examples))
        return other

    def _adopt_tenants(self) -> None:
        self.tenants, self._tenant_gates = Tenants(self.policy), dict[str, Gate]()
        with _translated_errors():
            policies = load_tenants(self.policy)
        for name, policy in policies.items():
            gate = self._tenant_gates[name] = self._with(policy)
            gate.tenant, gate.mode = name, self.tenants.settings[name].mode or self.mode
            gate._tenant_gates = {}  # A circle would keep a replaced policy's heads in memory.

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

    def _settings(self) -> Settings:
        return Settings(
            self.policy, self._models, self.limits, self.network, self.mode, self.tenant
        )

    def _state(self, request: Request, looking: Looking = "if_needed") -> State:
        return State(self._settings(), request, looking=looking)

    def _to_locate(self, request: Request) -> State:
        if request.localizer:
            raise RequestError("Send your localizer's output to check instead.", param="localizer")
        if request.reply is not None:
            raise RequestError("Send a reply to check instead.", param="reply")
        if not request.pictures:
            raise RequestError("Send an image to point in.", param="images")
        if not request.prompt.strip():
            raise RequestError("Name what to point at.", param="prompt")
        for picture in request.pictures:
            picture.require_content()
        looking: Looking = "always" if self.mode == "shadow" else "unless_refused"
        return self._state(replace(request, task="locate"), looking)

    def _review(
        self,
        request: Request,
        decision: Decision,
        read: Callable[[], ModelReply],
        finish: Callable[[State], T],
    ) -> Future[T]:
        content = verdict.needs_reply_check(self.policy, decision.action, decision.rule)
        state = self._to_review(request, Review(decision, read, content))
        return self._engine.pools["reply"].submit(partial(self._engine.run, state, finish))

    def _to_review(self, request: Request, review: Review) -> State:
        hits = verdict.carried_to_reply(self.policy, review.decision.scores, review.decision.rule)
        return State(self._settings(), request, review, of_reply=Result(hits=hits))

    def _own_reply(self, request: Request, decision: Decision) -> State | None:
        """A request may bring its reply along, which is checked unless the request is refused."""
        if request.reply is None or decision.refused:
            return None
        read = partial(ModelReply, texts=(request.reply,))
        return self._to_review(request, Review(decision, read, checks_content=True))

    async def _adecide(self, request: Request, queue: int | None) -> Decision:
        decision = await self._engine.arun(self._state(request), self._conclude, queue)
        reply = self._own_reply(request, decision)
        return await self._engine.arun(reply, self._conclude, queue) if reply else decision

    def _point(self, state: State) -> Location:
        decision, match = self._conclude(state), state.result.detail(Match)
        if match is None or (decision.refused and self.mode == "enforce"):
            return Location(decision=decision)
        x, y = match.pointing.peak
        point = Point(x=x, y=y, image=match.image)
        return Location(decision=decision, heatmap=match.pointing.heatmap.tolist(), point=point)

    def _conclude(self, state: State) -> Decision:
        return self._record(conclude(state), state)

    def _record(self, decision: Decision, state: State) -> Decision:
        """The verdict stands, whatever becomes of those who are told of it."""
        listeners = list(self._listeners)
        listeners.insert(0, partial(trace_decision, state=state))
        if self._recorder:
            listeners.insert(0, partial(self._recorder.record, state=state))
        for listener in listeners:
            try:
                listener(decision)
            except Exception:
                logger.exception("A listener failed on decision %s", decision.id)
        return decision


def _shut_down(pools: Iterable[ThreadPool], recorder: Recorder | None) -> None:
    for pool in pools:
        pool.shutdown()
    if recorder:
        recorder.close()


def _load_policy(source: str | os.PathLike[str] | None) -> Policy:
    source = "default" if source is None else source
    with _translated_errors():
        policy = load_policy(source if isinstance(source, str) else Path(source))
        for each in (policy, *load_tenants(policy).values()):
            check_keys(each)
    return policy


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except InvalidPolicyError as error:
        raise PolicyError(str(error)) from error
    except ModelFileError as error:
        raise ModelError(str(error)) from error
