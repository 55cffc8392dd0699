"""Writes the commands' files so that a failure leaves what was there."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from gate.calibration.errors import CalibrationError


def check_writable(path: Path, option: str) -> None:
    """Before the work, which may take minutes."""
    if path.is_dir():
        raise CalibrationError(f"{option}: {path} is a folder. Name a file.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise CalibrationError(f"{option}: cannot write in {path.parent}. Name another folder.")


def check_apart(paths: Mapping[str, Path | None], read: Iterable[Path]) -> None:
    """Each option's file can be written, and is neither another's nor one that is read."""
    taken = {path.resolve() for path in read}
    for name, path in paths.items():
        if path:
            check_writable(path, name)
            if path.resolve() in taken:
                raise CalibrationError(f"{name}: {path} is already in use here. Name another.")
            taken.add(path.resolve())


def check_new_log(folder: Path) -> None:
    """It needs one of its own: among real traffic, its rows would pass for a random sample."""
    if folder.is_file() or next(folder.rglob("*.jsonl*"), None):
        raise CalibrationError(f"--labelled-log: {folder} is in use. Name a new folder.")


def write(path: Path, text: str, *, backup: bool = False, encoding: str = "utf-8") -> None:
    """A gate that watches `path` never sees half of it. With `backup`, the old file is kept."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(text.encode(encoding, "replace"))
        if path.exists():
            shutil.copymode(path, draft)
            if backup:
                names = (path.with_name(f"{path.name}.{n}.bak") for n in range(1, 1 << 20))
                shutil.copy2(path, next(name for name in names if not name.exists()))
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise CalibrationError(f"Cannot write {path}: {error.strerror}.") from error
