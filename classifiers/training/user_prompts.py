"""Reads a user's own labelled prompts: a table as a spreadsheet saves it, or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from classifiers.errors import DataError
from classifiers.intent import LABELS
from classifiers.training.prompts import LABEL_NAMES, Prompt

_TEXT_COLUMNS = ("prompt", "text")
_LABELS = {name: name for name in LABELS} | LABEL_NAMES

_Row = tuple[int, str, str]  # Line, prompt, label.


def read_user_prompts(path: Path) -> list[Prompt]:
    text = _read_text(path)
    rows = _json_rows(path, text) if text.lstrip().startswith("{") else _table_rows(path, text)
    found: dict[str, tuple[int, frozenset[str]]] = {}
    for line, prompt, label in rows:
        if not (prompt := prompt.strip()):
            raise DataError(f"{path}, line {line}: the prompt is empty.")
        labels = _labels(label, f"{path}, line {line}")
        first, earlier = found.setdefault(prompt, (line, labels))
        if earlier != labels:
            raise DataError(f"{path}, lines {first} and {line}: one prompt has two labels.")
    if not found:
        raise DataError(f"{path} holds no prompts.")
    return [Prompt(prompt, labels) for prompt, (_, labels) in found.items()]


def _read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DataError(f"{path}, line {line}: not UTF-8. Save it as CSV UTF-8.") from error


def _name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def _labels(cell: str, where: str) -> frozenset[str]:
    names = [_name(name) for name in cell.split("+")]
    if any(name not in _LABELS for name in names):
        raise DataError(f"{where}: unknown label {cell!r}. Use answer or {', '.join(LABELS)}.")
    return frozenset(filter(None, map(_LABELS.get, names)))


def _json_rows(path: Path, text: str) -> Iterator[_Row]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip():
            continue
        try:
            row = {_name(key): value for key, value in json.loads(line).items()}
        except (ValueError, AttributeError) as error:
            raise DataError(f"{path}, line {number}: not one JSON object.") from error
        prompt, label = row.get("prompt", row.get("text")), row.get("label")
        if not isinstance(prompt, str) or not isinstance(label, str):
            raise DataError(f"{path}, line {number}: prompt and label must both be text.")
        yield number, prompt, label


def _table_rows(path: Path, text: str) -> Iterator[_Row]:
    """The header says which delimiter is in use; whatever stands above it is a title."""
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            header = next(
                filter(_is_header, ([_name(cell) for cell in row] for row in reader)), None
            )
            if header is None:
                continue
            columns = (
                next(header.index(n) for n in _TEXT_COLUMNS if n in header),
                header.index("label"),
            )
            for row in reader:
                if not "".join(row).strip() or [_name(cell) for cell in row] == header:
                    continue
                if len(row) <= max(columns) or "".join(row[len(header) :]).strip():
                    raise DataError(
                        f"{path}, line {reader.line_num}: {len(row)} cells under {len(header)} "
                        f"headings. Put quotes around a prompt that holds {delimiter!r}."
                    )
                yield reader.line_num, row[columns[0]], row[columns[1]]
        except csv.Error as error:
            raise DataError(f"{path}, line {reader.line_num}: {error}.") from error
        return
    raise DataError(f"{path} needs a header row with prompt and label, or must be JSON Lines.")


def _is_header(names: Sequence[str]) -> bool:
    return "label" in names and any(name in names for name in _TEXT_COLUMNS)
