"""Reads a JSON body strictly, so that the gate and the upstream cannot read it differently."""

import json
import math
import re
from typing import Any, NoReturn

import numpy as np

from gate.errors import RequestError, RequestTooLargeError
from gate.limits import Limits

_CHARSET = re.compile(r'charset\s*=\s*"?([^";\s]*)', re.IGNORECASE)
_LIKE_ASCII = ("us-ascii", "ascii", "iso-8859-1", "latin1")
_BYTES_PER_QUOTE = 512
_BACKSLASH = ord("\\")
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)).difference(b"[{]}"))


def parse(body: bytes, limits: Limits, content_type: str = "") -> dict[str, Any]:
    for charset in map(str.lower, _CHARSET.findall(content_type)):
        if charset not in ("utf-8", "utf8") and not (charset in _LIKE_ASCII and body.isascii()):
            raise _invalid("its Content-Type names a charset other than UTF-8")
    _check_size(body, limits)
    try:
        content = json.loads(
            body.decode("utf-8-sig"),
            object_pairs_hook=_object,
            parse_float=_finite,
            parse_constant=_constant,
        )
    except RequestError:
        raise
    except UnicodeDecodeError as error:
        raise _invalid(f"it is not UTF-8 at byte {error.start}") from None
    except ValueError as error:
        raise _invalid(str(error)) from None
    if not isinstance(content, dict):
        raise RequestError("The body must be a JSON object.")
    return content


def dump(content: object) -> bytes:
    # Not orjson: a client's body may hold integers past 64 bits, or half a surrogate pair.
    return json.dumps(content, separators=(",", ":")).encode()


def _check_size(body: bytes, limits: Limits) -> None:
    """Before parsing, since a few megabytes of `[],` become gigabytes of objects."""
    body = _with_strings_emptied(body)
    if b"\\" in body:
        body = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    most_quotes = 4 * limits.max_json_values  # Those of a key and of its value.
    pieces = body.split(b'"', most_quotes + 1)
    structure = b"".join(pieces[::2])
    steps = structure.translate(_STEPS, _NOT_BRACKETS)
    values = structure.count(b",") + len(steps) // 2
    if values > limits.max_json_values or len(pieces) > most_quotes + 1:
        raise RequestTooLargeError(
            f"The body has more than {limits.max_json_values:,} JSON values (--max-json-values)."
        )
    deepest = limits.max_json_depth
    if len(steps) > deepest and np.frombuffer(steps, np.int8).cumsum().max() > deepest:
        raise RequestTooLargeError(
            f"The body is nested more than {deepest} deep (--max-json-depth)."
        )


def _with_strings_emptied(body: bytes) -> bytes:
    """Skips images without copying them. It stops early where the quotes are many and close."""
    kept, done, at, is_inside = [], 0, 0, False
    for _ in range(len(body) // _BYTES_PER_QUOTE):
        if (quote := body.find(b'"', at)) < 0:
            break
        if not is_inside:
            opened, is_inside = quote + 1, True
        elif body[quote - 1] != _BACKSLASH or _ends_in_whole_escapes(body[at:quote]):
            kept.append(body[done:opened])
            done, is_inside = quote, False
        at = quote + 1
    return b"".join((*kept, body[done:])) if kept else body


def _ends_in_whole_escapes(text: bytes) -> bool:
    return (len(text) - len(text.rstrip(b"\\"))) % 2 == 0


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise _invalid(f"the key {key[:60]!a} appears twice in one object")
        content[key] = value
    return content


def _finite(text: str) -> float:
    if math.isinf(number := float(text)):
        raise _invalid("a number is too large")
    return number


def _constant(name: str) -> NoReturn:
    raise _invalid(f"{name} is not a JSON value")


def _invalid(cause: str) -> RequestError:
    return RequestError(f"The body is not valid JSON: {cause}.", code="invalid_json")
