"""Answers one of the console's questions, from standard input to standard output.

The server starts this as a process, so that no analysis takes a worker's memory or its time.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any, Literal

import orjson
from pydantic import BaseModel

from gate.calibration.data import browsing
from gate.calibration.data.filters import Filters
from gate.calibration.data.labels import read_labels
from gate.calibration.data.log_summary import Row, some_rows
from gate.calibration.data.logs import Logs
from gate.calibration.data.sampling import draw
from gate.errors import GateError
from gate.log import search
from gate.policies.retuning import refusing_tasks
from gate.policies.schema import Policy, Task

_TRAFFIC = 20_000


class Question(BaseModel):
    about: Literal["decisions", "queue", "tuning"]
    log_dir: Path
    heads: dict[str, str]
    policy: Policy
    tenant: str | None = None
    filters: Filters = Filters()
    max_false_refusal: float = 0.01
    confidence: float = 0.95

    @property
    def logs(self) -> Logs:
        return Logs([self.log_dir], tenant=self.tenant, categories=self.policy.category_names)


def decisions(question: Question) -> dict[str, Any]:
    logs, filters = question.logs, question.filters
    if found := search.find(question.log_dir, filters.text)[-browsing.PAGE :]:
        return {"decisions": browsing.described(logs, found, found), "by_id": True}
    return browsing.page(logs, filters)


def queue(question: Question) -> dict[str, Any]:
    logs = question.logs
    drawn = draw(logs, read_labels((), logs.feedback), question.heads, browsing.PAGE, ["id"])
    rows = browsing.shown(logs, [row["id"] for row in drawn])
    return {"decisions": rows, "logged": len(rows) or browsing.logged(logs)}


def tuning(question: Question) -> dict[str, Any]:
    from gate.calibration.reports import notes
    from gate.calibration.thresholds.calibrate import calibrate, gather
    from gate.calibration.thresholds.guarantee import current_thresholds

    policy, evidence = question.policy, gather(question.logs, (), question.heads)
    result = calibrate(evidence, policy, question.max_false_refusal, question.confidence)
    names = list(current_thresholds(policy))
    random = [example for example in evidence.examples if example.is_random]
    labelled = random or evidence.examples
    seen = evidence.summary.applies
    return result.to_dict() | {
        "message": notes.headline(result.guarantee),
        "notes": notes.notes(evidence, policy, result.guarantee, result.whole.categories),
        "policy": policy.fingerprint,
        "dials": [dial for name in names for dial in _dials(policy, name, seen)],
        "traffic": _columns(policy, some_rows(evidence.logs, evidence.summary, _TRAFFIC), names),
        "labelled": _columns(policy, [example.row for example in labelled], names)
        | {"labels": [example.label for example in labelled], "is_random": bool(random)},
    }


def _dials(policy: Policy, name: str, seen: Container[tuple[Task, str]]) -> list[dict[str, Any]]:
    """One for each threshold that the category has. None if the log has no such score."""
    by_level = defaultdict(list)
    for task, level in refusing_tasks(policy, name).items():
        by_level[level].append(task)
    if not any((task, name) in seen for tasks in by_level.values() for task in tasks):
        return []
    return [
        {"name": name, "tasks": tasks, "in_force": level, "is_whole": len(by_level) == 1}
        for level, tasks in by_level.items()
    ]


def _columns(policy: Policy, rows: Sequence[Row], names: Sequence[str]) -> dict[str, Any]:
    """Enough for the page to replay any thresholds. A score that cannot refuse becomes null."""
    from gate.calibration.thresholds.refusing_scores import refusing_scores

    at_risk = refusing_scores(policy, rows, names)
    scores = dict(zip(names, at_risk.scores.T.tolist(), strict=True))
    flags = {"fixed": at_risk.is_fixed.tolist(), "unscored": at_risk.is_unknown.tolist()}
    return {"scores": scores, "tasks": [row.task for row in rows], **flags}


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(5)
    if not (asked := sys.stdin.buffer.read()):  # The server has gone.
        return
    question = Question.model_validate_json(asked)
    try:
        answer = {"decisions": decisions, "queue": queue, "tuning": tuning}[question.about](
            question
        )
    except GateError as error:
        print(error)
        sys.exit(2)
    sys.stdout.buffer.write(orjson.dumps(answer))


if __name__ == "__main__":
    main()
