"""The threads that stages run on, each group with a bounded queue."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal, TypeVar

from gate.classifiers.runtime.pacing import Scheduler
from gate.classifiers.runtime.priority import lower_priority
from gate.errors import OverloadedError
from gate.forking import reset_after_fork

T = TypeVar("T")

PoolName = Literal["text", "image", "network", "reply"]

_GPU_THREADS = 64  # Enough to fill the largest batch.
_TURN_TAKERS = 32


class ThreadPool:
    def __init__(
        self,
        threads: int,
        name: str,
        start: Callable[[], None] | None = None,
        *,
        takes_turns: bool = False,
    ) -> None:
        """If it `takes_turns`, queued work has a thread too, and waits for a scheduler there."""
        self._threads, self._name, self._start = threads, name, start
        self._takes_turns = takes_turns
        self.reset()
        reset_after_fork(self)

    def reset(self) -> None:
        self.scheduler = Scheduler() if self._takes_turns else None
        threads = _TURN_TAKERS if self._takes_turns else self._threads
        self._executor = ThreadPoolExecutor(threads, f"gate-{self._name}", self._start)
        self._unfinished: set[Future[Any]] = set()

    def is_full(self, queue: int) -> bool:
        return len(self._unfinished) >= self._threads + queue

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future = self._executor.submit(work)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future

    async def run(self, work: Callable[[], T], queue: int | None) -> T:
        """Cancelling this takes the work out of the queue, if it has not started."""
        if queue is not None and self.is_full(queue):
            raise OverloadedError("--max-queue")
        # The pool keeps a cancelled item until a thread reaches it, and must not keep its images.
        holder = [work]
        try:
            return await asyncio.wrap_future(self.submit(lambda: holder[0]()))
        finally:
            holder.clear()

    def shutdown(self) -> None:
        self._executor.shutdown()


def make_pools(device: str) -> dict[PoolName, ThreadPool]:
    """Apart, so that a queue of images does not hold up what text alone decides."""
    if device == "cuda":  # These decode side by side, and fill batches.
        text, image = ThreadPool(_GPU_THREADS, "text"), ThreadPool(_GPU_THREADS, "image")
    else:
        text, image = (
            ThreadPool(4, "text", takes_turns=True),
            ThreadPool(2, "image", lower_priority),
        )
    network = ThreadPool(32, "network")  # These only wait.
    return {"text": text, "image": image, "network": network, "reply": ThreadPool(2, "reply")}
