"""Keeps slow work out of the way of quick work.

An event loop can try what is usually remembered, and back out if this time it is not.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_NICENESS = 10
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


def give_way() -> None:
    """Lower this thread's priority, where threads have their own."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_NICENESS)
