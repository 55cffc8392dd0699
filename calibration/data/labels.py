"""Reads labels from users' files and from feedback."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from gate.calibration.errors import CalibrationError
from gate.classifiers.tables import is_summary, plain_name, read_table
from gate.log.feedback import SOURCES, VERSION, Label, Source, label_names, read_feedback
from gate.policies.errors import suggest

_COLUMNS = [("id", "decision_id", "x_gate_decision_id"), ("label",)]


@dataclass
class Labels:
    by_id: dict[str, list[Label]] = field(default_factory=lambda: defaultdict(list))
    values: dict[str, str] = field(default_factory=dict)  # Of a column that slices the result.
    assumed_random: dict[str, int] = field(default_factory=dict)  # By file.
    blank: int = 0
    corrected: int = 0
    torn_lines: int = 0


def read_labels(
    files: Iterable[Path], feedback: Iterable[Path], by: str = "", known: Sequence[str] = ()
) -> Labels:
    given = read_feedback(feedback)
    labels = Labels(corrected=given.corrected, torn_lines=given.torn_lines)
    for label in given.labels.values():
        labels.by_id[label.id].append(label)
    for path in files:
        _read_file(path, by, known or label_names(), labels)
    return labels


def _read_file(path: Path, by: str, known: Sequence[str], labels: Labels) -> None:
    optional = [("source",), ("v",), (by,) if by else ()]
    rows = read_table(path, _COLUMNS, optional, ascii_only=not by)
    for line, (decision, label, source, version, value) in rows:
        place, decision = f"{path}, line {line}", decision.strip().lower()
        if is_summary(decision):
            continue
        if not label.strip():
            labels.blank += 1
            continue
        if not (decision and decision.isprintable()):
            raise CalibrationError(f"{place}: the label has no decision id beside it.")
        if version.strip() not in ("", str(VERSION), f"{VERSION}.0", f"{VERSION},0"):
            raise CalibrationError(f"{place}: this release reads labels of version {VERSION}.")
        if not source.strip():
            labels.assumed_random[str(path)] = labels.assumed_random.get(str(path), 0) + 1
        source = one_of(SOURCES, source.strip() or "random", "source", place)
        label = one_of(known, label, "label", place)
        labels.by_id[decision].append(Label(decision, label, cast(Source, source)))
        if value.strip():
            labels.values[decision] = value.strip()


def one_of(known: Sequence[str], cell: str, column: str, place: str) -> str:
    if (name := plain_name(cell)) not in known:
        raise CalibrationError(f"{place}: {cell[:60]!a} is not a {column}. {suggest(name, known)}.")
    return name
