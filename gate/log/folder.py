"""What is done to a folder of decision logs: reading it, and keeping it in bounds."""

import logging
import os
import re
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from gate.errors import LogError

logger = logging.getLogger("gate")

VERSION = 1
ID = re.compile("[0-9a-f]{32}")

FEEDBACK_FOLDER = "feedback"
UPSTREAM_IDS_FOLDER = "upstream-ids"
CONSOLE_PROTOCOL = "console"  # What an operator tries by hand is logged, but is not traffic.

DECISION_FILES = "decisions-*.jsonl"
UPSTREAM_ID_FILES = f"{UPSTREAM_IDS_FOLDER}/ids-*.jsonl"
_FEEDBACK_FILES = f"{FEEDBACK_FOLDER}/feedback-*.jsonl"
FILES = (DECISION_FILES, UPSTREAM_ID_FILES, _FEEDBACK_FILES)

_QUOTED_ID = re.compile(rb'"([0-9a-f]{32})"')
_FEW = 8
_DAY = 86400


class Uploads:
    """Remembers which version of each file the archive has."""

    def __init__(self, folder: Path) -> None:
        self._notes = folder / ".uploaded"

    @staticmethod
    def version_of(path: Path) -> str:
        status = path.stat()  # Erasing keeps a file's size and its time of modification.
        return f"{status.st_size} {status.st_ctime_ns}"

    def has(self, path: Path) -> bool:
        return self.noted(path.name) == self.version_of(path)

    def noted(self, name: str) -> str | None:
        try:
            return (self._notes / f"{name}.txt").read_text()
        except FileNotFoundError:
            return None

    def note(self, name: str, version: str) -> None:
        self._notes.mkdir(exist_ok=True)
        (self._notes / f"{name}.txt").write_text(version)

    def forget(self, name: str) -> None:
        (self._notes / f"{name}.txt").unlink(missing_ok=True)


@dataclass(frozen=True)
class Retention:
    max_days: float | None = None
    max_bytes: int | None = None
    only_uploaded: bool = False  # Whatever the limits, a file stays until the archive has it.

    def apply(self, folder: Path) -> None:
        """Every process that writes here does this, so a file may be gone at any step."""
        if not (self.max_days or self.max_bytes):
            return
        files, kept = [], 0
        try:
            for path in (*folder.glob(DECISION_FILES), *folder.glob(UPSTREAM_ID_FILES)):
                with suppress(FileNotFoundError):
                    files.append((path.stat(), path))
            for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
                kept += status.st_size
                if self._is_old(status) or (self.max_bytes and kept > self.max_bytes):
                    self._delete(path, folder)
            # A label is younger than its decision, so this takes none that could still be used.
            for path in folder.glob(_FEEDBACK_FILES):
                with suppress(FileNotFoundError):
                    if self._is_old(path.stat(), spare_days=1):
                        self._delete(path, folder)
        except OSError as error:
            logger.error("Cannot delete old logs in %s: %s", folder, error)

    def _delete(self, path: Path, folder: Path) -> None:
        with suppress(FileNotFoundError):
            if not self.only_uploaded or Uploads(folder).has(path):
                path.unlink()
                Uploads(folder).forget(path.name)

    def _is_old(self, status: os.stat_result, spare_days: int = 0) -> bool:
        age = (time.time() - status.st_mtime) / _DAY
        return self.max_days is not None and age > self.max_days + spare_days


def read_rows(folder: Path) -> Iterator[dict[str, Any]]:
    """All but erased rows, and a file's last line if a crash has torn it."""
    for path in log_files(folder):
        with translated_errors(path), path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    row = orjson.loads(line)
                except orjson.JSONDecodeError:
                    if not line.endswith(b"\n"):
                        break
                    raise LogError(f"{path}, line {number}: not JSON.") from None
                if not row.get("erased"):
                    yield row


def feedback_files(folder: Path) -> list[Path]:
    return sorted(folder.glob(_FEEDBACK_FILES))


def rows_holding(files: Iterable[Path], texts: Collection[str]) -> Iterator[dict[str, Any]]:
    """Those in which any of the texts stands anywhere. No other line is parsed."""
    ids = {each.encode() for each in texts if ID.fullmatch(each)}  # There may be thousands.
    others = [orjson.dumps(each)[1:-1] for each in texts if not ID.fullmatch(each)]
    needles, many = (others, ids) if len(ids) > _FEW else ([*others, *ids], None)
    for path in files if texts else ():
        with translated_errors(path), path.open("rb") as file:
            for line in file:
                has_an_id = many and not many.isdisjoint(_QUOTED_ID.findall(line))
                if has_an_id or any(map(line.__contains__, needles)):
                    with suppress(orjson.JSONDecodeError):  # Torn by a crash.
                        if "id" in (row := orjson.loads(line)):
                            yield row


def all_files(folder: Path) -> list[Path]:
    return [*log_files(folder), *sorted(folder.glob(UPSTREAM_ID_FILES)), *feedback_files(folder)]


def log_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise LogError(f"{folder} is not a folder. Name the decision log's with --log-dir.")
    return sorted(folder.glob(DECISION_FILES))


@contextmanager
def translated_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:  # It was past its retention.
        pass
    except OSError as error:
        raise LogError(f"Cannot use {path}: {error.strerror}.") from error
