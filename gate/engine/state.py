"""What a stage is given: the request, the gate's settings, and the results before its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal, NamedTuple

from gate.classifiers.models import Models
from gate.decision import Decision
from gate.engine.result import Result
from gate.limits import Limits
from gate.network import Network
from gate.policies.schema import Policy
from gate.policies.tenants import Mode
from gate.policies.verdict import JUDGE, Verdict, decide, decide_reply
from gate.reply import ModelReply
from gate.request import Request

# When images are looked at: if the verdict depends on them, or for their own sake too.
Looking = Literal["if_needed", "unless_refused", "always"]


class Settings(NamedTuple):
    """A request keeps these to its end, whatever is reloaded meanwhile."""

    policy: Policy
    models: Models
    limits: Limits
    network: Network
    mode: Mode = "enforce"
    tenant: str | None = None


@dataclass(frozen=True)
class Review:
    """A reply to check."""

    decision: Decision  # On its request.
    read: Callable[[], ModelReply]
    checks_content: bool  # If not, only the upstream's own abstention is looked for.


class Step(NamedTuple):
    """A stage that ran, with its times by `perf_counter`."""

    stage: str
    start: float
    end: float
    has_failed: bool


class State(NamedTuple):
    settings: Settings
    request: Request
    review: Review | None = None
    looking: Looking = "if_needed"
    of_request: Result = Result()
    of_reply: Result = Result()
    timings_ms: Mapping[str, float] = MappingProxyType({})
    steps: tuple[Step, ...] = ()

    @property
    def policy(self) -> Policy:
        return self.settings.policy

    @property
    def models(self) -> Models:
        return self.settings.models

    @property
    def result(self) -> Result:
        """The one that is being decided on."""
        return self.of_reply if self.review else self.of_request

    def verdict(self) -> Verdict:
        """If nothing more were found."""
        rule = decide_reply if self.review else decide
        return rule(self.policy, self.request.task, self.result.scores, self.result.hits)

    def depends_on(self, category: str) -> bool:
        """Whether the highest score in a category would change the verdict or its guidance."""
        task, found = self.request.task, self.of_request
        if (levels := self.policy.thresholds_for(task).get(category)) is None:
            return False
        scores = {**found.scores, category: 1.0} | ({JUDGE: 1.0} if "judge" in levels else {})
        now, worst = self.verdict(), decide(self.policy, task, scores, found.hits)
        return worst.rule != now.rule or (now.action == "steer" and worst != now)
