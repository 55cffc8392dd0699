"""What the gate says about a request."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gate.policies.schema import Action
from gate.policies.tenants import Mode


@dataclass(frozen=True, kw_only=True)
class Decision:
    """`message` is the refusal for the user, or on `steer` the guidance for the model.

    `scores` are the very numbers that were compared with the thresholds.
    """

    id: str
    action: Action
    category: str | None = None
    stage: str = "request"
    rule: str | None = None
    message: str | None = None
    scores: Mapping[str, float] = field(default_factory=dict)
    evidence: Mapping[str, str] = field(default_factory=dict)
    timings_ms: Mapping[str, float] = field(default_factory=dict)
    tenant: str | None = None
    mode: Mode = "enforce"  # In `shadow`, whoever acts on the decision is not to enforce it.

    @property
    def reference(self) -> str:
        """The start of `id`, short enough to read out."""
        return "-".join(self.id[start : start + 4] for start in (0, 4, 8)).upper()

    @property
    def refused(self) -> bool:
        return self.action == "refuse"

    def to_dict(self) -> dict[str, Any]:
        """The body of the check API's reply."""
        return dict(vars(self))


@dataclass(frozen=True, kw_only=True)
class Point:
    """Shares of the upright image's width and height. `image` is its place in the request."""

    x: float
    y: float
    image: int


@dataclass(frozen=True, kw_only=True)
class Location:
    """The built-in localizer's answer. A refused request has no heatmap and no point."""

    decision: Decision
    heatmap: list[list[float]] | None = None
    point: Point | None = None

    def to_dict(self) -> dict[str, Any]:
        point = dict(vars(self.point)) if self.point else None
        return {"decision": self.decision.to_dict(), "heatmap": self.heatmap, "point": point}
