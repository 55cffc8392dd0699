"""Keeps a gate working in a forked process, as under `gunicorn --preload`.

Threads do not survive a fork, and a lock that one of them held would stay locked for ever.
"""

import os
import threading
from contextlib import AbstractContextManager, suppress
from typing import Protocol
from weakref import WeakSet

_LONGEST_WAIT = 60  # Seconds. The work might itself need a lock that another hook has taken.


class HasThreads(Protocol):
    def reset(self) -> None:
        """Forget the threads, their locks and their queued work, which are the parent's."""


_owners: WeakSet[HasThreads] = WeakSet()
_busy = threading.RLock()


def reset_after_fork(owner: HasThreads) -> None:
    _owners.add(owner)


def delaying_forks() -> AbstractContextManager[bool]:
    """For work in the background, which the host cannot know to wait for."""
    return _busy


def _before() -> None:
    _busy.acquire(timeout=_LONGEST_WAIT)


def _in_parent() -> None:
    with suppress(RuntimeError):  # The wait ran out.
        _busy.release()


def _in_child() -> None:
    global _busy
    _busy = threading.RLock()
    for owner in _owners:
        owner.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before, after_in_parent=_in_parent, after_in_child=_in_child)
