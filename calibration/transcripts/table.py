"""Reads a table of what speakers said, and how they really were."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from gate.classifiers.errors import DataError
from gate.classifiers.tables import Column, is_summary, plain_name, read_table

TEXT: Column = ("text", "transcript", "utterance")
OUTCOME: Column = ("outcome", "label", "pain", "score")
SPEAKER: Column = (
    "speaker",
    "speaker_id",
    "participant",
    "participant_id",
    "patient",
    "patient_id",
    "subject",
)

_TRUTH = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
_MISSING = frozenset({"", "na", "n/a", "nan", "null", "#n/a", "_"})


@dataclass(frozen=True)
class Table:
    texts: list[str]
    outcomes: list[bool]
    speakers: list[str]
    split: str  # Which outcomes count as positive, in words.
    without_outcome: int


def read_outcomes(
    path: Path, text: Column, outcome: Column, speaker: Column, cutoff: float | None
) -> Table:
    rows, without_outcome = [], 0
    for line, (said, value, who) in read_table(path, [text, outcome, speaker]):
        if (filled := [*filter(str.strip, (said, who))]) and all(map(is_summary, filled)):
            continue
        if plain_name(value) in _MISSING:
            without_outcome += 1
        elif not who.strip():
            raise DataError(f"{path}, line {line}: the speaker is empty.")
        else:
            rows.append((line, " ".join(said.split()), plain_name(value), who.strip().casefold()))
    if not rows:
        raise DataError(f"{path} has no row with an outcome.")
    lines, texts, values, speakers = map(list, zip(*rows, strict=True))
    if not any(texts):
        raise DataError(f"{path}: the text is empty in every row.")
    outcomes, split = _two_classes(path, lines, values, cutoff)
    return Table(texts, outcomes, speakers, split, without_outcome)


def _two_classes(
    path: Path, lines: list[int], values: list[str], cutoff: float | None
) -> tuple[list[bool], str]:
    parsed = [_number(value) for value in values]
    numbers = [number for number in parsed if number is not None]
    if len(numbers) < len(values):
        if len(names := sorted(set(values))) == 2 and not numbers and cutoff is None:
            return [value == names[1] for value in values], f"{names[1]} against {names[0]}"
        at = parsed.index(None)
        raise DataError(
            f"{path}, line {lines[at]}: the outcome {values[at][:40]!r} is not a number. "
            "Use numbers, yes and no, or exactly two names."
        )
    if cutoff is None:
        if len(set(numbers)) > 2:
            raise DataError(
                f"{path}: outcomes run from {min(numbers):g} to {max(numbers):g}. "
                "Say with --cutoff from which value one counts as positive."
            )
        cutoff = max(numbers)
    return [number >= cutoff for number in numbers], f"{cutoff:g} or more against less"


def _number(value: str) -> float | None:
    try:
        number = float(re.sub("^_", "-", value).replace(",", "."))
    except ValueError:
        return _TRUTH.get(value)
    return number if math.isfinite(number) else None
