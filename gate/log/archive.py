"""A copy of the log in object storage, which outlives a pod. It has the folder's own layout."""

import logging
import secrets
import tempfile
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

import orjson
from filelock import FileLock, Timeout

from gate.errors import LogError
from gate.log import erasure
from gate.log.folder import DECISION_FILES, FILES, VERSION, Uploads, all_files

logger = logging.getLogger("gate")

_ERASURES = "erasures"  # What was asked to be erased, for each gate to erase from its own folder.


def is_url(place: object) -> bool:
    return isinstance(place, str) and "://" in place


@contextmanager
def as_folder(place: str | Path) -> Iterator[Path]:
    """A folder as it is, or a temporary copy of an archive."""
    if not is_url(place):
        yield Path(place)
        return
    with tempfile.TemporaryDirectory() as folder:
        archive = Archive(str(place))
        for name in archive.names():
            archive.get(name, Path(folder))
        yield Path(folder)


class Archive:
    def __init__(self, url: str) -> None:
        import fsspec  # With s3fs it takes a second to import.

        self.url = url
        try:
            self._files, self._root = fsspec.url_to_fs(url, use_listings_cache=False)
        except ImportError as error:
            fix = "Install abstention-gate[s3]." if url.startswith("s3:") else str(error)
            raise LogError(f"Cannot use {url}. {fix}") from error
        except ValueError as error:
            raise LogError(f"Cannot use {url}: {error}.") from error

    def names(self, patterns: Iterable[str] = FILES) -> list[str]:
        with self._translated_errors():
            found = [path for each in patterns for path in self._files.glob(self._at(each))]
        return sorted(str(PurePosixPath(path).relative_to(self._root)) for path in found)

    def get(self, name: str, folder: Path) -> Path:
        (path := folder / name).parent.mkdir(exist_ok=True)
        with self._translated_errors():
            self._files.get_file(self._at(name), str(path))
        return path

    def read(self, name: str) -> bytes:
        with self._translated_errors():
            return bytes(self._files.cat_file(self._at(name)))

    def put(self, name: str, data: bytes) -> None:
        with self._translated_errors():
            if "s3" not in self._files.protocol:  # There it would make a bucket.
                self._files.makedirs(str(PurePosixPath(self._at(name)).parent), exist_ok=True)
            self._files.pipe_file(self._at(name), data)

    def erase(self, ids: Iterable[str], user_hash: str = "") -> Counter[str]:
        """As in a folder. The gates that upload here erase the same from their own folders."""
        wanted, now = erasure.decision_ids(ids), datetime.now(UTC)
        order = {"v": VERSION, "time": now.isoformat(), "ids": [*wanted], "user_hash": user_hash}
        self.put(
            f"{_ERASURES}/{now:%Y%m%dT%H%M%S}-{secrets.token_hex(4)}.json", orjson.dumps(order)
        )
        erased = Counter[str]()
        # A user's decisions come first, since they tell which labels are that user's.
        for name in sorted(self.names(), key=lambda n: not PurePosixPath(n).match(DECISION_FILES)):
            with tempfile.TemporaryDirectory() as scratch:
                path = self.get(name, folder := Path(scratch))
                if found := erasure.erase(folder, wanted, user_hash):
                    wanted.update(found)
                    self.put(name, path.read_bytes())
                    erased += found
        return erased

    def _at(self, name: str) -> str:
        return f"{self._root.rstrip('/')}/{name}"

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each kind of storage has errors of its own.
            raise LogError(f"Cannot use {self.url}: {str(error) or repr(error)}.") from error


class Uploader:
    """Uploads each file that is new or has changed. One that fails stays, and is tried again."""

    def __init__(self, folder: Path, url: str, seconds: float) -> None:
        self.failures = 0
        self._folder, self._url, self._seconds = folder, url, seconds
        self._uploads = Uploads(folder)
        Archive(url)  # A missing extra is an error now. An outage is none.
        # A forked process needs no thread: this one uploads all that is in the folder.
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="gate-archive", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self._upload(wait=-1)

    def _run(self) -> None:
        while not self._closing.wait(self._seconds):
            with suppress(Timeout):  # Another worker is at it.
                self._upload(wait=0)

    def _upload(self, wait: float) -> None:
        try:
            with FileLock(self._folder / ".archive.lock", timeout=wait):
                archive = Archive(self._url)
                self._erase_as_asked(archive)
                for path in all_files(self._folder):
                    with suppress(FileNotFoundError):
                        version = self._uploads.version_of(path)
                        if not self._uploads.has(path):
                            archive.put(
                                path.relative_to(self._folder).as_posix(), path.read_bytes()
                            )
                            self._uploads.note(path.name, version)
        except Timeout:
            raise
        except (LogError, OSError) as error:
            self.failures += 1
            logger.error("The log is not reaching its archive, and stays here meanwhile. %s", error)

    def _erase_as_asked(self, archive: Archive) -> None:
        """Before any upload, or that would bring erased rows back."""
        for name in archive.names([f"{_ERASURES}/*.json"]):
            if not self._uploads.noted(own_name := PurePosixPath(name).name):
                order: dict[str, Any] = orjson.loads(archive.read(name))
                erasure.erase(self._folder, order["ids"], order["user_hash"], order["time"])
                self._uploads.note(own_name, "erased")
