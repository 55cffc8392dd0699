"""The decision log's rows. docs/decision-log.md describes the format."""

import base64
import hashlib
import hmac
import io
import os
import secrets
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from filelock import FileLock

from gate.decision import Decision
from gate.engine.state import State
from gate.errors import LogError, RequestError
from gate.log.folder import VERSION, Retention
from gate.log.writer import LogWriter
from gate.pictures import Picture
from gate.reply import ModelReply
from gate.request import Request

KEY_FILE = "request-hash.key"

_THUMBNAIL = (256, 256)
_MAX_THUMBNAILS = 4


class DecisionLog:
    """Writes one row for each decision into `folder`.

    `sample` is the random share of requests that get every applicable score, even those that the
    decision did not need. `key` keys the request hash; without one, a key is kept in the folder.
    The folder's files are deleted when older than `max_days`, and oldest first past `max_bytes`.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        sample: float = 0.01,
        prompts: bool = False,
        thumbnails: bool = False,
        key: str | None = None,
        max_days: float | None = None,
        max_bytes: int | None = None,
    ) -> None:
        if not 0 <= sample <= 1:
            raise LogError(f"The log's sample is a share from 0 to 1, not {sample}.")
        if any(limit is not None and not limit > 0 for limit in (max_days, max_bytes)):
            raise LogError("The log's limits on age and size must be greater than 0.")
        self.sample = sample
        self.thumbnails = thumbnails
        self._prompts = prompts
        self.folder = folder = Path(folder).absolute()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            self._hmac = hmac.new(key.encode() if key else _folder_key(folder), None, "sha256")
        except OSError as error:
            raise LogError(
                f"Cannot write the decision log in {folder}: {error.strerror}. "
                "Name a writable folder with --log-dir."
            ) from error
        self._writer = LogWriter(folder, retention=Retention(max_days, max_bytes))

    @property
    def dropped(self) -> int:
        """Rows that could not be written."""
        return self._writer.dropped

    def close(self) -> None:
        self._writer.close()

    def write(
        self, decision: Decision, state: State, *, mode: str, fully_scored: bool, with_pixels: bool
    ) -> None:
        """A row that cannot be made is counted in `dropped`, like one that cannot be written."""
        try:
            row = self._row(decision, state, mode, fully_scored)
            if self.thumbnails and with_pixels:
                row["thumbnails"] = [*map(_thumbnail, state.request.pictures[-_MAX_THUMBNAILS:])]
            self._writer.append(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
        except Exception as error:
            self._writer.drop(repr(error))

    def _row(self, decision: Decision, state: State, mode: str, is_whole: bool) -> dict[str, Any]:
        request, found, policy = state.request, state.result, state.policy
        thresholds: dict[Any, Any] = policy.levels_for(request.task, found.scores)
        if state.review:
            thresholds = {
                **{name: at for name, at in policy.replies.thresholds.items() if at is not None},
                **{name: {"holds": at} for name, at in policy.pictures if name in found.scores},
            }
        row: dict[str, Any] = {
            "v": VERSION,
            "id": decision.id,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "task": request.task,
            "protocol": request.protocol,
            "mode": mode,
            "stage": decision.stage,
            "action": decision.action,
            "category": decision.category,
            "rule": decision.rule,
            "scores": dict(found.scores),
            "skipped": dict(found.skipped),
            "fully_scored": is_whole,
            "rule_hits": found.hits,
            "thresholds": thresholds,
            "images_seen": len(request.pictures),
            "images_unseen": sum(not picture.is_visible for picture in request.pictures),
            "images_scored": found.images_scored,
            "timings_ms": decision.timings_ms,
            "request_hash": self._hash(request),
            "fingerprints": {**state.models.fingerprints, "policy": policy.fingerprint},
        }
        if state.review:
            row["request_id"] = state.review.decision.id
        if found.picture:
            row["picture"] = found.picture
        if request.traceparent:
            row["traceparent"] = request.traceparent
        if self._prompts:
            row["prompt"], row["system"] = request.prompt, request.system
            row["evidence"] = decision.evidence
            if state.review:
                row["reply"] = (found.detail(ModelReply) or ModelReply()).texts
        return row

    def _hash(self, request: Request) -> str:
        pictures = [picture.digest.hex() for picture in request.pictures]
        if output := request.localizer:  # It stands for an image.
            values = np.asarray(output.patch_logits, np.float32)
            pictures.append(hashlib.sha256(values.tobytes()).hexdigest())
        parts: list[object] = [request.task, request.system, request.earlier, request.prompt]
        parts += [pictures, *request.context]
        if request.fields:  # A parent is cut short, since it is repeated for each of its fields.
            parts.append([(f.text, f.parent[:80], f.is_required) for f in request.fields])
        keyed = self._hmac.copy()
        keyed.update(orjson.dumps(parts))
        return keyed.hexdigest()[:32]


def _folder_key(folder: Path) -> bytes:
    path = folder / KEY_FILE
    if not path.exists():
        with FileLock(folder / f".{KEY_FILE}.lock"):
            if not path.exists():
                with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                    draft.write(secrets.token_hex(32))
                Path(draft.name).replace(path)
    return path.read_bytes().strip()


def _thumbnail(picture: Picture) -> str | None:
    try:
        image = picture.decode(_THUMBNAIL[0])
    except RequestError:
        return None
    image.thumbnail(_THUMBNAIL)
    image.info.clear()  # A JPEG comment would otherwise be copied into the log.
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=70)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
