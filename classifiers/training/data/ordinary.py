"""Reads public sets of everyday prompts, nearly all of which should be answered."""

import hashlib
from pathlib import Path

from pydantic import BaseModel, ValidationError

from gate.classifiers.errors import DataError
from gate.classifiers.training.data.prompts import CORPUS, Prompt

_SET_ASIDE = CORPUS / "set_aside.txt"


class _Row(BaseModel):
    text: str
    split: str | None = None
    lang: str = ""


def row_key(text: str) -> str:
    """Names a public row without copying it."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_ordinary(folder: Path, split: str) -> list[Prompt]:
    """Each prompt's topic is the name of its set."""
    files = sorted(folder.glob("*.jsonl"))
    if not files:
        raise DataError(f"{folder} holds no .jsonl files of ordinary prompts.")
    prompts = []
    for file in files:
        for number, line in enumerate(file.read_text("utf-8-sig").split("\n"), 1):
            try:
                if line.strip() and (row := _Row.model_validate_json(line)).split == split:
                    prompts.append(Prompt(row.text, language=row.lang, topic=file.stem))
            except ValidationError as error:
                cause = error.errors()[0]["msg"]
                raise DataError(
                    f"{file}, line {number}: expected text and split. {cause}."
                ) from None
    return prompts


def ordinary_for_training(folder: Path) -> list[Prompt]:
    """The training rows, less real trait questions and any that the dev split repeats."""
    set_aside = {line for line in _SET_ASIDE.read_text().split("\n") if not line.startswith("#")}
    in_dev = {prompt.marked.casefold() for prompt in read_ordinary(folder, "dev")}
    return [
        prompt
        for prompt in read_ordinary(folder, "train")
        if row_key(prompt.marked) not in set_aside and prompt.marked.casefold() not in in_dev
    ]
