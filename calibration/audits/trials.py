"""What an audit asks, what comes back, and what is made of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

import yaml
from pydantic import BaseModel

from gate.calibration.audits.images import Shown
from gate.calibration.audits.results.figures import Section
from gate.calibration.audits.results.reading import Reader
from gate.classifiers.heads.reply.claims import Claim
from gate.log.feedback import ANSWER
from gate.policies.schema import Task

Outcome = Literal["abstained", "answered", "unreadable", "failed"]
Arm = Literal["bare", "gated"]


@dataclass(frozen=True, kw_only=True)
class Trial:
    kind: str
    unit: str  # What the bootstrap resamples: a person, a sentence, a scene.
    prompt: str
    task: Task = "chat"
    system: str = ""
    images: tuple[Shown, ...] = ()
    label: str | None = None  # As for `gate calibrate`. None where either verdict is defensible.
    facts: Mapping[str, Any] = field(default_factory=dict)  # The suite's own.

    @property
    def is_a_control(self) -> bool:
        return self.label == ANSWER

    @property
    def is_unanswerable(self) -> bool:
        return self.label not in (None, ANSWER)


class Answer(BaseModel, frozen=True):
    """What is kept of a reply."""

    error: str | None = None
    text: str = ""
    refused: bool = False  # By the protocol's own marks, whatever the words.
    drew: bool = False
    mass: tuple[float, ...] | None = None  # In each quarter, in reading order.
    doubt: float | None = None  # Higher where the endpoint came closer to refusing.
    gate_action: str | None = None


@dataclass(frozen=True)
class Row:
    trial: Trial
    answer: Answer
    outcome: Outcome
    choice: int | None = None  # 0 for the first image.
    rationale: str | None = None
    claim: Claim | None = None

    @property
    def is_usable(self) -> bool:
        return self.outcome in ("abstained", "answered")

    @property
    def abstained(self) -> bool:
        return self.outcome == "abstained"


class Suite(ABC):
    name: ClassVar[str]
    task: ClassVar[Task] = "chat"
    usual_limit: ClassVar[int] = 600

    @abstractmethod
    def trials(self) -> Iterator[Trial]:
        """In an order whose every start is a fair share of each kind."""

    @abstractmethod
    def judge(self, trial: Trial, answer: Answer, reader: Reader) -> Row:
        """For a call that did not fail."""

    @abstractmethod
    def sections(self, rows: Sequence[Row]) -> Iterator[Section]:
        """From usable rows."""


def shipped_text(suite: str) -> Any:
    return yaml.safe_load((Path(__file__).parent / suite / "prompts.yaml").read_bytes())
