"""Keeps slow work out of the way of quick work.

An event loop can try what is usually remembered, and back out if this time it is not.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_NICENESS = 10
_gives_way = threading.Event()
_is_hurried = ContextVar("is_hurried", default=False)


class SlowWork(BaseException):
    """No failure, so no handler of failures may take it."""


@contextmanager
def only_quick_work() -> Iterator[None]:
    token = _is_hurried.set(True)
    try:
        yield
    finally:
        _is_hurried.reset(token)


def about_to_be_slow() -> None:
    """Call this before running a model or decoding an image."""
    if _is_hurried.get():
        raise SlowWork


def let_heavy_work_give_way() -> None:
    """It then gives way to other processes too, so only the sidecar asks for it."""
    _gives_way.set()


def give_way() -> None:
    """Lower this thread's priority, on Linux, where each thread has its own."""
    if sys.platform == "linux" and _gives_way.is_set():
        with suppress(OSError):
            usual = os.getpriority(os.PRIO_PROCESS, os.getpid())
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), usual + _NICENESS)
