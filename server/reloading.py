"""Replaces the gate when its policy's files change."""

import logging
import os
from collections.abc import Callable
from pathlib import Path

from gate import Gate, GateError
from gate.classifiers.file_versions import Stamp, stamp
from gate.policies.loading import files_of
from gate.policies.schema import Policy
from gate.server.metrics import Metrics

logger = logging.getLogger("gate")


class PolicyWatcher:
    def __init__(self, source: str, load: Callable[[], Gate], metrics: Metrics) -> None:
        self._source = source
        self._metrics = metrics
        # Before loading, so that a change made meanwhile is not missed.
        self._seen = self._tried = _stamps(files_of(source))
        self.gate = load()
        metrics.note_policy(self.gate)

    def poll(self) -> None:
        """A change must stand still for one poll, since half a file can be a valid policy."""
        before, self._seen = self._seen, _stamps(list(self._tried))
        if self._seen == before and self._seen != self._tried:
            self._reload()

    def _reload(self) -> None:
        self._seen = self._tried = _stamps(files_of(self._source))
        try:
            gate = self.gate.with_policy(self._source)
            check_keys(gate.policy)
            gate.warm_up()
        except Exception as error:
            cause = error if isinstance(error, GateError) else repr(error)
            logger.error("The changed policy cannot be used, so the old one stays. %s", cause)
            self._metrics.note_broken_policy()
        else:
            self.gate = gate
            logger.info("Policy %s is in force.", gate.policy.fingerprint)
            self._metrics.note_policy(gate, reloaded=True)


def check_keys(policy: Policy) -> None:
    for place, name in policy.key_variables.items():
        if name not in os.environ:
            raise GateError(f"The policy's {place}.api_key_env names {name}. Set that variable.")


def _stamps(files: list[Path]) -> dict[Path, Stamp]:
    return {file: stamp(file) for file in files}
