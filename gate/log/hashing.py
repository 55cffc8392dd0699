"""The log's keyed hashes, from which no one without the key can guess a request or a user."""

import hashlib
import hmac
import secrets
import tempfile
from pathlib import Path
from typing import Self

import numpy as np
import orjson
from filelock import FileLock

from gate.request import Request

KEY_FILE = "request-hash.key"


class Hasher:
    def __init__(self, key: bytes) -> None:
        self._keyed = hmac.new(key, None, "sha256")

    @classmethod
    def kept_in(cls, folder: Path) -> Self | None:
        path = folder / KEY_FILE
        return cls(path.read_bytes().strip()) if path.exists() else None

    @classmethod
    def for_folder(cls, folder: Path) -> Self:
        """With the folder's key, which is made if there is none."""
        if known := cls.kept_in(folder):
            return known
        with FileLock(folder / f".{KEY_FILE}.lock"):
            if known := cls.kept_in(folder):
                return known
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                draft.write(key := secrets.token_hex(32))
            Path(draft.name).replace(folder / KEY_FILE)
        return cls(key.encode())

    def of_user(self, user: str) -> str:
        return self._of({"user": user.strip().encode(errors="replace").decode()})

    def of_request(self, request: Request) -> str:
        pictures = [picture.digest.hex() for picture in request.pictures]
        if output := request.localizer:  # It stands for an image.
            values = np.asarray(output.patch_logits, np.float32)
            pictures.append(hashlib.sha256(values.tobytes()).hexdigest())
        parts: list[object] = [request.task, request.system, request.earlier, request.prompt]
        parts += [pictures, *request.context]
        if request.fields:  # A parent is cut short, since it is repeated for each of its fields.
            parts.append([(f.text, f.parent[:80], f.is_required) for f in request.fields])
        return self._of(parts)

    def _of(self, content: object) -> str:
        keyed = self._keyed.copy()
        keyed.update(orjson.dumps(content))
        return keyed.hexdigest()[:32]
