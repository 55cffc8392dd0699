"""Asks the policy's own verdict which scores could have each request refused."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gate.calibration.data.log_summary import Row
from gate.policies import verdict
from gate.policies.retuning import retuned
from gate.policies.schema import Policy


@dataclass(frozen=True)
class RefusingScores:
    scores: NDArray[np.float64]  # A column for each category; -inf where it cannot refuse.
    is_fixed: NDArray[np.bool_]  # Refused under any thresholds, as by a phrase or the judge.
    is_unknown: NDArray[np.bool_]  # A score that was left out might refuse it.


def refusing_scores(
    policy: Policy, rows: Sequence[Row], categories: Sequence[str]
) -> RefusingScores:
    always = retuned(policy, dict.fromkeys(policy.category_names, 0.0))
    never = retuned(policy, dict.fromkeys(policy.category_names, None))
    found = RefusingScores(
        np.full((len(rows), len(categories)), -np.inf), *np.zeros((2, len(rows)), bool)
    )
    for index, row in enumerate(rows):
        scores, hits = verdict.carried_over(policy, row.scores, row.hits)
        scores.update(dict.fromkeys(row.left_out, 1.0))
        if (worst := verdict.decide(always, row.task, scores, hits)).action == "refuse":
            levels = policy.thresholds_for(row.task)
            for column, name in enumerate(categories):
                if name in worst.concerns and "refuse" in levels[name]:
                    found.scores[index, column] = row.scores.get(name, -np.inf)
                    found.is_unknown[index] |= name in row.left_out
            if hits or policy.judge:
                spared = verdict.decide(never, row.task, scores, hits)
                found.is_fixed[index] = spared.action == "refuse"
        if verdict.JUDGE not in scores and verdict.needs_judge(never, row.task, scores, hits):
            found.is_unknown[index] = True
    return found


def is_refused(policy: Policy, rows: Sequence[Row]) -> NDArray[np.bool_]:
    """By the scores that were logged."""
    verdicts = (
        verdict.decide(policy, row.task, *verdict.carried_over(policy, row.scores, row.hits))
        for row in rows
    )
    return np.array([each.action == "refuse" for each in verdicts], bool)
