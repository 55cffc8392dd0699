"""What is done to a folder of decision logs: reading it, erasing rows, and keeping it in bounds."""

import logging
import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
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
CONSOLE_PROTOCOL = "console"  # What an operator tries by hand is logged, but is not traffic.

_FILES = "decisions-*.jsonl"
_FEEDBACK_FILES = f"{FEEDBACK_FOLDER}/feedback-*.jsonl"
# In a user's text a quotation mark is escaped, so this matches only the row's own fields.
_ID_FIELD = re.compile(rb'"(?:id|request_id)": ?"([0-9a-f]{32})"')
_ERASED = b'{"v":%d,"erased":true}' % VERSION
_DAY = 86400


@dataclass(frozen=True)
class Retention:
    max_days: float | None = None
    max_bytes: int | None = None

    def apply(self, folder: Path) -> None:
        """Every process that writes here does this, so a file may be gone at any step."""
        if not (self.max_days or self.max_bytes):
            return
        files, kept = [], 0
        try:
            for path in folder.glob(_FILES):
                with suppress(FileNotFoundError):
                    files.append((path.stat(), path))
            for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
                kept += status.st_size
                if self._is_old(status) or (self.max_bytes and kept > self.max_bytes):
                    path.unlink(missing_ok=True)
            # A label is younger than its decision, so this takes none that could still be used.
            for path in folder.glob(_FEEDBACK_FILES):
                with suppress(FileNotFoundError):
                    if self._is_old(path.stat(), spare_days=1):
                        path.unlink()
        except OSError as error:
            logger.error("Cannot delete old logs in %s: %s", folder, error)

    def _is_old(self, status: os.stat_result, spare_days: int = 0) -> bool:
        age = (time.time() - status.st_mtime) / _DAY
        return self.max_days is not None and age > self.max_days + spare_days


def read_rows(folder: Path) -> Iterator[dict[str, Any]]:
    """All but erased rows, and a file's last line if a crash has torn it."""
    for path in log_files(folder):
        with _translated_errors(path), path.open("rb") as file:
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


def erase(folder: Path, ids: Iterable[str]) -> Counter[str]:
    """Counts the rows of each id. Each is overwritten in place, so a gate can go on appending."""
    wanted = {each.lower() for each in ids}
    if wrong := next((each for each in wanted if not ID.fullmatch(each)), None):
        raise LogError(f"{wrong[:60]!a} is not a decision id, which has 32 hexadecimal digits.")
    erased: Counter[str] = Counter()
    for path in (*log_files(folder), *feedback_files(folder)):
        with _translated_errors(path), path.open("rb") as file:
            places, offset = [], 0
            for line in file:
                if found := [i for i in map(bytes.decode, _ID_FIELD.findall(line)) if i in wanted]:
                    places.append((offset, len(line.rstrip(b"\r\n"))))
                    erased[found[0]] += 1
                offset += len(line)
            if places:
                _overwrite(path, places)
    return erased


def _overwrite(path: Path, places: Iterable[tuple[int, int]]) -> None:
    before = path.stat()
    with path.open("r+b") as file:
        for offset, length in places:
            file.seek(offset)
            file.write(_ERASED.ljust(length))
        file.flush()
        os.fsync(file.fileno())
    with suppress(PermissionError):  # Erasing must not make the other rows last longer.
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def log_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise LogError(f"{folder} is not a folder. Name the decision log's with --log-dir.")
    return sorted(folder.glob(_FILES))


@contextmanager
def _translated_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:  # It was past its retention.
        pass
    except OSError as error:
        raise LogError(f"Cannot use {path}: {error.strerror}.") from error
