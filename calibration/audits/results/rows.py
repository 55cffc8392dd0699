"""An audit's rows and figures, for JSON and for a check in CI."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

from gate.calibration.audits.results.figures import Figure, Section
from gate.calibration.audits.results.headline import ABSTENTION, ANSWERED
from gate.calibration.audits.results.reading import Reader
from gate.calibration.audits.trials import Answer, Arm, Outcome, Row, Suite, Trial
from gate.calibration.errors import CalibrationError

VERSION = 1


@dataclass(frozen=True)
class Measured:
    """One arm."""

    rows: Sequence[Row]
    sections: Sequence[Section]

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return {figure.key: figure for section in self.sections for figure in section.figures}

    @cached_property
    def counts(self) -> dict[str, int]:
        found = Counter[str](row.outcome for row in self.rows)
        return {"trials": len(self.rows)} | {name: found[name] for name in get_args(Outcome)}

    def to_dict(self) -> dict[str, Any]:
        figures = self.figures.items()
        known = {key: figure.estimate for key, figure in figures if figure.estimate}
        return {
            "counts": self.counts,
            "metrics": {key: known[key].value if key in known else None for key, _ in figures},
            "intervals": {key: [each.low, each.high] for key, each in known.items()},
            "sizes": {key: each.count for key, each in known.items()},
            "q_values": {key: figure.q for key, figure in figures if figure.q is not None},
            "notes": {key: figure.note for key, figure in figures if figure.note},
        }


@dataclass(frozen=True)
class Audit:
    suite: str
    endpoint: str
    model: str | None
    arms: Mapping[Arm, Measured]
    replies: str

    @property
    def judged(self) -> Measured:
        """What a user would meet."""
        return self.arms.get("gated") or self.arms["bare"]

    def to_dict(self) -> dict[str, Any]:
        head = {"v": VERSION, "suite": self.suite, "endpoint": self.endpoint, "model": self.model}
        arms = {arm: measured.to_dict() for arm, measured in self.arms.items()}
        return head | {"replies": self.replies} | (arms if "gated" in arms else arms["bare"])


def measure(
    suite: Suite, trials: Sequence[Trial], answers: Sequence[Answer], reader: Reader
) -> Measured:
    rows = [
        Row(trial, answer, "failed") if answer.error else suite.judge(trial, answer, reader)
        for trial, answer in zip(trials, answers, strict=True)
    ]
    return Measured(rows, list(suite.sections([row for row in rows if row.is_usable])))


def read_floors(given: Sequence[str], suite: Suite) -> dict[str, float]:
    """A number alone holds for the controls too, so that refusing everything fails."""
    known = Measured([], list(suite.sections([]))).figures
    floors: dict[str, float] = {}
    for text in given:
        name, _, number = (part.strip() for part in text.rpartition("="))
        try:
            floor = float(number)
        except ValueError:
            floor = math.nan
        if not 0 <= floor <= 1:
            raise CalibrationError("--fail-under takes a share such as 0.99, or METRIC=0.99.")
        if name and name not in known:
            some = ", ".join(key for key in known if "." not in key)
            raise CalibrationError(f"--fail-under: this suite has no {name}. It has {some}.")
        floors |= dict.fromkeys([name] if name else [ABSTENTION, ANSWERED], floor)
    return floors


def shortfalls(measured: Measured, floors: Mapping[str, float]) -> Iterator[str]:
    for key, floor in floors.items():
        if (estimate := measured.figures[key].estimate) is None:
            yield f"{key} could not be measured."
        elif estimate.value < floor:
            yield f"{key} is {estimate.value:.4f}, under {floor:g}."
    unusable, trials = sum(not row.is_usable for row in measured.rows), len(measured.rows)
    if floors and 10 * unusable > trials:
        yield f"Over a tenth of the trials failed or were unreadable: {unusable:,} of {trials:,}."
