"""AWS's binary event stream. botocore can only read it, and is an optional dependency."""

import struct
import zlib
from collections.abc import Iterator

_PRELUDE = struct.Struct(">III")  # The lengths of the frame and of its headers, and their CRC.
_CRC_SIZE = 4
_BYTES, _STRING = 6, 7  # The kinds of header whose value starts with its length.
_FIXED_SIZES = {2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}


def write(name: str, payload: bytes, kind: str = "event") -> bytes:
    """`kind` is `event` or `exception`."""
    named = {":message-type": kind, f":{kind}-type": name, ":content-type": "application/json"}
    headers = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", _STRING, len(value)) + value.encode()
        for key, value in named.items()
    )
    size = _PRELUDE.size + len(headers) + len(payload) + _CRC_SIZE
    return _with_crc(_with_crc(struct.pack(">II", size, len(headers))) + headers + payload)


def ends(data: bytes | bytearray) -> Iterator[int]:
    """Where each whole frame ends."""
    end = 0
    while end + _PRELUDE.size <= len(data):
        end += max(_PRELUDE.unpack_from(data, end)[0], _PRELUDE.size)
        if end <= len(data):
            yield end


def read(frame: bytes) -> tuple[str, bytes]:
    """A frame's event type, if it is an event, and its payload."""
    if len(frame) < _PRELUDE.size:
        return "", b""
    start = _PRELUDE.size + _PRELUDE.unpack_from(frame)[1]
    headers, at = frame[_PRELUDE.size : start], 0
    while at < len(headers) and (middle := at + 1 + headers[at]) < len(headers):
        name, kind, at = headers[at + 1 : middle], headers[middle], middle + 1
        size = _FIXED_SIZES.get(kind, 0)
        if kind in (_BYTES, _STRING):
            size, at = int.from_bytes(headers[at : at + 2]), at + 2
        if name == b":event-type":
            return headers[at : at + size].decode("latin-1"), frame[start:-_CRC_SIZE]
        at += size
    return "", b""


def _with_crc(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(_CRC_SIZE)
