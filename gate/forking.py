"""Threads do not survive a fork, as under `gunicorn --preload`, so their owners start afresh."""

import os
from typing import Protocol
from weakref import WeakSet


class HasThreads(Protocol):
    def reset(self) -> None:
        """Forget the threads, their locks and their queued work, which are the parent's."""


_owners: WeakSet[HasThreads] = WeakSet()


def reset_after_fork(owner: HasThreads) -> None:
    _owners.add(owner)


def _reset_all() -> None:
    for owner in _owners:
        owner.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_all)
