"""A published checkpoint, and how to get a verified copy of it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gate.classifiers.errors import ModelFileError

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"


@dataclass(frozen=True)
class Checkpoint:
    repository: str
    revision: str
    sha256: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(sorted(self.sha256.items())).encode()).hexdigest()[:12]

    def fetch(self, filename: str, models_dir: Path | None) -> Path:
        """Return a file that matches its recorded hash, from `models_dir` or else the hub."""
        path = self._find(filename, models_dir) if models_dir else self._download(filename)
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        if found != self.sha256[filename]:
            raise ModelFileError(
                f"{path} has SHA-256 {found}, not {self.sha256[filename]}. Delete it and get "
                f"{filename} again from {self.repository} at revision {self.revision}."
            )
        return path

    def _find(self, filename: str, models_dir: Path) -> Path:
        for folder in (self.name, self.repository):
            if (path := models_dir / folder / filename).is_file():
                return path
        raise ModelFileError(
            f"{models_dir / self.name / filename} is missing. Copy it there from "
            f"{self.repository}, or leave out --models-dir to download it."
        )

    def _download(self, filename: str) -> Path:
        # Imported late: a start from the prepared cache never touches the hub's client.
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.repository, filename, revision=self.revision))
        except Exception as error:  # The client's errors share no base class.
            raise ModelFileError(
                f"Could not download {filename} of {self.repository}: {error}\n"
                "Run `gate models pull` with network access, or name a folder that holds the "
                "checkpoints with --models-dir."
            ) from error
