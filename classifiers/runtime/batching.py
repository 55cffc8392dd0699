"""Runs together the work that is waiting, and never waits for more."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


class Batcher(Generic[Job, Result]):
    """It has no thread: whichever caller finds it free runs the next batch, for everyone in it."""

    def __init__(
        self,
        run: Callable[[Sequence[Job]], Sequence[Result]],
        size: Callable[[Job], int],
        most: int,
    ) -> None:
        self._run, self._size, self._most = run, size, most
        self._waiting: deque[tuple[Job, Future[Result]]] = deque()
        self._changed = threading.Condition()
        self._is_running = False

    def __call__(self, job: Job) -> Result:
        outcome: Future[Result] = Future()
        self._waiting.append((job, outcome))
        while self._take_a_turn(outcome):
            batch = self._next_batch()
            try:
                for (_, each), result in zip(batch, self._run([j for j, _ in batch]), strict=True):
                    each.set_result(result)
            except BaseException as error:
                for _, each in batch:
                    if not each.done():
                        each.set_exception(error)
            finally:
                with self._changed:
                    self._is_running = False
                    self._changed.notify_all()
        return outcome.result()

    def _take_a_turn(self, outcome: Future[Result]) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: outcome.done() or not self._is_running)
            if outcome.done():
                return False
            self._is_running = True
            return True

    def _next_batch(self) -> list[tuple[Job, Future[Result]]]:
        batch = [self._waiting.popleft()]
        room = self._most - self._size(batch[0][0])
        while self._waiting and (room := room - self._size(self._waiting[0][0])) >= 0:
            batch.append(self._waiting.popleft())
        return batch
