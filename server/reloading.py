"""Replaces the gate when its policy's files change."""

import logging
from collections.abc import Callable
from pathlib import Path

from gate import Gate, GateError
from gate.classifiers.file_versions import FileVersion, version_of
from gate.policies.loading import files_of
from gate.server.metrics import Metrics

logger = logging.getLogger("gate")


class PolicyWatcher:
    def __init__(self, source: str, load: Callable[[], Gate], metrics: Metrics) -> None:
        self._source = source
        self._metrics = metrics
        self.problem: str | None = None  # Why the files, as they are now, cannot be used.
        # Before loading, so that a change made meanwhile is not missed.
        self._seen = self._tried = _versions(files_of(source))
        self.gate = load()
        metrics.note_policy(self.gate)

    def poll(self) -> None:
        """A change must stand still for one poll, since half a file can be a valid policy."""
        before, self._seen = self._seen, _versions(list(self._tried))
        if self._seen == before and self._seen != self._tried:
            self._reload()

    def _reload(self) -> None:
        self._seen = self._tried = _versions(files_of(self._source))
        try:
            gate = self.gate.with_policy(self._source)
            gate.warm_up()
        except Exception as error:
            cause = error if isinstance(error, GateError) else repr(error)
            logger.error("The changed policy cannot be used, so the old one stays. %s", cause)
            self.problem = str(cause)
            self._metrics.note_broken_policy()
        else:
            self.gate, self.problem = gate, None
            logger.info("Policy %s is in force.", gate.policy.fingerprint)
            self._metrics.note_policy(gate, reloaded=True)


def _versions(files: list[Path]) -> dict[Path, FileVersion]:
    return {file: version_of(file) for file in files}
