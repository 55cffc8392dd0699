"""Has a parent and its workers each notice at once when the other is killed."""

import multiprocessing
import os
import signal
import threading

from uvicorn.supervisors import multiprocess


class _Worker(multiprocess.Process):
    def start(self) -> None:
        super().start()
        # While the parent holds the worker's end of their pipe too, a health check on a worker
        # that has just died waits out its whole timeout, which must allow for loading the models.
        self.child_conn.close()

    def ping(self, timeout: float = 5) -> bool:
        try:
            return super().ping(timeout)
        except (OSError, EOFError):
            return False


def replace_dead_workers_at_once() -> None:
    """Call this in the parent, before the server starts."""
    multiprocess.Process = _Worker  # type: ignore[misc]


def stop_with_the_parent() -> None:
    """Call this in a worker. An orphan would keep the port, and a restart would fail."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=(parent,), name="gate-parent", daemon=True).start()
