"""Lets image work yield the processor to text work, which is quicker and more common."""

import os
import sys
import threading
from contextlib import suppress

_NICENESS = 10
_is_enabled = threading.Event()


def enable_low_priority() -> None:
    """Image work then yields to other processes too, so only the sidecar asks for it."""
    _is_enabled.set()


def lower_priority() -> None:
    """Of this thread, on Linux, where each thread has its own."""
    if sys.platform == "linux" and _is_enabled.is_set():
        with suppress(OSError):
            usual = os.getpriority(os.PRIO_PROCESS, os.getpid())
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), usual + _NICENESS)
