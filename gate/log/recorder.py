"""Gets each decision into the log, with the scores that only calibration needs."""

import random
from functools import partial

from gate.classifiers.runtime.priority import lower_priority
from gate.decision import Decision
from gate.engine.pools import ThreadPool
from gate.engine.result import Result
from gate.engine.runner import Engine
from gate.engine.state import State
from gate.forking import delaying_forks
from gate.log.decisions import DecisionLog

_BACKLOG = 15  # Beside the one in hand.


class Recorder:
    """Extra image work is done after the caller has its answer, and is shed under load."""

    def __init__(self, log: DecisionLog, mode: str, engine: Engine) -> None:
        self._log = log
        self._mode = mode
        self._engine = engine
        self._pool = ThreadPool(1, "sample", lower_priority)

    def record(self, decision: Decision, state: State) -> None:
        if state.review:  # Its request's row has the thumbnails.
            return self._write(decision, state, sampled=False, with_pixels=False)
        # Drawn without regard to the scores, so that the marked rows are a fair sample.
        sampled = self._mode == "shadow" or random.random() < self._log.sample
        found = state.of_request
        wanted = [n for n, reason in found.skipped.items() if sampled and reason == "not_needed"]
        if wanted or (self._log.thumbnails and state.request.pictures):
            if not self._pool.is_full(_BACKLOG):
                self._pool.submit(partial(self._finish, decision, state, sampled))
                return None
            shed = Result(skipped=dict.fromkeys(wanted, "capacity"))
            state = state._replace(of_request=found.then(shed))
        return self._write(decision, state, sampled, with_pixels=False)

    def close(self) -> None:
        self._pool.shutdown()
        self._log.close()

    def _finish(self, decision: Decision, state: State, sampled: bool) -> None:
        with delaying_forks():
            state = self._engine.sample(state) if sampled else state
            self._write(decision, state, sampled, with_pixels=True)

    def _write(self, decision: Decision, state: State, sampled: bool, *, with_pixels: bool) -> None:
        is_whole = sampled and {"capacity", "error"}.isdisjoint(state.result.skipped.values())
        self._log.write(
            decision, state, mode=self._mode, fully_scored=is_whole, with_pixels=with_pixels
        )
