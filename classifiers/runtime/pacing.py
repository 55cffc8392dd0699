"""Lets long work give way to short work, and stop when nobody waits for it any more.

Work calls `checkpoint` between its pieces. Outside a job, that does nothing.
"""

import itertools
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from gate.classifiers.errors import AbandonedError, DeadlineError

_SHORT_SECONDS = 0.02  # Of work. Each doubling of it puts a job behind those that have had less.
_SIDE_BY_SIDE = 4  # Short jobs. Long ones run one at a time, and only when no short one does.
# So that nothing starves, nor waits for ever on a job that needs a lock which it holds.
_LONGEST_WAIT = {"first": 0.1, "others": 1.0}

_current: ContextVar["Job | None"] = ContextVar("job", default=None)
_numbers = itertools.count()


class Job:
    """All the scoring of one request, on whichever threads."""

    def __init__(self, seconds: float = math.inf) -> None:
        self.number, self.worked = next(_numbers), 0.0
        self.is_abandoned = False
        self.interrupt: Callable[[], None] | None = None  # Stops the piece that is running.
        self._seconds, self._deadline = seconds, time.monotonic() + seconds
        self._scheduler: Scheduler | None = None
        self._since = 0.0

    @property
    def rank(self) -> int:
        return math.ceil(math.log2(max(self.worked / _SHORT_SECONDS, 1)))

    def abandon(self) -> None:
        self.is_abandoned = True
        if interrupt := self.interrupt:
            interrupt()
        if scheduler := self._scheduler:
            scheduler.wake()

    def check(self) -> None:
        if self.is_abandoned:
            raise AbandonedError
        if time.monotonic() > self._deadline:
            raise DeadlineError(self._seconds)

    def pause(self) -> None:
        self.check()
        if self._scheduler:
            self.worked += time.monotonic() - self._since
            self._scheduler.wait_for_a_turn(self)
            self._since = time.monotonic()
            self.check()

    @contextmanager
    def running(self, scheduler: "Scheduler | None") -> Iterator[None]:
        token, self._scheduler, self._since = _current.set(self), scheduler, time.monotonic()
        if scheduler:
            scheduler.add(self)
        try:
            yield
        finally:
            _current.reset(token)
            if scheduler:
                scheduler.remove(self)


class Scheduler:
    """Least attained service: the job that has had the least work goes first."""

    def __init__(self) -> None:
        self._jobs: set[Job] = set()
        self._changed = threading.Condition()

    def add(self, job: Job) -> None:
        with self._changed:
            self._jobs.add(job)

    def remove(self, job: Job) -> None:
        with self._changed:
            self._jobs.discard(job)
            self._changed.notify_all()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def wait_for_a_turn(self, job: Job) -> None:
        def ahead() -> list[Job]:
            return [
                each for each in self._jobs if (each.rank, each.number) < (job.rank, job.number)
            ]

        def may_run() -> bool:
            return job.is_abandoned or len(ahead()) < (1 if job.rank else _SIDE_BY_SIDE)

        with self._changed:
            if not may_run():
                self._changed.notify_all()  # It may just have fallen behind one that waits.
                is_first = not any(each.rank for each in ahead())
                self._changed.wait_for(may_run, _LONGEST_WAIT["first" if is_first else "others"])


def checkpoint() -> None:
    if job := _current.get():
        job.pause()


@contextmanager
def interruptible(interrupt: Callable[[], None]) -> Iterator[None]:
    """Around a piece that may take long, and that fails when `interrupt` is called."""
    if (job := _current.get()) is None:
        yield
        return
    job.interrupt = interrupt
    try:
        job.pause()
        yield
    except Exception:
        if job.is_abandoned:
            raise AbandonedError from None
        raise
    finally:
        job.interrupt = None
