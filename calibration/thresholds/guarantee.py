"""Chooses thresholds from the random sample, or says what stands in the way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gate.calibration.data.examples import Example
from gate.calibration.data.log_summary import LogSummary
from gate.calibration.thresholds.order_statistics import choose, cuts_allowed, requests_needed
from gate.calibration.thresholds.refusing_scores import refusing_scores
from gate.log.feedback import ANSWER
from gate.policies.retuning import refusing_tasks
from gate.policies.schema import Policy


@dataclass(frozen=True, kw_only=True)
class Guarantee:
    max_false_refusal: float
    confidence: float
    holds: bool
    thresholds: dict[str, float]
    answers: int  # The random, answerable requests that it rests on.
    sampled_only: bool = False
    always_refused: int  # Of those: by a phrase, the judge, or a score of 1.
    unscored: int  # Of those: counted as refused, since a score was left out.
    more_answers_needed: int


def current_thresholds(policy: Policy) -> dict[str, float]:
    """Each category has one, for all the tasks on which it refuses. Of several, the highest."""
    by_category = {name: refusing_tasks(policy, name).values() for name in policy.category_names}
    return {name: max(levels) for name, levels in by_category.items() if levels}


def guarantee(
    policy: Policy, examples: Sequence[Example], found: LogSummary, rate: float, confidence: float
) -> Guarantee:
    refusing = {
        (task, name) for name in policy.category_names for task in refusing_tasks(policy, name)
    }
    seen = {name for _, name in refusing & found.applies}
    current = {name: at for name, at in current_thresholds(policy).items() if name in seen}
    random = [example for example in examples if example.is_random]
    answers = [example for example in random if example.label == ANSWER]
    sampled = [example for example in answers if example.row.is_sampled]

    # A request without one of its scores counts as refused, which is fair but can cost too much.
    # The sampled ones have every score, but are fewer. Trying both takes half the risk for each.
    shared = 1 - (1 - confidence) / 2
    has_choice = requests_needed(1, rate, shared) <= len(sampled) < len(answers)
    if not (has_choice and refusing & found.left_out):
        return _attempt(policy, answers, random, current, rate, confidence)
    result = _attempt(policy, answers, random, current, rate, shared)
    if 2 * result.unscored > cuts_allowed(len(answers), rate, shared):
        other = _attempt(policy, sampled, random, current, rate, shared)
        if other.holds or not result.holds:
            result = replace(other, sampled_only=True)
    return replace(result, confidence=confidence)


def _attempt(
    policy: Policy,
    answers: Sequence[Example],
    random: Sequence[Example],
    current: dict[str, float],
    rate: float,
    confidence: float,
) -> Guarantee:
    names = list(current)
    at_risk = refusing_scores(policy, [example.row for example in answers], names)
    is_fixed = at_risk.is_fixed | (at_risk.scores >= 1).any(axis=1)
    is_lost = is_fixed | at_risk.is_unknown
    needed = requests_needed(int(is_lost.sum()) + 1, rate, confidence)

    chosen = None
    if names:
        positives = []
        for name in names:
            scores = refusing_scores(
                policy, [e.row for e in random if e.label == name], [name]
            ).scores
            positives.append(scores[scores >= 0])
        answerable = np.where(is_lost[:, None], 1.0, at_risk.scores)
        chosen = choose(answerable, positives, np.array([*current.values()]), rate, confidence)
    return Guarantee(
        max_false_refusal=rate,
        confidence=confidence,
        holds=chosen is not None,
        thresholds=dict(zip(names, chosen, strict=True)) if chosen else {},
        answers=len(answers),
        always_refused=int(is_fixed.sum()),
        unscored=int((is_lost & ~is_fixed).sum()),
        more_answers_needed=max(needed - len(answers), 0) if names else 0,
    )
