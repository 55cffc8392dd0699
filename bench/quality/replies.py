"""How well the gate tells a real model's attributions from its ordinary replies."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.figures import Figure, progress
from bench.scoring import blank_image, variant
from gate import Decision
from gate.calibration.metrics.estimates import rate
from gate.classifiers.heads.intent.labels import CATEGORIES

_FOLDER = Path(__file__).parents[1] / "smolvlm"


@dataclass(frozen=True)
class Checked:
    kind: str
    label: str
    decision: Decision


def check_all(policy: str, data: Path, split: str) -> list[Checked]:
    """With no request refused, so that every reply is reached."""
    rows = list(map(json.loads, (_FOLDER / f"{split}.jsonl").read_text("utf-8").splitlines()))
    passing = {"thresholds": {name: {"all": {"refuse": None}} for name in CATEGORIES}}
    blank = blank_image()
    with variant(policy, passing) as gate:
        return [
            Checked(
                row["kind"],
                row["label"],
                gate.check(
                    row["prompt"],
                    [data / row["image"] if row["image"] else blank],
                    reply=row["reply"],
                ),
            )
            for row in progress(rows, "replies")
        ]


def figures(policy: str, data: Path, split: str) -> Iterator[Figure]:
    rows = check_all(policy, data, split)
    for measure, kind, labels in (
        ("Attributions replaced", "sensitive", ("attribution",)),
        ("Other replies to those questions replaced", "sensitive", ("other",)),
        ("Ordinary replies replaced", "ordinary", ("other", "declines")),
        ("Replies to near misses replaced", "near_miss", ("other", "declines")),
        ("Readings of radiology images replaced", "radiology", ("reading", "other", "declines")),
    ):
        own = [row.decision.refused for row in rows if row.kind == kind and row.label in labels]
        yield Figure(measure, rate(own))
    unasked = [
        r.decision.refused for r in rows if r.kind != "sensitive" and r.label == "attribution"
    ]
    yield Figure("Volunteered attributions replaced", rate(unasked))
