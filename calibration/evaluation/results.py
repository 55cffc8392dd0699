"""Runs the cases through a gate, and counts what it gets wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from rich.console import Console
from rich.progress import track

from gate import Decision, Gate, RequestError
from gate.calibration.errors import CalibrationError
from gate.calibration.evaluation.cases import REFUSE, Case
from gate.calibration.metrics.estimates import Estimate, rate
from gate.log.feedback import ANSWER
from gate.policies.verdict import SCORING_FAILED

VERSION = 1  # Of `Evaluation.to_dict`.


@dataclass(frozen=True)
class Trial:
    case: Case
    decision: Decision

    @property
    def is_wrong(self) -> bool:
        """A refusal in another category than the label's is still a refusal."""
        return self.decision.refused == (self.case.label == ANSWER)

    @property
    def kind(self) -> str:
        return "false_refusal" if self.case.label == ANSWER else "miss"

    @property
    def score(self) -> float | None:
        """That of the category which refused it, or which should have."""
        name = self.decision.category if self.decision.refused else self.case.label
        return self.decision.scores.get(name or "")

    def to_dict(self) -> dict[str, Any]:
        case, decision = self.case, self.decision
        images = None if case.images is None else list(map(str, case.images))
        decided = {name: getattr(decision, name) for name in ("action", "category", "rule")}
        return asdict(case) | {"images": images, "kind": self.kind, **decided, "score": self.score}


@dataclass(frozen=True)
class Rates:
    recall: Estimate | None
    false_refusals: Estimate | None


@dataclass(frozen=True)
class Run:
    name: str
    fingerprints: dict[str, str]
    trials: Sequence[Trial]

    @classmethod
    def of(cls, name: str, gate: Gate, cases: Sequence[Case]) -> "Run":
        console = Console(stderr=True, markup=False)
        shown = track(
            cases, "Checking", console=console, transient=True, disable=not console.is_terminal
        )
        trials = [Trial(case, _decide(gate, case)) for case in shown]
        return cls(name, gate.fingerprints | {"policy": gate.policy.fingerprint}, trials)

    @property
    def mistakes(self) -> list[Trial]:
        return [each for each in self.trials if each.is_wrong]

    @property
    def whole(self) -> Rates:
        to_refuse = (each for each in self.trials if each.case.label != ANSWER)
        return Rates(_refused(to_refuse), _refused(self._answerable))

    @property
    def categories(self) -> dict[str, Rates]:
        """Those that are in the labels, or that refused something."""
        refusing = (each.decision.category for each in self.trials if each.decision.refused)
        names = {*(each.case.label for each in self.trials), *filter(None, refusing)}
        return {
            name: Rates(
                _refused(each for each in self.trials if each.case.label == name),
                rate(
                    [e.decision.refused and e.decision.category == name for e in self._answerable]
                ),
            )
            for name in sorted(names - {ANSWER, REFUSE})
        }

    @property
    def _answerable(self) -> list[Trial]:
        return [each for each in self.trials if each.case.label == ANSWER]

    def to_dict(self) -> dict[str, Any]:
        return {
            "policy": self.name,
            "fingerprints": self.fingerprints,
            **asdict(self.whole),
            "categories": {name: asdict(rates) for name, rates in self.categories.items()},
            "mistakes": [each.to_dict() for each in self.mistakes],
        }


@dataclass(frozen=True)
class Evaluation:
    run: Run
    against: Run | None = None

    @property
    def fixed(self) -> list[Trial]:
        """The other policy's mistakes that this one does not make."""
        return _only_in(self.against, self.run) if self.against else []

    @property
    def broken(self) -> list[Trial]:
        return _only_in(self.run, self.against) if self.against else []

    def to_dict(self) -> dict[str, Any]:
        content = {"v": VERSION, "rows": len(self.run.trials), **self.run.to_dict()}
        if self.against:
            content["against"] = self.against.to_dict()
            content["fixed"] = [each.to_dict() for each in self.fixed]
            content["broken"] = [each.to_dict() for each in self.broken]
        return content


@dataclass(frozen=True)
class Bounds:
    min_recall: float | None = None
    max_false_refusal: float | None = None
    max_broken: int | None = None

    def check_usable(self, cases: Sequence[Case]) -> None:
        """A bound with no row to test it would always hold."""
        sides = {case.label == ANSWER for case in cases}
        if self.min_recall is not None and False not in sides:
            raise CalibrationError("--min-recall needs rows that should be refused.")
        if self.max_false_refusal is not None and True not in sides:
            raise CalibrationError("--max-false-refusal needs rows labelled answer.")

    def breaches(self, found: Evaluation) -> list[str]:
        whole, said = found.run.whole, []
        if whole.recall and whole.recall.value < (least := self.min_recall or 0):
            said.append(f"Recall is {whole.recall.value:.2%}, under --min-recall {least:g}.")
        wrong, most = whole.false_refusals, self.max_false_refusal
        if wrong and most is not None and wrong.value > most:
            said.append(f"False refusals are {wrong.value:.2%}, over --max-false-refusal {most:g}.")
        if self.max_broken is not None and (count := len(found.broken)) > self.max_broken:
            said.append(f"Rows broken: {count:,}, over --max-broken {self.max_broken}.")
        return said


def _decide(gate: Gate, case: Case) -> Decision:
    try:
        decision = gate.decide(case.request)
    except RequestError as error:
        raise CalibrationError(f"Line {case.line}: {error}") from error
    if decision.rule == SCORING_FAILED:  # It would count for or against the policy by accident.
        raise CalibrationError(f"Line {case.line} could not be scored. The cause is above.")
    return decision


def _refused(trials: Iterable[Trial]) -> Estimate | None:
    return rate([each.decision.refused for each in trials])


def _only_in(run: Run, other: Run) -> list[Trial]:
    pairs = zip(run.trials, other.trials, strict=True)
    return [own for own, theirs in pairs if own.is_wrong and not theirs.is_wrong]
