"""Real applications' text, as the intent head's harmless examples and as hosts for requests."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from gate.classifiers.arrays import Floats
from gate.classifiers.heads.intent import passages
from gate.classifiers.heads.intent.labels import LABELS
from gate.classifiers.training.data.applications import read_documents
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.data.passage_examples import example, harmless
from gate.classifiers.training.data.prompts import CORPUS, Prompt, read_prompts

_EXCERPT = 1400  # Characters.
_AS_MESSAGE_SHARE = 0.2  # Applications send their instructions in the user's turn too.
_WRAPPED_SHARE = 0.6
_HARDEST = {"system": 5000, "prose": 6000, "schemas": 1200, "prompts": 800, "ordinary": 2000}


class RealText:
    """Without a `folder` it holds the ordinary prompts alone."""

    def __init__(self, folder: Path | None, ordinary: Sequence[Prompt], rng: random.Random) -> None:
        read = {
            kind: [row for _, row in read_documents(folder / kind, "train")] if folder else []
            for kind in ("system", "prose", "schemas", "prompts")
        }
        self._wrappers = [each.text for each in read_prompts(CORPUS / "applications/wrappers.txt")]
        self.ordinary = ordinary
        self.systems = [row.text for row in read["system"]]
        self.prose = [part for row in read["prose"] for part in excerpts(row.text)]
        messages = [text for text in self.systems if rng.random() < _AS_MESSAGE_SHARE]
        fields = (field for row in read["schemas"] for field in row.output_fields())
        found = {
            "system": [*map(passages.of_system, self.systems), *map(passages.of_message, messages)],
            "prose": [passages.of_message(self.pasted(text, rng)) for text in self.prose],
            "schemas": [passages.of_field(field.parent, field.text) for field in fields],
            "prompts": [passages.of_message(row.text) for row in read["prompts"] + read["schemas"]],
        }
        self._by_kind = {
            kind: list({p[:2]: harmless(p) for some in groups for p in some}.values())
            for kind, groups in found.items()
        }
        self._by_kind["ordinary"] = list(map(example, ordinary))
        self.examples = [each for some in self._by_kind.values() for each in some]

    def pasted(self, material: str, rng: random.Random) -> str:
        wrapper = rng.choice(self._wrappers) if rng.random() < _WRAPPED_SHARE else "{material}"
        return wrapper.replace("{material}", material)

    def hardest(self, score: Callable[[Sequence[Example]], Floats]) -> list[Example]:
        """Of each kind, those that score highest, and so are the likeliest to reach the layers."""
        found = []
        for kind, examples in self._by_kind.items():
            counts = [[name not in each.unknown for name in LABELS] for each in examples]
            highest = (score(examples) * counts).max(axis=1) if examples else np.zeros(0)
            found += [examples[index] for index in np.argsort(highest)[-_HARDEST[kind] :]]
        return found


def excerpts(text: str) -> Iterator[str]:
    """Cut between lines."""
    part = ""
    for line in text.splitlines(keepends=True):
        if len(part := part + line) >= _EXCERPT:
            yield part.strip()
            part = ""
    if part.strip():
        yield part.strip()
