"""The decision log, as a gate writes it."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import orjson

from gate.classifiers.runtime.pacing import Job
from gate.decision import Decision
from gate.engine.state import State
from gate.errors import LogError
from gate.log.archive import Uploader
from gate.log.folder import UPSTREAM_ID_FILES, VERSION, Retention
from gate.log.hashing import Hasher
from gate.log.rows import row_of, thumbnails_of
from gate.log.writer import ROTATE_BYTES, LogWriter

ARCHIVE_SECONDS = 60

_UPLOADED_BYTES = 16 << 20  # A file is in memory while it is uploaded.


class DecisionLog:
    """Writes one row for each decision into `folder`.

    `sample` is the random share of requests that get every applicable score, even those that the
    decision did not need. `key` keys the hashes; without one, a key is kept in the folder.
    The folder's files are deleted when older than `max_days`, and oldest first past `max_bytes`.
    With `archive`, a URL such as s3://bucket/gate, they are closed and copied there every
    `archive_seconds`, and none is deleted before that.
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
        archive: str | None = None,
        archive_seconds: float = ARCHIVE_SECONDS,
    ) -> None:
        if not 0 <= sample <= 1:
            raise LogError(f"The log's sample is a share from 0 to 1, not {sample}.")
        if any(
            each is not None and not each > 0 for each in (max_days, max_bytes, archive_seconds)
        ):
            raise LogError("The log's limits on age and size must be greater than 0.")
        if archive and not key:
            raise LogError(
                "An archive needs GATE_LOG_KEY, the same for each gate that writes to it. "
                "Without it, a user's rows could not be found there."
            )
        self.sample = sample
        self.thumbnails = thumbnails
        self.sheds_work = True  # If not, a caller waits for the sample's scores under load.
        self.sampling = Job()  # Once it is abandoned, rows are written without those scores.
        self._prompts = prompts
        self.folder = folder = Path(folder).absolute()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            self.hasher = Hasher(key.encode()) if key else Hasher.for_folder(folder)
        except OSError as error:
            raise LogError(
                f"Cannot write the decision log in {folder}: {error.strerror}. "
                "Name a writable folder with --log-dir."
            ) from error
        self._uploader = Uploader(folder, archive, archive_seconds) if archive else None
        retention = Retention(max_days, max_bytes, only_uploaded=bool(archive))
        size, seconds = (_UPLOADED_BYTES, archive_seconds) if archive else (ROTATE_BYTES, None)
        self._writer = LogWriter(folder, size, retention, seconds)
        self._id_writer = LogWriter(folder, size, retention, seconds, UPSTREAM_ID_FILES)

    @property
    def dropped(self) -> int:
        """Rows that could not be written."""
        return self._writer.dropped

    @property
    def failed_uploads(self) -> int:
        return self._uploader.failures if self._uploader else 0

    def close(self) -> None:
        self._writer.close()
        self._id_writer.close()
        if self._uploader:
            self._uploader.close()

    def write(self, decision: Decision, state: State, *, fully_scored: bool) -> None:
        """A row that cannot be made is counted in `dropped`, like one that cannot be written."""
        try:
            row = row_of(
                decision, state, self.hasher, fully_scored=fully_scored, with_words=self._prompts
            )
            if self.wants_pixels(state):
                row |= thumbnails_of(row, state)
            self._writer.append(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
        except Exception as error:
            self._writer.drop(repr(error))

    def wants_pixels(self, state: State) -> bool:
        """A reply's row has none, as its request's has them."""
        return self.thumbnails and bool(state.request.pictures) and not state.review

    def write_reply_ids(self, decision_id: str, ids: Sequence[str]) -> None:
        """In files of their own, since the decision's row was written before the reply came."""
        row = {"v": VERSION, "id": decision_id, "upstream_ids": ids}
        self._id_writer.append(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
