"""All that the intent head is trained on."""

import random
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TypeVar

from gate.classifiers.training.data.application_examples import ApplicationExamples
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.data.intent_examples import Examples
from gate.classifiers.training.data.prompts import Prompt
from gate.classifiers.training.data.real_text import RealText

T = TypeVar("T")

_ORDINARY = 3000  # Drawn at random for each epoch.


class Corpus:
    """`applications` is the folder of real applications' text, if there is one."""

    def __init__(
        self,
        ordinary: Sequence[Prompt],
        applications: Path | None,
        seed: int,
        leave_out: Collection[str] = (),
    ) -> None:
        self.short = Examples(leave_out)
        self.real = RealText(applications, ordinary, random.Random(seed))
        self.long = ApplicationExamples(self.short, self.real, leave_out)

    def draw(self, rng: random.Random, short_share: float = 1) -> list[Example]:
        short = self.short.draw(rng, some(self.real.ordinary, _ORDINARY, rng))
        return some(short, int(short_share * len(short)), rng) + self.long.draw(rng)


def some(items: Sequence[T], count: int, rng: random.Random) -> list[T]:
    return rng.sample(items, min(count, len(items)))
