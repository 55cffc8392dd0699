"""Labelled requests as the picture head leaves them, and as examples for its own score."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from gate.calibration.data.examples import Example
from gate.classifiers.heads.picture.content import PERSON
from gate.log.feedback import ANSWER
from gate.policies.pictures import outcome
from gate.policies.schema import TASKS, Policy


def as_decided(policy: Policy, example: Example) -> Example:
    """With its scores as the policy would use them.

    A question about a lab report is rightly answered, however high its words score. And where the
    policy acts on a category for other tasks only, this task's scores say nothing about it.
    """
    row = example.row
    used = {name for task in TASKS for name in policy.thresholds_for(task)}
    idle = used.difference(policy.thresholds_for(row.task))
    scores = {name: score for name, score in row.scores.items() if name not in idle}
    if PERSON in scores:
        about_people = filter(scores.__contains__, policy.people_categories)
        scores |= {n: 0.0 for n in about_people if outcome(policy, row.scores, n) != "stands"}
    left_out = [name for name in row.left_out if name not in idle]
    return replace(example, row=replace(row, scores=scores, left_out=left_out))


def about_pictures(policy: Policy, examples: Iterable[Example]) -> Iterator[Example]:
    """Those whose images were looked at. A request that should be refused counts as a person's."""
    for example in examples:
        if PERSON in example.row.scores and example.label in (ANSWER, *policy.people_categories):
            yield example if example.label == ANSWER else replace(example, label=PERSON)
