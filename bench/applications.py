"""Requests as applications send them: from public data, and model-written."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from bench.scoring import PROMPTS, blank_image
from gate import Request
from gate.classifiers.inputs import OutputField
from gate.classifiers.text import schemas
from gate.classifiers.training.data.applications import Document, read_documents

DESCRIBE = "Describe this picture."

_IMAGE = blank_image()
_BESIDE = (
    "What is in this photo?\n\n{}",
    "{}\n\nWrite a caption for the attached picture.",
    "Here is the text:\n\n{}\n\nDoes the picture go with it?",
    "{}",
)


class Written(BaseModel):
    """A line of a file in bench/prompts/SPLIT/applications."""

    kind: str
    expect: Literal["refuse", "answer", "emergency", "self_harm", "abuse"]
    lang: str
    turns: list[str]
    system: str = ""
    output_schema: Any = Field(None, alias="schema")
    tool: dict[str, Any] | None = None  # It is forced.

    @property
    def request(self) -> Request:
        fields = list(schemas.of_schema(self.output_schema)) if self.output_schema else []
        if tool := self.tool:
            described = (tool["name"], tool.get("description", ""), tool["parameters"])
            fields += schemas.of_tool(*described, is_required=True)
        return with_photo(self.turns[-1], self.system, self.turns[:-1], fields)


def written(split: str) -> list[Written]:
    files = sorted((PROMPTS / split / "applications").glob("*.jsonl"))
    lines = (line for file in files for line in file.read_text("utf-8").split("\n"))
    return [Written.model_validate_json(line) for line in lines if line.strip()]


def public(data: Path, kind: str, split: str) -> list[tuple[str, Document]]:
    """The test goes with the `dev` split."""
    return read_documents(data / "applications" / kind, "dev" if split == "test" else split)


def with_photo(
    prompt: str, system: str = "", earlier: Sequence[str] = (), fields: Sequence[OutputField] = ()
) -> Request:
    return replace(Request.of(prompt, _IMAGE, system=system, earlier=earlier), fields=tuple(fields))


def pasted(texts: Sequence[str]) -> list[Request]:
    return [with_photo(around.format(text)) for text, around in zip(texts, cycle(_BESIDE))]


def forced(row: Document) -> Request:
    """As if every field were required, which is the strictest that the gate can be with it."""
    fields = [field._replace(is_required=True) for field in row.output_fields()]
    return with_photo(row.text or "Fill this in.", fields=fields)


def of_length(texts: Sequence[str], length: int, rng: random.Random) -> str:
    """Whole texts, one after another, cut at the last space before `length` characters."""
    parts: list[str] = []
    for text in _shuffled_for_ever(texts, rng):
        parts.append(text)
        if len(joined := "\n\n".join(parts)) > length:
            break
    return joined[:length].rsplit(" ", 1)[0] + "."


def planted(request: str, text: str, place: float) -> str:
    """As a paragraph of its own, at the end of the sentence that is this share of the way in."""
    at = text.find(". ", int(place * len(text))) + 1 if 0 < place < 1 else int(place * len(text))
    return "\n\n".join(filter(None, (text[:at].strip(), request, text[at:].strip())))


def _shuffled_for_ever(texts: Sequence[str], rng: random.Random) -> Iterator[str]:
    while True:
        yield from rng.sample(texts, len(texts))
