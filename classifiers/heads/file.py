"""The file that holds a trained head: safetensors, with a versioned header."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from gate.classifiers.errors import ModelFileError

VERSION = 2  # The newest that is read. Each kind of head says which one it writes.
SHIPPED = Path(__file__).parents[1] / "weights"


class _Versioned(BaseModel):
    version: int


class Header(_Versioned):
    version: int = 1
    kind: str
    encoder: str | None = None
    seed: int
    languages: tuple[str, ...] = ()


@dataclass(frozen=True)
class HeadFile:
    path: Path
    header: Header
    tensors: Mapping[str, NDArray[Any]]

    @classmethod
    def read(cls, path: Path | None, kind: str | None) -> "HeadFile":
        """Read the head at `path`, or else the shipped one."""
        path = path or SHIPPED / f"{kind}.safetensors"
        try:
            with safe_open(path, framework="numpy") as file:
                raw = (file.metadata() or {}).get("gate", "")
                tensors = {name: file.get_tensor(name) for name in sorted(file.keys())}
            if (version := _Versioned.model_validate_json(raw).version) > VERSION:
                raise ModelFileError(
                    f"{path} has format version {version}, and this release reads up to "
                    f"{VERSION}. Upgrade the gate."
                )
            header = Header.model_validate_json(raw)
        except (OSError, SafetensorError, TypeError) as error:
            raise ModelFileError(
                f"Cannot read the {kind or 'trained'} head {path}: {error}"
            ) from error
        except ValidationError as error:
            raise ModelFileError(f"{path} is not a head that `gate train` wrote.") from error
        if kind and header.kind != kind:
            raise ModelFileError(f"{path} holds a head of kind {header.kind}, not {kind}.")
        return cls(path, header, tensors)

    def write(self) -> None:
        tensors = {name: np.ascontiguousarray(value) for name, value in self.tensors.items()}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.path.with_suffix(".partial")
        partial.write_bytes(save(tensors, {"gate": self.header.model_dump_json()}))
        partial.replace(self.path)

    def tensor(self, name: str) -> NDArray[np.float32]:
        if name not in self.tensors:
            raise ModelFileError(f"{self.path} lacks the tensor {name}. Train it again.")
        return self.tensors[name].astype(np.float32)

    def fingerprint(self, preprocessing: int) -> str:
        """Names the weights, their encoder and the version of the code that feeds them."""
        digest = hashlib.sha256(f"{self.header.encoder} {preprocessing}".encode())
        for name, value in sorted(self.tensors.items()):
            digest.update(name.encode())
            digest.update(value.tobytes())
        return digest.hexdigest()[:16]


def kind_of(path: Path) -> str:
    return HeadFile.read(path, None).header.kind
