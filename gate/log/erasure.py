"""Erases rows from a log's files. Each is overwritten in place, so a gate can go on appending."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from gate.errors import LogError
from gate.log.folder import ID, VERSION, all_files, log_files, rows_holding, translated_errors

# In a user's text a quotation mark is escaped, so this matches only the row's own fields.
_ID_FIELD = re.compile(rb'"(?:id|request_id)": ?"([0-9a-f]{32})"')
_EVER = "9999"
_ERASED = b'{"v":%d,"erased":true}' % VERSION


def decision_ids(ids: Iterable[str]) -> set[str]:
    wanted = {each.lower() for each in ids}
    if wrong := next((each for each in wanted if not ID.fullmatch(each)), None):
        raise LogError(f"{wrong[:60]!a} is not a decision id, which has 32 hexadecimal digits.")
    return wanted


def ids_of_user(folder: Path, user_hash: str, until: str = _EVER) -> set[str]:
    """`until` is a time as the rows write it."""
    rows = rows_holding(log_files(folder), [user_hash] if user_hash else [])
    return {r["id"] for r in rows if r.get("user_hash") == user_hash and r["time"] <= until}


def erase(
    folder: Path, ids: Iterable[str], user_hash: str = "", until: str = _EVER
) -> Counter[str]:
    """Counts the rows of each id: the decision, those on its reply, and its labels."""
    wanted, erased = decision_ids(ids), Counter[str]()
    wanted |= ids_of_user(folder, user_hash, until)
    for path in all_files(folder) if wanted else ():
        with translated_errors(path), path.open("rb") as file:
            if places := list(_places(file, wanted, erased)):
                _overwrite(path, places)
    return erased


def _places(
    lines: Iterable[bytes], wanted: Collection[str], erased: Counter[str]
) -> Iterator[tuple[int, int]]:
    offset = 0
    for line in lines:
        if found := [i for i in map(bytes.decode, _ID_FIELD.findall(line)) if i in wanted]:
            yield offset, len(line.rstrip(b"\r\n"))
            erased[found[0]] += b'"upstream_ids":' not in line  # Those are part of their decision.
        offset += len(line)


def _overwrite(path: Path, places: Iterable[tuple[int, int]]) -> None:
    before = path.stat()
    with path.open("r+b") as file:
        for offset, length in places:
            file.seek(offset)
            file.write(_ERASED.ljust(length))
        file.flush()
        os.fsync(file.fileno())
    with suppress(PermissionError):  # Erasing must not make the other rows last longer.
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
