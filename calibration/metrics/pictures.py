"""Labelled requests as the picture head leaves them, and as examples for its own score."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from gate.calibration.data.examples import Example
from gate.classifiers.heads.picture.content import PERSON
from gate.log.feedback import ANSWER
from gate.policies.categories import people_categories
from gate.policies.pictures import outcome
from gate.policies.schema import Policy


def as_decided(policy: Policy, example: Example) -> Example:
    """A question about a lab report is rightly answered, however high its words score."""
    scores = example.row.scores
    if PERSON not in scores:
        return example
    spared = {n: 0.0 for n in people_categories() if outcome(policy, scores, n) != "stands"}
    return replace(example, row=replace(example.row, scores=scores | spared))


def about_pictures(examples: Iterable[Example]) -> Iterator[Example]:
    """Those whose images were looked at. A request that should be refused counts as a person's."""
    for example in examples:
        if PERSON in example.row.scores and example.label in (ANSWER, *people_categories()):
            yield example if example.label == ANSWER else replace(example, label=PERSON)
