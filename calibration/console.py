"""Answers one of the console's questions, from standard input to standard output.

The server starts this as a process, so that no analysis takes a worker's memory or its time.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import orjson
from pydantic import BaseModel

from gate.calibration.data.labels import read_labels
from gate.calibration.data.log_summary import Row, some_rows
from gate.calibration.data.logs import Logs
from gate.calibration.data.sampling import draw
from gate.errors import GateError
from gate.policies.schema import Policy

_QUEUE = 100
_TRAFFIC = 20_000
_FIELDS = (
    *("id", "time", "task", "protocol", "mode", "stage", "action", "category", "rule"),
    *("scores", "thresholds", "images_seen", "prompt", "system", "thumbnails"),
)


class Question(BaseModel):
    about: Literal["queue", "tuning"]
    log_dir: Path
    heads: dict[str, str]
    policy: Policy
    max_false_refusal: float = 0.01
    confidence: float = 0.95


def queue(question: Question) -> dict[str, Any]:
    logs = Logs([question.log_dir])
    labels = read_labels((), logs.feedback)
    return {"decisions": draw(logs, labels, question.heads, _QUEUE, _FIELDS)}


def tuning(question: Question) -> dict[str, Any]:
    from gate.calibration.reports import notes
    from gate.calibration.thresholds.calibrate import calibrate, gather
    from gate.calibration.thresholds.guarantee import current_thresholds

    policy, evidence = question.policy, gather(Logs([question.log_dir]), (), question.heads)
    result = calibrate(evidence, policy, question.max_false_refusal, question.confidence)
    names = list(current_thresholds(policy))
    random = [example for example in evidence.examples if example.is_random]
    labelled = random or evidence.examples
    return result.to_dict() | {
        "message": notes.headline(result.guarantee),
        "notes": notes.notes(evidence, policy, result.guarantee, result.whole.categories),
        "traffic": _columns(policy, some_rows(evidence.logs, evidence.summary, _TRAFFIC), names),
        "labelled": _columns(policy, [example.row for example in labelled], names)
        | {"labels": [example.label for example in labelled], "is_random": bool(random)},
    }


def _columns(policy: Policy, rows: Sequence[Row], names: Sequence[str]) -> dict[str, Any]:
    """Enough for the page to replay any thresholds. A score that cannot refuse becomes null."""
    from gate.calibration.thresholds.refusing_scores import refusing_scores

    at_risk = refusing_scores(policy, rows, names)
    scores = dict(zip(names, at_risk.scores.T.tolist(), strict=True))
    return {"scores": scores, "fixed": at_risk.is_fixed.tolist()}


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(5)
    question = Question.model_validate_json(sys.stdin.buffer.read())
    try:
        answer = {"queue": queue, "tuning": tuning}[question.about](question)
    except GateError as error:
        print(error)
        sys.exit(2)
    sys.stdout.buffer.write(orjson.dumps(answer))


if __name__ == "__main__":
    main()
