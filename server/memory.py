"""Has glibc give freed memory back. Elsewhere, these do nothing.

It keeps a heap for each thread, and each heap keeps the room that its largest image took. So a
worker would grow for hours with nothing leaked.
"""

import ctypes
import os
import platform

_M_ARENA_MAX = -8
_HEAPS = 2

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_heaps() -> None:
    """Call it before any thread starts."""
    if _glibc and "MALLOC_ARENA_MAX" not in os.environ:
        _glibc.mallopt(_M_ARENA_MAX, _HEAPS)


def release_freed_memory() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
