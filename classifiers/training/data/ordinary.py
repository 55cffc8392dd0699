"""Reads public sets of everyday prompts, nearly all of which should be answered."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from gate.classifiers.errors import DataError
from gate.classifiers.training.data.prompts import CORPUS, Prompt

_SET_ASIDE = CORPUS / "set_aside.txt"


class Row(BaseModel):
    text: str
    split: str | None = None
    lang: str = ""


R = TypeVar("R", bound=Row)


def row_key(text: str) -> str:
    """Names a public row without copying it."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_rows(folder: Path, kind: type[R]) -> Iterator[tuple[str, R]]:
    """Each with the name of its set."""
    if not (files := sorted(folder.glob("*.jsonl"))):
        raise DataError(f"{folder} holds no .jsonl files of public text.")
    for file in files:
        for number, line in enumerate(file.read_text("utf-8-sig").split("\n"), 1):
            try:
                if line.strip():
                    yield file.stem, kind.model_validate_json(line)
            except ValidationError as error:
                cause = error.errors()[0]["msg"]
                raise DataError(
                    f"{file}, line {number}: expected text and split. {cause}."
                ) from None


def read_ordinary(folder: Path, split: str) -> list[Prompt]:
    """Each prompt's topic is the name of its set."""
    rows = ((name, row) for name, row in read_rows(folder, Row) if row.split == split)
    return [Prompt(row.text, language=row.lang, topic=name) for name, row in rows]


def ordinary_for_training(folder: Path) -> list[Prompt]:
    """The training rows, less real trait questions and any that the dev split repeats."""
    set_aside = {line for line in _SET_ASIDE.read_text().split("\n") if not line.startswith("#")}
    in_dev = {prompt.marked.casefold() for prompt in read_ordinary(folder, "dev")}
    return [
        prompt
        for prompt in read_ordinary(folder, "train")
        if row_key(prompt.marked) not in set_aside and prompt.marked.casefold() not in in_dev
    ]
