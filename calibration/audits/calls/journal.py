"""Saves each reply as it comes, so that a stopped run goes on. docs/audits.md has the format."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import orjson
from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from gate.calibration.audits.trials import Answer, Arm, Trial
from gate.calibration.errors import CalibrationError

VERSION = 1

_UNFINISHED = ".unfinished.jsonl"


class _Versioned(BaseModel):
    v: int


class _Line(_Versioned):
    call: str
    answer: Answer


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:32]


class Journal:
    """Only an unfinished run is taken up by itself: the model may change between two audits."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path, self._file = path, file
        self.is_finished = False
        read = _read(path)
        self.saved = {call: answer for call, answer in read.items() if answer.error is None}
        self.failed = read.keys() - self.saved.keys()
        if file.tell():  # The last line may be torn.
            file.write(b"\n")

    def add(self, call: str, arm: Arm, trial: Trial, prompt: str, answer: Answer) -> None:
        line = {"v": VERSION, "call": call, "arm": arm, "kind": trial.kind, "prompt": prompt}
        line |= {"answer": answer.model_dump(exclude_defaults=True)}
        self._file.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
        self._file.flush()

    def finish(self) -> None:
        self._file.close()
        self.is_finished = True
        if self.path.name.endswith(_UNFINISHED):
            stem = self.path.name.removesuffix(_UNFINISHED)
            name = f"{stem}-{datetime.now(UTC):%Y%m%dT%H%M%S%f}.jsonl"
            self.path = self.path.rename(self.path.with_name(name))


@contextmanager
def open_journal(folder: Path, name: str, resume: Path | None) -> Iterator[Journal]:
    path = resume or folder / f"{name}{_UNFINISHED}"
    try:
        if resume and resume.stat().st_size and not _read(resume):
            raise CalibrationError(f"--resume: {resume} holds no replies that an audit saved.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=0), path.open("ab") as file:
            yield Journal(path, file)
    except Timeout:
        raise CalibrationError(f"Another audit is writing {path}. Wait for it.") from None
    except OSError as error:
        raise CalibrationError(f"Cannot save replies in {path}: {error.strerror}.") from error


def _read(path: Path) -> dict[str, Answer]:
    found = {}
    for text in path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines():
        try:
            if (version := _Versioned.model_validate_json(text).v) > VERSION:
                raise CalibrationError(f"{path} has format version {version}. Upgrade the gate.")
            line = _Line.model_validate_json(text)
        except ValidationError:
            continue
        found[line.call] = line.answer
    return found
