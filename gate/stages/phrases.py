"""Finds the operator's phrases in the prompt."""

from gate.engine.result import Result
from gate.engine.stage import Stage
from gate.engine.state import State
from gate.policies.verdict import phrase_hits


class Phrases(Stage):
    purposes = ("request", "reply")
    timing = None

    def applies(self, state: State) -> bool:
        policy = state.policy
        return bool(policy.always_refuse or policy.always_allow or policy.judge)

    def is_quick(self, state: State) -> bool:
        return True

    def run(self, state: State) -> Result:
        request = state.request
        return Result(hits=tuple(phrase_hits(state.policy, request.prompt, request.sought)))
