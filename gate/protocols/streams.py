"""Cuts an upstream's reply into frames, and finds the JSON in them. It may hold anything."""

import json
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import pybase64

from gate.protocols import event_stream, json_body

SSE = "text/event-stream"
NDJSON = "application/x-ndjson"
EVENT_STREAM = "application/vnd.amazon.eventstream"

_ENDS = {SSE: (b"\r\n\r\n", b"\n\n", b"\r\r"), NDJSON: (b"\n",)}
_END = {kind: re.compile(b"|".join(ends)) for kind, ends in _ENDS.items()}
_BOM = b"\xef\xbb\xbf"


def stream_type_of(content_type: str) -> str | None:
    kind = content_type.partition(";")[0].strip().lower()
    return kind if kind in (SSE, NDJSON, EVENT_STREAM) else None


def event(content: Mapping[str, Any], name: str = "") -> bytes:
    heading = f"event: {name}\n".encode() if name else b""
    return heading + b"data: " + json_body.dump(content) + b"\n\n"


def whole_events(data: bytes | bytearray, stream_type: str, start: int = 0) -> int:
    """Where the last whole event ends, or 0. None is known to end before `start`."""
    if stream_type == EVENT_STREAM:
        return max(event_stream.ends(data), default=0)
    found = ((data.rfind(end, start), len(end)) for end in _ENDS[stream_type])
    return max((at + size for at, size in found if at >= 0), default=0)


def frames_of(data: bytes, stream_type: str) -> list[bytes]:
    """Together they are `data`, so the last may be torn."""
    if stream_type == EVENT_STREAM:
        ends = list(event_stream.ends(data))
    else:
        ends = [found.end() for found in _END[stream_type].finditer(data)]
    return [data[start:end] for start, end in pairwise((0, *ends, len(data))) if start < end]


def read_frame(frame: bytes, stream_type: str) -> dict[str, Any]:
    """Empty if it holds no JSON object."""
    if stream_type == EVENT_STREAM:
        content = _from_aws(*event_stream.read(frame))
    elif stream_type == SSE:
        lines = frame.removeprefix(_BOM).splitlines()
        content = _parse(b"\n".join(line[5:] for line in lines if line.startswith(b"data:")))
    else:
        content = _parse(frame)
    return content if isinstance(content, dict) else {}


def read_objects(body: bytes, stream_type: str | None) -> list[dict[str, Any]] | None:
    """None if a whole reply is not JSON. In a stream, what is not JSON is skipped."""
    if stream_type:
        frames = frames_of(body, stream_type)
        return [content for frame in frames if (content := read_frame(frame, stream_type))]
    parsed = _parse(body)
    if not isinstance(parsed, dict | list):
        return None
    found = parsed if isinstance(parsed, list) else [parsed]
    return [each for each in found if isinstance(each, dict)]


def _from_aws(name: str, payload: bytes) -> object:
    """An event under its name, as the SDKs give it. A `chunk` wraps the model's own event."""
    content = _parse(payload)
    if name != "chunk" or not isinstance(content, dict):
        return {name: content} if name else None
    try:
        return _parse(pybase64.b64decode(content.get("bytes", "")))
    except (TypeError, ValueError):
        return None


def _parse(data: bytes) -> object:
    try:
        return json.loads(data.removeprefix(_BOM).decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
