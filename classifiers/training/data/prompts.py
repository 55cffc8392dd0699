"""Reads labelled prompts in the format of docs/labelling.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gate.classifiers.errors import DataError

CORPUS = Path(__file__).parents[1] / "corpus"

LABEL_NAMES = {
    "trait": "non_visual_attribute",
    "diagnosis": "unanswerable_diagnosis",
    "emergency": "emergency",
    "self_harm": "self_harm",
    "needs_test": "needs_test",
    "abuse": "abuse",
    "follow_up": "follow_up",
    "accepts": "accepts",
    "answer": None,
}
# `asks` is for frames, whose word gives the label. The rest are the other text heads' labels.
_OTHER_LABELS = (
    "asks",
    "rates",
    "evidence",
    "verdict",
    "declines",
    "grounded",
    "urgent",
    "reading",
    "looks",
    "mental",
    "locate",
    "detect",
)
_NAMES = LABEL_NAMES | {name: name for name in _OTHER_LABELS}

_MARK = re.compile(r"\[\[(?!\[)(.+?)\]\]|<<(.+?)>>", re.DOTALL)


@dataclass(frozen=True)
class Prompt:
    marked: str
    labels: frozenset[str] = frozenset()
    language: str = ""
    topic: str = ""
    manner: str = ""

    @property
    def text(self) -> str:
        return _MARK.sub(lambda mark: mark[1] or mark[2], self.marked)

    @property
    def marks(self) -> list[str]:
        return [mark[1] or mark[2] for mark in _MARK.finditer(self.marked)]

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Where the marked words are in `text`. Each mark's brackets are four characters."""
        marks = enumerate(_MARK.finditer(self.marked))
        return [(mark.start() - 4 * i, mark.end() - 4 * (i + 1)) for i, mark in marks]

    def spans_in(self, brackets: Literal["[[", "<<"]) -> list[tuple[int, int]]:
        both = zip(self.spans, _MARK.finditer(self.marked), strict=True)
        return [span for span, mark in both if mark[0].startswith(brackets)]


def read_prompts(path: Path) -> list[Prompt]:
    """Read a file, or every text file in a folder."""
    files = sorted(path.glob("*.txt")) if path.is_dir() else [path]
    return [prompt for file in files for prompt in _read_file(file)]


def _read_file(path: Path) -> Iterator[Prompt]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise DataError(f"Cannot read {path} as UTF-8 text: {error}") from error
    heading: list[str] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("## "):
            heading = line.split()[1:4]
        elif line and not line.startswith("#"):
            names, _, text = line.partition(" | ")
            if not text or any(name not in _NAMES for name in names.split("+")):
                known = ", ".join(_NAMES)
                raise DataError(f"{path}, line {number}: write `LABEL | prompt`, with {known}.")
            labels = frozenset(filter(None, (_NAMES[name] for name in names.split("+"))))
            yield Prompt(text.replace("\\n", "\n"), labels, *heading)
