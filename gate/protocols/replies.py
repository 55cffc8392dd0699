"""Finds the JSON objects in an upstream's reply, and the words in them. It may hold anything."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from gate.protocols.base import NDJSON, SSE

_EVENT_ENDS = (b"\r\n\r\n", b"\n\n", b"\r\r")
_EVENT_END = re.compile(b"|".join(_EVENT_ENDS))


def stream_type_of(content_type: str) -> str | None:
    kind = content_type.partition(";")[0].strip().lower()
    return kind if kind in (SSE, NDJSON) else None


def read_objects(body: bytes, stream_type: str | None) -> list[dict[str, Any]] | None:
    """None if a whole reply is not JSON. In a stream, what is not JSON is skipped."""
    if stream_type is None:
        content = _parse(body)
        if not isinstance(content, dict | list):
            return None
        found = content if isinstance(content, list) else [content]
    elif stream_type == NDJSON:
        found = list(map(_parse, body.split(b"\n")))
    else:
        found = [
            _parse(b"\n".join(line[5:] for line in event.splitlines() if line.startswith(b"data:")))
            for event in _EVENT_END.split(body.removeprefix(b"\xef\xbb\xbf"))
        ]
    return [each for each in found if isinstance(each, dict)]


def whole_events(data: bytes | bytearray, stream_type: str | None, start: int = 0) -> int:
    """Where the last whole event ends, or 0 if none ends after `start`."""
    ends = (b"\n",) if stream_type == NDJSON else _EVENT_ENDS
    found = ((data.rfind(end, start), len(end)) for end in ends)
    return max((at + size for at, size in found if at >= 0), default=0)


def listed(content: Any, key: str) -> list[dict[str, Any]]:
    items = content.get(key) if isinstance(content, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def text_at(content: Any, *keys: str) -> str:
    for key in keys:
        content = content.get(key) if isinstance(content, dict) else None
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def as_text(value: object) -> str:
    """A tool's arguments or result, which some protocols send as an object."""
    text = json.dumps(value, ensure_ascii=False) if value else ""
    return text.encode(errors="replace").decode()


def joined(pieces: Iterable[tuple[str, str]]) -> list[str]:
    """The texts that the pieces with the same key make."""
    texts: dict[str, list[str]] = defaultdict(list)
    for key, piece in pieces:
        texts[key].append(piece)
    return list(filter(None, map("".join, texts.values())))


def _parse(data: bytes) -> object:
    try:
        return json.loads(data.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return None
