"""Appends lines to this process's own files, off the caller's thread."""

import contextlib
import logging
import os
import queue
import secrets
import threading
import time
from datetime import UTC, datetime
from pathlib import Path

from gate.forking import reset_after_fork
from gate.log.folder import DECISION_FILES, Retention

logger = logging.getLogger("gate")

ROTATE_BYTES = 128 << 20
SYNC_SECONDS = 1.0

_BACKLOG = 10_000
_SWEEP_SECONDS = 600


class LogWriter:
    """A line that cannot be written is counted in `dropped`, and serving goes on."""

    def __init__(
        self,
        folder: Path,
        rotate_bytes: int = ROTATE_BYTES,
        retention: Retention | None = None,
        rotate_seconds: float | None = None,
        pattern: str = DECISION_FILES,
    ) -> None:
        self.dropped = 0
        self._folder, self._pattern = folder, pattern
        self._rotate_seconds = rotate_seconds or float("inf")
        self._retention = retention or Retention()
        # Whole files are deleted, so each must be a small share of what is kept.
        self._rotate_bytes = min(
            rotate_bytes, (self._retention.max_bytes or 16 * rotate_bytes) // 16
        )
        self._descriptor: int | None = None
        self.reset()
        reset_after_fork(self)
        self._start()

    def reset(self) -> None:
        if self._descriptor is not None:  # A forked process writes a file of its own.
            os.close(self._descriptor)
            self._descriptor = None
        self._unsynced = False
        self._opened = datetime.now(UTC)
        self._size = 0
        self._failing = False
        self._lines: queue.Queue[bytes | None] = queue.Queue(_BACKLOG)
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None

    def append(self, line: bytes) -> None:
        if not self._start().is_alive():
            return self.drop("it has been closed")
        try:
            return self._lines.put_nowait(line)
        except queue.Full:
            return self.drop("the disk cannot keep up")

    def drop(self, cause: str) -> None:
        self.dropped += 1
        if not self._failing:
            logger.error("Decisions are not reaching the log in %s: %s", self._folder, cause)
        self._failing = True

    def close(self) -> None:
        if self._thread and self._thread.is_alive():
            self._lines.put(None)
            self._thread.join()

    def _start(self) -> threading.Thread:
        """Not in `reset`, since most forked processes never decide anything."""
        with self._starting:
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="gate-log", daemon=True)
                self._thread.start()
            return self._thread

    def _run(self) -> None:
        synced = swept = -float("inf")
        while True:
            if time.monotonic() - swept >= _SWEEP_SECONDS:
                self._retention.apply(self._folder)
                swept = time.monotonic()
            if time.monotonic() - synced >= SYNC_SECONDS:
                self._sync()
                synced = time.monotonic()
            try:
                line = self._lines.get(timeout=max(synced + SYNC_SECONDS - time.monotonic(), 0))
            except queue.Empty:
                continue
            if line is None:
                return self._close_file()
            try:
                self._write(line)
                self._failing = False
            except OSError as error:
                self.drop(str(error))

    def _sync(self) -> None:
        if self._descriptor is not None and self._unsynced:
            self._unsynced = False
            try:
                os.fsync(self._descriptor)
            except OSError as error:
                logger.error("The log in %s may not be on the disk: %s", self._folder, error)

    def _close_file(self) -> None:
        self._sync()
        if self._descriptor is not None:
            descriptor, self._descriptor = self._descriptor, None
            with contextlib.suppress(OSError):
                os.close(descriptor)

    def _write(self, line: bytes) -> None:
        descriptor = self._current_file()
        try:
            rest = memoryview(line)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
        except OSError:
            # Take back a torn line, which would spoil the next one too.
            with contextlib.suppress(OSError):
                os.ftruncate(descriptor, self._size)
            raise
        self._size += len(line)
        self._unsynced = True

    def _current_file(self) -> int:
        now = datetime.now(UTC)
        if self._descriptor is not None:
            was_deleted = os.fstat(self._descriptor).st_nlink == 0
            age = (now - self._opened).total_seconds()
            is_recent = now.date() == self._opened.date() and age < self._rotate_seconds
            if self._size < self._rotate_bytes and is_recent and not was_deleted:
                return self._descriptor
            self._close_file()
            self._retention.apply(self._folder)
        # Process ids repeat across containers that share a folder; the random part does not.
        name = f"{now:%Y%m%dT%H%M%S.%f}-{os.getpid()}-{secrets.token_hex(3)}"
        path = self._folder / self._pattern.replace("*", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_APPEND
        self._descriptor = os.open(path, flags, 0o640)
        self._opened, self._size = now, 0
        return self._descriptor
