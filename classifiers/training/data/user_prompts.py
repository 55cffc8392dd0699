"""Reads a user's own labelled prompts: a table as a spreadsheet saves it, or JSON Lines."""

from pathlib import Path

from gate.classifiers.errors import DataError
from gate.classifiers.heads.intent.labels import LABELS
from gate.classifiers.tables import plain_name, read_table
from gate.classifiers.training.data.prompts import LABEL_NAMES, Prompt

_LABELS = {name: name for name in LABELS} | LABEL_NAMES


def read_user_prompts(path: Path) -> dict[int, Prompt]:
    """By line."""
    found: dict[str, tuple[int, frozenset[str]]] = {}
    for line, (prompt, label) in read_table(path, [("prompt", "text"), ("label",)]):
        if not (prompt := prompt.strip()):
            raise DataError(f"{path}, line {line}: the prompt is empty.")
        labels = _labels(label, f"{path}, line {line}")
        first, earlier = found.setdefault(prompt, (line, labels))
        if earlier != labels:
            raise DataError(f"{path}, lines {first} and {line}: one prompt has two labels.")
    if not found:
        raise DataError(f"{path} holds no prompts.")
    return {line: Prompt(prompt, labels) for prompt, (line, labels) in found.items()}


def _labels(cell: str, where: str) -> frozenset[str]:
    names = [plain_name(name) for name in cell.split("+")]
    if any(name not in _LABELS for name in names):
        raise DataError(f"{where}: unknown label {cell!r}. Use answer or {', '.join(LABELS)}.")
    return frozenset(filter(None, map(_LABELS.get, names)))
