"""Gets each decision into the log, with the scores that only calibration needs."""

import logging
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from gate.classifiers.models import Models
from gate.classifiers.runtime.priority import give_way
from gate.decision import Decision
from gate.engine.state import Findings
from gate.log.decisions import DecisionLog
from gate.policies.schema import Policy
from gate.stages import absence as image_stage

logger = logging.getLogger("gate")

_BACKLOG = 16


@dataclass(frozen=True)
class Entry:
    """A decision, with the policy and the models that made it. A reload may replace those."""

    decision: Decision
    findings: Findings
    policy: Policy
    models: Models


class Recorder:
    """Extra image work is done after the caller has its answer, and is shed under load."""

    def __init__(self, log: DecisionLog, mode: str) -> None:
        self._log = log
        self._mode = mode
        self._lane = ThreadPoolExecutor(1, "gate-sample", give_way)
        self._room = threading.Semaphore(_BACKLOG)

    def record(self, entry: Entry) -> None:
        findings = entry.findings
        # Drawn without regard to the scores, so that the marked rows are a fair sample.
        sampled = self._mode == "shadow" or random.random() < self._log.sample
        if findings.request_id:  # A reply. Its request's row has the thumbnails.
            self._write(entry, sampled=False, with_pixels=False)
            return
        category = image_stage.category(findings.request)
        unfinished = sampled and findings.skipped.get(category) == "not_needed"
        if unfinished or (self._log.thumbnails and findings.request.pictures):
            if self._room.acquire(blocking=False):
                self._lane.submit(self._finish, entry, sampled, unfinished)
                return
            if unfinished:
                findings.skipped[category] = "capacity"
        self._write(entry, sampled, with_pixels=False)

    def close(self) -> None:
        self._lane.shutdown()
        self._log.close()

    def _finish(self, entry: Entry, sampled: bool, score: bool) -> None:
        findings = entry.findings
        category = image_stage.category(findings.request)
        try:
            if score:
                del findings.skipped[category]
                image_stage.score_images(entry.models, findings)
        except Exception as error:
            logger.warning("Could not add the image's score to %s: %s", entry.decision.id, error)
            findings.skipped[category] = "error"
        finally:
            self._room.release()
        self._write(entry, sampled, with_pixels=True)

    def _write(self, entry: Entry, sampled: bool, *, with_pixels: bool) -> None:
        findings = entry.findings
        self._log.write(
            entry.decision,
            findings,
            policy=entry.policy,
            heads=entry.models.fingerprints,
            mode=self._mode,
            fully_scored=sampled and {"capacity", "error"}.isdisjoint(findings.skipped.values()),
            with_pixels=with_pixels,
        )
