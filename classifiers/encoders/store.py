"""The cache of encoders in the form that serving loads, and the runtime that is to run them."""

import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import orjson
from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import track

from gate.classifiers.encoders.checkpoints import TOKENIZER, WEIGHTS, Checkpoint
from gate.classifiers.errors import ModelFileError
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.runtime.graph import graph_file
from gate.classifiers.runtime.session import Session

MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Recipe:
    """Steps that each read a checkpoint's weights and write files into a folder."""

    checkpoint: Checkpoint
    version: int  # Raise it whenever a step's output changes.
    steps: Sequence[Callable[[Path, Path], None]]


def default_cache_dir() -> Path:
    if chosen := os.environ.get("GATE_CACHE_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "abstention-gate"


def default_models_dir() -> Path | None:
    chosen = os.environ.get("GATE_MODELS_DIR")
    return Path(chosen) if chosen else None


@dataclass(frozen=True)
class Store:
    cache_dir: Path = field(default_factory=default_cache_dir)
    models_dir: Path | None = field(default_factory=default_models_dir)
    runtime: Runtime = field(default_factory=Runtime)

    @classmethod
    def at(
        cls, cache_dir: Path | None, models_dir: Path | None, runtime: Runtime | None = None
    ) -> "Store":
        folders = cache_dir or default_cache_dir(), models_dir or default_models_dir()
        return cls(*folders, runtime or Runtime())

    def load(self, recipe: Recipe, name: str, *, is_heavy: bool = False) -> Session:
        """One of the graphs that `write_both` wrote."""
        path = graph_file(self.prepare(recipe), name, int8=self.runtime.is_int8)
        return self.runtime.load(path, is_heavy=is_heavy)

    def fetch(self, checkpoint: Checkpoint, filename: str) -> Path:
        return checkpoint.fetch(filename, self.models_dir)

    def prepare(self, recipe: Recipe) -> Path:
        """Return the recipe's folder, building it unless a whole one is there.

        A whole folder is only read, so a filled cache may be mounted read-only.
        """
        checkpoint = recipe.checkpoint
        folder = self.cache_dir / f"{checkpoint.name}-{checkpoint.digest}-v{recipe.version}"
        if _is_whole(folder):
            return folder
        try:
            self.cache_dir.mkdir(parents=True, exist_ok=True)
            self._build_once(recipe, folder)
        except OSError as error:
            raise ModelFileError(
                f"Could not prepare {checkpoint.name} in {self.cache_dir}: {error}. "
                "Name a writable folder with 2.5 GB free in GATE_CACHE_DIR."
            ) from error
        return folder

    def _build_once(self, recipe: Recipe, folder: Path) -> None:
        console = Console(stderr=True)
        lock = FileLock(f"{folder}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            console.print(f"Waiting for another process to prepare {recipe.checkpoint.name}")
            lock.acquire()
        try:
            if not _is_whole(folder):
                self._build(recipe, folder, console)
        finally:
            lock.release()

    def _build(self, recipe: Recipe, folder: Path, console: Console) -> None:
        checkpoint = recipe.checkpoint
        console.print(f"Fetching and verifying {checkpoint.repository}")
        files = {name: self.fetch(checkpoint, name) for name in checkpoint.sha256}

        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        if TOKENIZER in files:
            shutil.copyfile(files[TOKENIZER], folder / TOKENIZER)
        for step in track(recipe.steps, f"Preparing {checkpoint.name}", console=console):
            step(files[WEIGHTS], folder)
        # The manifest comes last: without it a folder is unfinished, and is built again.
        sizes = {path.name: _flush(path) for path in folder.iterdir()}
        (folder / MANIFEST).write_bytes(orjson.dumps(sizes))


def _flush(path: Path) -> int:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
    return path.stat().st_size


def _is_whole(folder: Path) -> bool:
    try:
        sizes = orjson.loads((folder / MANIFEST).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, orjson.JSONDecodeError):
        return False
