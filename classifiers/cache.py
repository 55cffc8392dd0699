"""Results that are kept, since conversations repeat their text and their images."""

import hashlib
import threading
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from cachetools import LRUCache

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class Cache(Generic[T]):
    """The most recently used values. Threads may share it."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[Hashable, T] = LRUCache(size)
        self._lock = threading.Lock()

    def peek(self, key: Hashable) -> T | None:
        with self._lock:
            return self._values.get(key)

    def peek_all(self, keys: Iterable[K]) -> dict[K, T]:
        with self._lock:
            return {key: self._values[key] for key in keys if key in self._values}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        if (value := self.peek(key)) is None:
            value = self.put(key, compute())  # Outside the lock: a miss must not hold up hits.
        return value

    def put(self, key: Hashable, value: T) -> T:
        with self._lock:
            self._values[key] = value
        return value


class Lazy(Generic[T]):
    """Built at first use, and once, however many threads meet there."""

    def __init__(self, build: Callable[[], T]) -> None:
        self._build, self._lock = build, threading.Lock()
        self._value: T | None = None

    def get(self) -> T:
        with self._lock:
            if self._value is None:
                self._value = self._build()
            return self._value


def digest(text: str) -> bytes:
    """A key that does not keep a long text in memory."""
    return hashlib.sha256(text.encode()).digest()
