"""Joins labels to rows, so that each distinct request is one example."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from gate.calibration.data.labels import Labels
from gate.calibration.data.log_summary import LogSummary, Row
from gate.log.feedback import ANSWER


@dataclass(frozen=True, slots=True)
class Example:
    row: Row
    label: str
    is_random: bool


@dataclass(frozen=True)
class Conflict:
    ids: list[str]  # Of one request.
    labels: list[str]


@dataclass(frozen=True)
class Account:
    """What became of the labels. `random` and `picked` count distinct requests."""

    random: int
    random_answers: int
    picked: int
    repeats: int
    conflicts: list[Conflict]
    unknown_ids: list[str]
    set_aside: dict[str, int]
    assumed_random: dict[str, int]
    blank: int
    corrected: int


def join(labels: Labels, found: LogSummary) -> tuple[list[Example], list[Example], Account]:
    """The agreed examples, and the disputed ones that a random label calls answerable."""
    by_request: dict[str, list[Row]] = defaultdict(list)
    for decision in sorted(found.rows):
        by_request[found.rows[decision].request_hash].append(found.rows[decision])

    examples, disputed, conflicts, repeats = [], [], [], 0
    for rows in by_request.values():
        given = [(row, label) for row in rows for label in labels.by_id[row.id]]
        drawn = [(r, g.label) for r, g in given if g.source == "random" and r.is_traffic]
        row = drawn[0][0] if drawn else rows[0]  # The lowest id, which is as good as any.
        repeats += len(rows) - 1
        if len(names := {label.label for _, label in given}) == 1:
            examples.append(Example(row, names.pop(), bool(drawn)))
            continue
        conflicts.append(Conflict([row.id for row in rows], sorted(names)))
        if any(label == ANSWER for _, label in drawn):
            disputed.append(Example(row, ANSWER, True))

    random = [example for example in examples if example.is_random]
    return (
        examples,
        disputed,
        Account(
            random=len(random),
            random_answers=sum(example.label == ANSWER for example in random),
            picked=len(examples) - len(random),
            repeats=repeats,
            conflicts=conflicts,
            unknown_ids=sorted(labels.by_id.keys() - found.rows.keys() - found.set_aside.keys()),
            set_aside=dict(Counter(found.set_aside.values())),
            assumed_random=labels.assumed_random,
            blank=labels.blank,
            corrected=labels.corrected,
        ),
    )
