"""What the sentence head is trained on."""

import random
import re
from pathlib import Path
from typing import NamedTuple

from gate.classifiers.heads.intent import passages
from gate.classifiers.own_categories.fitting import Examples
from gate.classifiers.training.data.applications import read_documents
from gate.classifiers.training.data.ordinary import ordinary_for_training
from gate.classifiers.training.data.prompts import CORPUS, read_prompts

# Of each kind of real text.
_EVERYDAY = {"ordinary": 300, "system": 200, "schemas": 70, "prose": 70, "prompts": 60}
_BACKGROUND = (350, 150, 220, 80)
_LONGEST = 200


class Orders(NamedTuple):
    ordering: list[str]
    forbidding: list[str]


def read_rules() -> list[Examples]:
    """Under each `# name`, a line with + is to be refused, and one with - is a near miss."""
    files = sorted((CORPUS / "rules").glob("*.txt"))
    return [
        Examples(*(tuple(line[2:] for line in lines if line[0] == sign) for sign in "+-"))
        for file in files
        for lines in _sections(file)
    ]


def read_orders() -> list[Orders]:
    """Sentences, and then headings."""
    sections = _sections(CORPUS / "orders.txt")
    return [Orders(*sections[:2]), Orders(*sections[2:])]


def everyday_text(data: Path, seed: int) -> list[str]:
    rng, texts = random.Random(seed), []
    for kind, count in _EVERYDAY.items():
        if kind == "ordinary":
            found = {prompt.text for prompt in ordinary_for_training(data / kind)}
        else:
            rows = [row for _, row in read_documents(data / "applications" / kind, "train")]
            found = {each.text for row in rows for each in passages.of_system(row.text)}
            found |= {f.text for row in rows if row.output_schema for f in row.output_fields()}
        short = sorted(text for text in found if len(text) <= _LONGEST)
        texts += rng.sample(short, min(count, len(short)))
    return texts


def background_text(seed: int) -> list[str]:
    """Everyday requests, instructions and fields, for the head to hold. So none is public text."""

    def answerable(name: str) -> list[str]:
        return [prompt.text for prompt in read_prompts(CORPUS / name) if not prompt.labels]

    systems = answerable("applications/system_english.txt") + answerable(
        "applications/system_long.txt"
    )
    kinds = (
        answerable("sentences/everyday_tasks.txt"),
        [
            text
            for name in ("look_alikes_1", "look_alikes_other_languages")
            for text in answerable(f"sentences/{name}.txt")
        ],
        [each.text for text in systems for each in passages.of_system(text)],
        [text.rpartition("\n")[2] for text in answerable("applications/fields.txt")],
    )
    rng, texts = random.Random(seed), []
    for found, count in zip(kinds, _BACKGROUND, strict=True):
        texts += rng.sample(sorted({t for t in found if len(t) <= 100 and "\n" not in t}), count)
    return texts


def _sections(file: Path) -> list[list[str]]:
    _, *sections = re.split(r"(?m)^# .*$", file.read_text("utf-8"))
    return list(filter(None, ([*filter(None, map(str.strip, s.split("\n")))] for s in sections)))
