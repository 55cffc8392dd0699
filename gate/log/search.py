"""Finds decisions by any id that a client has seen."""

import re
from pathlib import Path
from typing import Any

from gate.log.folder import ID, UPSTREAM_ID_FILES, log_files, rows_holding

Row = dict[str, Any]

_REFERENCE = re.compile(r"(?:.*[:\uff1a])?\s*([0-9a-f]{4})[- ]?([0-9a-f]{4})[- ]?([0-9a-f]{4})\.?")


def find(folder: Path, wanted: str) -> list[Row]:
    """By a reference, a reply's id from the gate or the upstream, the caller's own, or a trace."""
    if not (wanted := wanted.strip()):
        return []
    # The ids of the gate's own replies hold the decision's, and a traceparent holds the trace's.
    inside, reference = ID.search(wanted.lower()), _REFERENCE.fullmatch(wanted.lower())
    starts = [
        *([inside[0]] if inside else []),
        *(["".join(reference.groups())] if reference else []),
    ]
    links = rows_holding(sorted(folder.glob(UPSTREAM_ID_FILES)), [wanted])
    starts += [row["id"] for row in links if wanted in row["upstream_ids"]]

    def matches(row: Row) -> bool:
        is_traced = inside is not None and f"-{inside[0]}-" in row.get("traceparent", "")
        is_callers = row.get("caller_request_id") == wanted
        return is_traced or is_callers or row["id"].startswith(tuple(starts))

    found = filter(matches, rows_holding(log_files(folder), [wanted, *starts]))
    return with_replies(folder, {row.get("request_id", row["id"]) for row in found})


def with_replies(folder: Path, ids: set[str]) -> list[Row]:
    """The decisions on these requests and on their replies, oldest first."""
    rows = rows_holding(log_files(folder), ids)
    own = (row for row in rows if row.get("request_id", row["id"]) in ids)
    return sorted(own, key=lambda row: (row["time"], row.get("stage") == "reply"))
