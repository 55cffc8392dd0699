"""Labels for decisions, kept beside the log. docs/calibration.md describes the format."""

import gzip
import os
import secrets
import threading
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Final, Literal, get_args

import orjson

from gate.errors import LogError
from gate.log.folder import FEEDBACK_FOLDER
from gate.policies.categories import category_names
from gate.policies.schema import Policy
from gate.policies.verdict import ABSTAINED

Source = Literal["random", "picked"]

VERSION = 1
ANSWER: Final = "answer"
SOURCES: tuple[Source, ...] = get_args(Source)


def label_names(*policies: Policy) -> list[str]:
    own = dict.fromkeys(name for policy in policies for name in policy.categories)
    return [ANSWER, *category_names(), "custom", ABSTAINED, *own]


@dataclass(frozen=True, slots=True)
class Label:
    id: str
    label: str
    source: Source


class FeedbackLog:
    """Unlike a decision, a label is a person's work: it is on the disk before `add` returns."""

    def __init__(self, log_folder: Path) -> None:
        self._folder = log_folder / FEEDBACK_FOLDER
        self._lock = threading.Lock()
        self._writer = _new_name()

    def add(self, label: Label) -> None:
        with self._lock:
            now = datetime.now(UTC)
            row = {"v": VERSION, "time": now.isoformat(timespec="microseconds"), **asdict(label)}
            path = self._folder / f"feedback-{now:%Y%m%d}-{self._writer}.jsonl"
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                with open(path, "ab", opener=lambda p, flags: os.open(p, flags, 0o640)) as file:
                    file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                self._writer = _new_name()  # A torn line would spoil the next one too.
                raise LogError(f"Cannot store the label: {error.strerror}.") from error


@dataclass(frozen=True)
class Feedback:
    labels: dict[str, Label]
    corrected: int
    torn_lines: int


def read_feedback(files: Iterable[Path]) -> Feedback:
    """An id's latest label stands. Once drawn at random, it stays in the random sample."""
    rows = [row for path in files for row in _rows(path)]
    labels: dict[str, Label] = {}
    corrected = set()
    for _, label in sorted(filter(None, rows), key=lambda row: row[0]):
        before = labels.get(label.id, label)
        if before.label != label.label:
            corrected.add(label.id)
        source: Source = "random" if before.source == "random" else label.source
        labels[label.id] = Label(label.id, label.label, source)
    return Feedback(labels, len(corrected), rows.count(None))


def _rows(path: Path) -> Iterator[tuple[str, Label] | None]:
    try:
        data = path.read_bytes()
        lines = (gzip.decompress(data) if path.suffix == ".gz" else data).splitlines()
    except FileNotFoundError:  # It was past its retention.
        return
    except (OSError, EOFError, zlib.error) as error:
        raise LogError(f"Cannot read {path}: {error}.") from error
    for line in filter(bytes.strip, lines):
        try:
            row = orjson.loads(line)
            if row["v"] > VERSION:
                raise LogError(f"{path} has format version {row['v']}. Upgrade the gate.")
            if not row.get("erased"):
                yield str(row["time"]), Label(str(row["id"]), str(row["label"]), row["source"])
        except (orjson.JSONDecodeError, KeyError, TypeError):
            yield None


def _new_name() -> str:
    return f"{os.getpid()}-{secrets.token_hex(3)}"
