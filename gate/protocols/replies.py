"""Finds the JSON objects in an upstream's reply, whole or streamed."""

import json
import re
from typing import Any

_EVENT_END = re.compile(rb"\r\n\r\n|\n\n|\r\r")


def read_objects(body: bytes, *, is_stream: bool) -> list[dict[str, Any]] | None:
    """None if a whole reply is not JSON. In a stream, what is not JSON is skipped."""
    if not is_stream:
        content = _parse(body)
        return [content] if isinstance(content, dict) else None
    events = (
        b"\n".join(line[5:] for line in event.splitlines() if line.startswith(b"data:"))
        for event in _EVENT_END.split(body.removeprefix(b"\xef\xbb\xbf"))
    )
    return [content for content in map(_parse, events) if isinstance(content, dict)]


def listed(content: Any, key: str) -> list[dict[str, Any]]:
    """The objects under a key. An upstream may send anything."""
    items = content.get(key) if isinstance(content, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def text_at(content: Any, key: str) -> str:
    value = content.get(key) if isinstance(content, dict) else None
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _parse(data: bytes) -> object:
    try:
        return json.loads(data.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return None
