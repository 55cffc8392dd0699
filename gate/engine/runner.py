"""The one loop over the stages, and the one place where their failures are handled."""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

from gate.classifiers.errors import AbandonedError, ClassifierError, NotANumberError
from gate.classifiers.runtime.pacing import Job
from gate.engine.pools import PoolName, ThreadPool
from gate.engine.result import Result
from gate.engine.stage import PixelStage, Purpose, Stage
from gate.engine.state import State, Step
from gate.errors import GateError, RequestError
from gate.policies.verdict import SCORING_FAILED, is_emergency
from gate.request import Request

logger = logging.getLogger("gate")

T = TypeVar("T")
U = TypeVar("U")

# A stage that calls a server runs an event loop of its own, and the caller's thread may have one.
_ANY_THREAD: tuple[PoolName, ...] = ("text", "image", "reply")
_SMALL_TEXT, _SMALL_IMAGES = 4096, 512 << 10


@dataclass(frozen=True)
class _Run(Generic[T]):
    purpose: Purpose
    finish: Callable[[State], T]  # Called on the thread that ran the last stage.
    state: State
    remaining: Sequence[Stage]


class Engine:
    def __init__(self, stages: Sequence[Stage], pools: Mapping[PoolName, ThreadPool]) -> None:
        self.stages = stages
        self.pools = pools

    def run(self, state: State, finish: Callable[[State], T]) -> T:
        """On the caller's thread, as far as the stages allow."""
        return self._complete(self._start(state, finish))

    async def arun(self, state: State, finish: Callable[[State], T], queue: int | None) -> T:
        """Each stage in its pool, unless it is quick. Cancelling this stops the work.

        With a `queue`, as in a server, a pool refuses work past it, and scoring has a deadline.
        """
        job = Job(math.inf if queue is None else state.settings.limits.max_scoring_seconds)

        async def in_pool(name: PoolName, work: Callable[[], U]) -> U:
            def paced() -> U:
                with job.running(self.pools[name].scheduler):
                    return work()

            try:
                return await self.pools[name].run(paced, queue)
            except asyncio.CancelledError:
                job.abandon()
                raise

        if state.review:
            return await in_pool("reply", partial(self.run, state, finish))
        run = self._start(state, finish)
        # For a small request, a trip to a thread might be most of the work.
        step = _advance(run, ()) if _is_small(state.request) else run
        while isinstance(step, _Run):
            pool = step.remaining[0].pool
            step = await in_pool(pool, partial(_advance, step, (pool,)))
        return step

    def would_look(self, state: State) -> bool:
        """Whether the verdict waits on images that the request only refers to."""
        pixels = [s for s in self._stages_for("request") if isinstance(s, PixelStage)]
        read = self._complete(_Run("request", _same, state, self._stages_for("request")))
        return any(stage.applies(read) and stage.is_needed(read) for stage in pixels)

    def sample(self, state: State) -> State:
        """Adds the scores that a decision did not need. It cannot change the decision."""
        left_out = {n for n, reason in state.of_request.skipped.items() if reason == "not_needed"}
        stages = [s for s in self._stages_for("sample") if not left_out.isdisjoint(s.scores)]
        return self._complete(_Run("sample", _same, state._replace(looking="always"), stages))

    def _start(self, state: State, finish: Callable[[State], T]) -> _Run[T]:
        purpose: Purpose = "reply" if state.review else "request"
        return _Run(purpose, finish, state, self._stages_for(purpose))

    def _stages_for(self, purpose: Purpose) -> list[Stage]:
        return [stage for stage in self.stages if purpose in stage.purposes]

    def _complete(self, run: _Run[T]) -> T:
        step = _advance(run, _ANY_THREAD)
        while isinstance(step, _Run):
            pool = step.remaining[0].pool
            step = self.pools[pool].submit(partial(_advance, step, (pool,))).result()
        return step


def _advance(run: _Run[T], here: Container[PoolName]) -> _Run[T] | T:
    """Runs stages until one needs other threads than `here`. On an event loop, that is empty."""
    state = run.state
    for position, stage in enumerate(run.remaining):
        start: float | None = time.perf_counter()
        has_failed = False
        try:
            if not stage.applies(state):
                continue
            if reason := stage.skip_reason(state):
                result, start = Result(skipped=dict.fromkeys(stage.scores, reason)), None
            elif stage.pool in here or stage.is_quick(state):
                result = stage.run(state)
                if not all(map(math.isfinite, result.scores.values())):
                    raise NotANumberError
            else:
                return replace(run, state=state, remaining=run.remaining[position:])
        except AbandonedError:
            raise
        except Exception as error:
            is_bad_input = isinstance(error, RequestError) and run.purpose == "request"
            if is_bad_input and not is_emergency(state.verdict().rule):  # Help comes first.
                raise
            (state, result), has_failed = _on_failure(error, stage, state, run.purpose), True
        if start is not None:
            step = Step(type(stage).__name__, start, time.perf_counter(), has_failed)
            state = state._replace(steps=(*state.steps, step))
        state = _with_result(state, stage, result, start if stage.about == run.purpose else None)
    return run.finish(state)


def _on_failure(
    error: Exception, stage: Stage, state: State, purpose: Purpose
) -> tuple[State, Result]:
    """The other stages still run, so an emergency or a refusal stands whatever `on_error` says."""
    is_foreseen = isinstance(error, GateError | ClassifierError)
    logger.error("%s failed: %s", type(stage).__name__, error, exc_info=not is_foreseen and error)
    failed = Result(hits=(SCORING_FAILED,))
    if purpose == "request":
        state = state._replace(of_request=state.of_request.then(failed))
    elif purpose == "reply":
        state = state._replace(of_reply=state.of_reply.then(failed))
    return state, Result(skipped=dict.fromkeys(stage.scores, "error"))


def _with_result(state: State, stage: Stage, result: Result, start: float | None) -> State:
    timings = state.timings_ms
    if result.request:
        state = state._replace(request=result.request)
    if stage.timing and start is not None:
        spent = timings.get(stage.timing, 0) + (time.perf_counter() - start) * 1000
        timings = {**timings, stage.timing: round(spent, 2)}
    if stage.about == "reply":
        return state._replace(of_reply=state.of_reply.then(result), timings_ms=timings)
    return state._replace(of_request=state.of_request.then(result), timings_ms=timings)


def _is_small(request: Request) -> bool:
    """Searching and hashing grow with a request, however quick its stages are."""
    fields = (field.text for field in request.fields)
    texts = (request.prompt, request.system, *request.earlier, *request.context, *fields)
    images = sum(picture.size for picture in request.pictures)
    return sum(map(len, texts)) <= _SMALL_TEXT and images <= _SMALL_IMAGES


def _same(state: State) -> State:
    return state
