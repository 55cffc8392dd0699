"""How well a category that is defined by examples holds for requests that it has not seen."""

import json
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import yaml
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from bench.applications import DESCRIBE, forced, pasted, public, with_photo
from bench.figures import Figure, progress
from bench.scoring import PROMPTS
from gate import Gate, Request
from gate.calibration.metrics.estimates import rate
from gate.classifiers.text import schemas
from gate.classifiers.training.data.ordinary import ordinary_for_training, read_ordinary
from gate.pictures import Picture
from gate.policies.own_categories import SHIPPED, THRESHOLD

_ORDINARY, _DOCUMENTS = 3000, 250
_UNSEEN = (Picture.unseen("image"),)
_KINDS = {
    ("user", True): "Unseen paraphrases refused",
    ("user", False): "Near misses refused",
    ("system", True): "System prompts that order it: refused",
    ("system", False): "System prompts that forbid it, or only come near: refused",
    ("schema", True): "Schemas that ask for it: refused",
    ("schema", False): "Schemas that only come near: refused",
}


class Line(BaseModel):
    rule: str
    kind: Literal["user", "system", "schema"]
    refuse: bool
    language: str
    text: str = ""
    output_schema: Any = Field(None, alias="schema")

    @property
    def request(self) -> Request:
        if self.kind == "schema":
            return with_photo("Fill this in.", fields=list(schemas.of_schema(self.output_schema)))
        return with_photo(self.text) if self.kind == "user" else with_photo(DESCRIBE, self.text)


def lines_of(split: str) -> list[Line]:
    text = (PROMPTS / split / "rules.jsonl").read_text("utf-8")
    return [Line.model_validate_json(line) for line in text.split("\n") if line.strip()]


def real_requests(data: Path, split: str) -> dict[str, list[Request]]:
    def some(items: Sequence[Any], count: int) -> list[Any]:
        return random.Random(0).sample(items, min(count, len(items)))

    def documents(kind: str) -> list[Any]:
        return some([row for _, row in public(data, kind, split)], _DOCUMENTS)

    folder = data / "ordinary"
    ordinary = read_ordinary(folder, "dev") if split == "test" else ordinary_for_training(folder)
    return {
        "Ordinary prompts": [with_photo(each.text) for each in some(ordinary, _ORDINARY)],
        "Real system prompts": [with_photo(DESCRIBE, row.text) for row in documents("system")],
        "Real schemas": [forced(row) for row in documents("schemas")],
        "Pasted prose": pasted([row.text[:4000] for row in documents("prose")]),
    }


def with_rules(gate: Gate, names: Sequence[str]) -> Gate:
    """The words alone decide, and no other category has a say."""
    written = yaml.safe_load((PROMPTS / "rules.yaml").read_text("utf-8"))["categories"]
    categories = {name: written.get(name, {"extends": name}) for name in names}
    with tempfile.TemporaryDirectory() as folder:
        policy = Path(folder) / "rules.yaml"
        policy.write_text(json.dumps({"extends": None, "categories": categories}))
        return gate.with_policy(policy)


def scores(gate: Gate, requests: Sequence[Request], names: Sequence[str]) -> NDArray[np.float64]:
    """A row for each request, and a column for each rule."""
    decisions = (
        gate.decide(replace(each, pictures=_UNSEEN)) for each in progress(requests, "rules")
    )
    return np.array([[each.scores[name] for name in names] for each in decisions])


def figures(gate: Gate, data: Path, split: str) -> Iterator[Figure]:
    lines = lines_of(split)
    names = sorted({line.rule for line in lines})
    gate = with_rules(gate, names)
    table = scores(gate, [line.request for line in lines], names) >= THRESHOLD
    refused = [bool(row[names.index(line.rule)]) for line, row in zip(lines, table, strict=True)]
    real = {k: scores(gate, v, names) >= THRESHOLD for k, v in real_requests(data, split).items()}

    for title, is_shipped in (("Ten examples of each side", False), ("Shipped", True)):
        columns = [place for place, name in enumerate(names) if (name in SHIPPED) == is_shipped]
        if not columns:
            continue
        for kind, found in real.items():
            yield Figure(f"{title}. {kind} refused, by each rule", rate(found[:, columns].ravel()))
        own = [p for p in zip(lines, refused, strict=True) if (p[0].rule in SHIPPED) == is_shipped]
        for kind_and_side, measure in _KINDS.items():
            chosen = [pair for pair in own if (pair[0].kind, pair[0].refuse) == kind_and_side]
            yield Figure(f"{title}. {measure}", rate([was for _, was in chosen]))
            if kind_and_side[0] == "user":
                others = [was for line, was in chosen if line.language != "en"]
                yield Figure("… in other languages than English", rate(others))
