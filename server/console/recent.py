"""The newest decisions, read from the ends of the log's files."""

import heapq
import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import orjson
from pydantic import BaseModel

from gate.log import folder as log_folder
from gate.log.feedback import read_feedback

MAX_ROWS = 20_000
MAX_BYTES = 64 << 20
SHOWN = 100

_BLOCK = 1 << 18
_MAX_TEXT = 20_000

Row = dict[str, Any]


class Filters(BaseModel, extra="forbid"):
    action: str = ""
    category: str = ""
    task: str = ""
    text: str = ""
    label: Literal["", "labelled", "unlabelled"] = ""
    order: Literal["newest", "uncertain"] = "newest"


def recent(folder: Path, filters: Filters) -> dict[str, Any]:
    labels = read_feedback(log_folder.feedback_files(folder)).labels
    found: list[Row] = []
    searched, asked = 0, set()
    for row in islice(_newest_first(folder), MAX_ROWS):
        searched += 1
        row["label"] = labels[row["id"]].label if row["id"] in labels else None
        if filters.order == "uncertain":
            if _doubt(row) == math.inf or row.get("request_hash") in asked:
                continue
            asked.add(row.get("request_hash"))
        if _matches(row, filters) and not (row["label"] and filters.order == "uncertain"):
            found.append(row)
        if filters.order == "newest" and len(found) == SHOWN:
            break
    if filters.order == "uncertain":
        found = heapq.nsmallest(SHOWN, found, key=_doubt)
    return {"decisions": [_shortened(row) for row in found], "searched": searched}


def _matches(row: Row, filters: Filters) -> bool:
    wanted = filters.model_dump(include={"action", "category", "task"}, exclude_defaults=True)
    text = filters.text.strip().casefold()
    return (
        all(row.get(name) == value for name, value in wanted.items())
        and filters.label in ("", "labelled" if row["label"] else "unlabelled")
        and (not text or any(text in (row.get(k) or "").casefold() for k in ("id", "prompt")))
    )


def _doubt(row: Row) -> float:
    """How far, in logits, the nearest score is from refusing or from not refusing."""

    def logit(share: float) -> float:
        return math.log((share + 1e-9) / (1 - share + 1e-9))

    levels = row["thresholds"].items() if row.get("stage") == "request" else ()
    pairs = ((row["scores"].get(name), at.get("refuse")) for name, at in levels)
    gaps = (abs(logit(s) - logit(at)) for s, at in pairs if s is not None and at is not None)
    return min(gaps, default=math.inf)


def _shortened(row: Row) -> Row:
    long = (name for name in ("prompt", "system") if len(row.get(name) or "") > _MAX_TEXT)
    return row | {name: f"{row[name][:_MAX_TEXT]}…" for name in long}


def _newest_first(folder: Path) -> Iterator[Row]:
    budget = MAX_BYTES
    files = (_backwards(path) for path in log_folder.log_files(folder))
    for _, row, size in heapq.merge(*files, key=lambda entry: entry[0], reverse=True):
        if row:
            yield row
        if (budget := budget - size) < 0:
            return


def _backwards(path: Path) -> Iterator[tuple[str, Row | None, int]]:
    """Starts with the file's own time, so that a merge opens no file before it is needed."""
    with suppress(FileNotFoundError):
        status = path.stat()
        time = datetime.fromtimestamp(status.st_mtime + 1, UTC).isoformat()
        yield time, None, 0
        for line in _lines_backwards(path, status.st_size):
            try:
                row = orjson.loads(line)
                is_whole = row["v"] == log_folder.VERSION and row["id"] and "scores" in row
                time = str(row["time"])
            except (orjson.JSONDecodeError, KeyError, TypeError):  # Torn, or erased.
                is_whole = False
            yield time, row if is_whole else None, len(line)


def _lines_backwards(path: Path, end: int) -> Iterator[bytes]:
    rest = b""
    while end:
        start = max(end - max(_BLOCK, len(rest)), 0)
        with path.open("rb") as file:
            file.seek(start)
            rest, *lines = (file.read(end - start) + rest).split(b"\n")
        yield from reversed(lines)
        end = start
    yield rest
