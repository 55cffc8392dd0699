"""Tells whether a file has changed, without reading it."""

from pathlib import Path

FileVersion = tuple[int, ...]


def version_of(path: Path) -> FileVersion:
    """It follows links, which is how Kubernetes swaps a mounted file."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
