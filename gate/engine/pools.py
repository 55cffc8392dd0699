"""The threads of one stage, and the queue in front of them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, ParamSpec, TypeVar

from gate.errors import OverloadedError

P = ParamSpec("P")
T = TypeVar("T")


class Lane:
    def __init__(self, threads: int, name: str, start: Callable[[], None] | None = None) -> None:
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads, name, start)
        self._unfinished: set[Future[Any]] = set()

    def is_full(self, queue: int) -> bool:
        return len(self._unfinished) >= self._threads + queue

    def submit(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future = self._pool.submit(work, *args, **kwargs)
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
        self._pool.shutdown()
