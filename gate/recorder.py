"""Gets each decision into the log, with the scores that only calibration needs."""

import logging
import random
import threading
from concurrent.futures import ThreadPoolExecutor

from gate import image_stage
from gate.decision import Decision
from gate.findings import Findings
from gate.log import DecisionLog
from gate.models import Models
from policies.schema import Policy

logger = logging.getLogger("gate")

_BACKLOG = 16


class Recorder:
    """Extra image work is done after the caller has its answer, and is shed under load."""

    def __init__(self, log: DecisionLog, models: Models, policy: Policy, mode: str) -> None:
        self._log = log
        self._models = models
        self._policy = policy
        self._mode = mode
        self._lane = ThreadPoolExecutor(1, "gate-sample")
        self._room = threading.Semaphore(_BACKLOG)

    def record(self, decision: Decision, findings: Findings) -> None:
        # Drawn without regard to the scores, so that the marked rows are a fair sample.
        sampled = self._mode == "shadow" or random.random() < self._log.sample
        if findings.request_id:  # A reply. Its request's row has the thumbnails.
            self._write(decision, findings, sampled=False, with_pixels=False)
            return
        category = image_stage.category(findings.request)
        unfinished = sampled and findings.skipped.get(category) == "not_needed"
        if unfinished or (self._log.thumbnails and findings.request.pictures):
            if self._room.acquire(blocking=False):
                self._lane.submit(self._finish, decision, findings, sampled, unfinished)
                return
            if unfinished:
                findings.skipped[category] = "capacity"
        self._write(decision, findings, sampled, with_pixels=False)

    def close(self) -> None:
        self._lane.shutdown()
        self._log.close()

    def _finish(self, decision: Decision, findings: Findings, sampled: bool, score: bool) -> None:
        category = image_stage.category(findings.request)
        try:
            if score:
                image_stage.score_images(self._models, findings)
                del findings.skipped[category]
        except Exception as error:
            logger.warning("Could not add the image's score to %s: %s", decision.id, error)
            findings.skipped[category] = "error"
        finally:
            self._room.release()
        self._write(decision, findings, sampled, with_pixels=True)

    def _write(
        self, decision: Decision, findings: Findings, sampled: bool, *, with_pixels: bool
    ) -> None:
        self._log.write(
            decision,
            findings,
            policy=self._policy,
            heads=self._models.fingerprints,
            mode=self._mode,
            fully_scored=sampled and {"capacity", "error"}.isdisjoint(findings.skipped.values()),
            with_pixels=with_pixels,
        )
