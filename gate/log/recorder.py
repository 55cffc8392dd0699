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
        sampled, found = is_drawn and not state.review, state.of_request
        if wanted := [n for n, why in found.skipped.items() if sampled and why == "not_needed"]:
            if not self._log.sheds_work:
                self._score(decision, state)
                return
            if not self._sampling.is_full(_BACKLOG):
                self._sampling.submit(partial(self._score, decision, state))
                return
            shed = Result(skipped=dict.fromkeys(wanted, "capacity"))
            state = state._replace(of_request=found.then(shed))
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
            self._write(decision, self._engine.sample(state), sampled=True)

    def _write(self, decision: Decision, state: State, sampled: bool) -> None:
        is_whole = sampled and {"capacity", "error"}.isdisjoint(state.result.skipped.values())
        self._log.write(decision, state, fully_scored=is_whole)
