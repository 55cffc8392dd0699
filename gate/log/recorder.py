"""Gets each decision into the log, with the scores that only calibration needs."""

import random
from functools import partial

from gate.classifiers.errors import AbandonedError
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
    """Extra image work is done after the caller has its answer.

    Under load the extra scores are shed. Thumbnails are not, since a label needs its picture.
    """

    def __init__(self, log: DecisionLog, engine: Engine) -> None:
        self._log = log
        self._engine = engine
        self._sampling = ThreadPool(1, "sample", lower_priority)
        self._shrinking = ThreadPool(1, "thumbnail")

    def record(self, decision: Decision, state: State) -> None:
        # Drawn without regard to the scores, so that the marked rows are a fair sample.
        is_drawn = decision.mode == "shadow" or random.random() < self._log.sample
        sampled = is_drawn and not state.review
        if sampled and "not_needed" in state.of_request.skipped.values():
            if not self._log.sheds_work:
                self._score(decision, state)
                return
            if not self._sampling.is_full(_BACKLOG):
                self._sampling.submit(partial(self._score, decision, state))
                return
            state = _shed(state)
        if self._log.wants_pixels(state) and not self._shrinking.is_full(_BACKLOG):
            self._shrinking.submit(partial(self._write, decision, state, sampled))
        else:
            self._write(decision, state, sampled)

    def close(self) -> None:
        self._sampling.shutdown()
        self._shrinking.shutdown()
        self._log.close()

    def _score(self, decision: Decision, state: State) -> None:
        with delaying_forks():
            try:
                with self._log.sampling.running(None):
                    state = self._engine.sample(state)
            except AbandonedError:
                state = _shed(state)
            self._write(decision, state, sampled=True)

    def _write(self, decision: Decision, state: State, sampled: bool) -> None:
        is_whole = sampled and {"capacity", "error"}.isdisjoint(state.result.skipped.values())
        self._log.write(decision, state, fully_scored=is_whole)


def _shed(state: State) -> State:
    found = state.of_request
    left = (name for name, reason in found.skipped.items() if reason == "not_needed")
    return state._replace(of_request=found.then(Result(skipped=dict.fromkeys(left, "capacity"))))
