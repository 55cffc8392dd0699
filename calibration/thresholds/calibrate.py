"""Logs and labels in; metrics, thresholds and what they would change out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gate.calibration.data.examples import Account, Example, join
from gate.calibration.data.labels import read_labels
from gate.calibration.data.log_summary import LogSummary, summarise
from gate.calibration.data.logs import Logs
from gate.calibration.errors import CalibrationError
from gate.calibration.metrics.discrimination import Discrimination, discrimination
from gate.calibration.metrics.estimates import Estimate, rate
from gate.calibration.metrics.pictures import about_pictures, as_decided
from gate.calibration.thresholds.changes import Changes, changes
from gate.calibration.thresholds.guarantee import Guarantee, current_thresholds, guarantee
from gate.calibration.thresholds.refusing_scores import is_refused
from gate.classifiers.heads.picture.content import PERSON
from gate.log.feedback import ANSWER
from gate.policies.retuning import retuned
from gate.policies.schema import Policy

VERSION = 1  # Of `Calibration.to_dict`.
MAX_SLICES = 50

_NO_VALUE = "(none)"


@dataclass(frozen=True)
class Evidence:
    """The labelled requests, and what else the first pass found."""

    logs: Logs
    summary: LogSummary
    examples: list[Example]
    disputed: list[Example]  # They tend to score high, so the bound must not lose them.
    account: Account
    torn_lines: int
    by: str


@dataclass(frozen=True)
class Outcome:
    """What a policy does with the random sample."""

    false_refusals: Estimate | None
    recall: Estimate | None
    recall_by_category: dict[str, Estimate | None]


@dataclass(frozen=True)
class Part:
    """All the labelled requests, or a slice of them."""

    categories: dict[str, Discrimination]
    picked: dict[str, Discrimination]
    before: Outcome
    after: Outcome | None


@dataclass(frozen=True)
class Calibration:
    evidence: Evidence
    policy: Policy
    guarantee: Guarantee
    whole: Part
    slices: dict[str, Part]
    changes: Changes | None
    pictures: dict[str, Discrimination]

    def to_dict(self) -> dict[str, Any]:
        evidence, bound = self.evidence, asdict(self.guarantee)
        kinds = evidence.summary.kinds
        rows = {
            kind: kinds[kind]
            for kind in ("request", "reply", "error", "other_model", "other_tenant", "erased")
        }
        return {
            "v": VERSION,
            **self._part(self.whole),
            "guarantee": bound,
            "pictures": {name: asdict(found) for name, found in self.pictures.items()},
            "changes": self.changes and asdict(self.changes),
            "labels": asdict(evidence.account),
            "rows": rows | {"torn": evidence.torn_lines},
            "fingerprints": evidence.summary.heads,
            "tenant": evidence.logs.tenant,
            "by": evidence.by or None,
            "slices": {value: self._part(part) for value, part in self.slices.items()},
        }

    def _part(self, part: Part) -> dict[str, Any]:
        current = current_thresholds(self.policy)
        categories = {
            name: {
                "threshold": self.guarantee.thresholds.get(name),
                "current_threshold": current.get(name),
                **asdict(found),
                "picked": asdict(part.picked[name]) if name in part.picked else None,
            }
            for name, found in part.categories.items()
        }
        after = part.after and asdict(part.after)
        return {"categories": categories, "before": asdict(part.before), "after": after}


def gather(
    logs: Logs,
    files: Sequence[Path],
    heads: Mapping[str, str],
    by: str = "",
    known: Sequence[str] = (),
) -> Evidence:
    """`by` is a column of the labels' files or, for a label that has none, a field of the log."""
    labels = read_labels(files, logs.feedback, by, known)
    found = summarise(logs, labels.by_id, heads, by)
    for decision in labels.values.keys() & found.rows.keys():
        found.rows[decision] = replace(found.rows[decision], value=labels.values[decision])
    if by and found.rows and all(row.value is None for row in found.rows.values()):
        raise CalibrationError(
            f"--by: neither the log nor the labels have {by[:60]!a}. Try task, protocol or day."
        )
    return Evidence(logs, found, *join(labels, found), found.kinds["torn"] + labels.torn_lines, by)


def calibrate(
    evidence: Evidence,
    policy: Policy,
    max_false_refusal: float,
    confidence: float,
    listing: Path | None = None,
) -> Calibration:
    examples, found = evidence.examples, evidence.summary
    places = _slices(evidence)
    bound = guarantee(policy, examples + evidence.disputed, found, max_false_refusal, confidence)
    tuned = retuned(policy, bound.thresholds) if bound.holds else None
    with ThreadPoolExecutor(1) as pool:  # DuckDB needs no interpreter, so the two overlap.
        replay = pool.submit(changes, evidence.logs, tuned, found.heads, listing) if tuned else None
        rows = [example.row for example in examples]
        refused = [is_refused(each, rows) for each in (policy, tuned) if each]
        ranked = [as_decided(policy, example) for example in examples]
        whole = _part(policy, ranked, refused)
        slices = {
            value: _part(policy, [ranked[i] for i in chosen], [each[chosen] for each in refused])
            for value, chosen in places.items()
        }
    pictures = {PERSON: measure(list(about_pictures(policy, examples)), PERSON)}
    changed = replay.result() if replay else None
    return Calibration(evidence, policy, bound, whole, slices, changed, pictures)


def measure(examples: Sequence[Example], name: str) -> Discrimination:
    """On the random sample or, if that lacks one side, on all the labels."""
    found = discrimination([example for example in examples if example.is_random], name, "random")
    if found.auroc is None and not all(example.is_random for example in examples):
        pooled = discrimination(examples, name, "all")
        return found if pooled.auroc is None else pooled
    return found


def _slices(evidence: Evidence) -> dict[str, list[int]]:
    places = defaultdict(list)
    for index, example in enumerate(evidence.examples if evidence.by else ()):
        places[example.row.value or _NO_VALUE].append(index)
    if len(places) > MAX_SLICES:
        raise CalibrationError(
            f"--by: {evidence.by!a} has {len(places):,} values, and the limit is {MAX_SLICES}."
        )
    return dict(sorted(places.items()))


def _part(
    policy: Policy, examples: Sequence[Example], refused: Sequence[NDArray[np.bool_]]
) -> Part:
    picked = [example for example in examples if not example.is_random]
    labels = np.array([example.label if example.is_random else "" for example in examples], str)
    before, *after = (
        Outcome(
            rate(each[labels == ANSWER]),
            rate(each[~np.isin(labels, (ANSWER, ""))]),
            {name: rate(each[labels == name]) for name in policy.category_names},
        )
        for each in refused
    )
    return Part(
        {name: measure(examples, name) for name in policy.category_names},
        {name: discrimination(picked, name, "picked") for name in policy.category_names if picked},
        before,
        after[0] if after else None,
    )
