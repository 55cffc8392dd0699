"""Reads a request's path once, and says whether it is scored, passes unscored, or is denied."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from posixpath import normpath
from urllib.parse import unquote

from starlette.datastructures import Headers
from starlette.types import Scope

from gate.asgi import unscored
from gate.asgi.bodies import announces_body
from gate.policies.endpoints import Endpoint
from gate.protocols.base import Protocol
from gate.protocols.chains import Link
from gate.protocols.registry import protocol_for

_STORED_REPLY = re.compile("/(?:responses|interactions)/([^/]+)")
_OVERRIDES = ("x-http-method-override", "x-http-method", "x-method-override")
# What a server could cut the path at, or climb out of its prefix with.
_AMBIGUOUS = re.compile(r"^(?!/)|[\x00-\x1f\\?#]|/\.\.(/|;|$)")
_EMPTY_SEGMENTS = re.compile(r"/(?:\.?(?:/|$))+")
_PARAMETERS = re.compile(";[^/]*")


@dataclass(frozen=True)
class Route:
    path: str  # Normalised. What is forwarded is the path as it was sent.
    is_valid: bool  # If not, it could leave an upstream's prefix, and is never sent to one.
    protocol: Protocol | None  # The one that scores it.
    is_open: bool  # It may pass if no protocol scores it, or if its protocol declines to.

    @property
    def refusal(self) -> Link | None:
        """The gate's own refusal that it names, as if the upstream had stored that."""
        named = _STORED_REPLY.search(self.path)
        return Link.of(named[1]) if named else None

    @property
    def passes_untouched(self) -> bool:
        concerns_the_gate = self.protocol or self.refusal or unscored.history_in(self.path)
        return self.is_open and not concerns_the_gate


def route_of(
    scope: Scope, endpoints: Mapping[str, Endpoint | None], allowed: Sequence[str]
) -> Route:
    path, method = _normalised(scope["path"]), scope.get("method", "WEBSOCKET")
    is_valid = not (_AMBIGUOUS.search(scope["path"]) or b"#" in (scope.get("raw_path") or b""))
    is_named = any(
        fnmatchcase(each, pattern) for pattern in allowed for each in (scope["path"], path)
    )
    if protocol := protocol_for(method, path, endpoints):
        return Route(path, is_valid, protocol, is_open=is_named)

    # Servers disagree on what a path means, so it must be harmless under each reading.
    readings = {path, *_other_readings(path)}
    is_open = not any(protocol_for(method, each, endpoints) for each in readings) and (
        is_named or all(_passes(method, each, scope) for each in readings)
    )
    return Route(path, is_valid, None, is_open)


def _normalised(path: str) -> str:
    return _EMPTY_SEGMENTS.sub("/", path)


def _other_readings(path: str) -> Iterator[str]:
    """With escapes decoded twice, ended at a delimiter, without parameters, `..` or capitals."""
    decoded = unquote(path).replace("\\", "/")
    for reading in (decoded, re.split("[;?#]", decoded)[0], _PARAMETERS.sub("", decoded)):
        yield from map(_normalised, (reading, reading.lower(), normpath(reading)))


def _passes(method: str, path: str, scope: Scope) -> bool:
    headers = Headers(scope=scope)
    if any(name in headers for name in _OVERRIDES):
        return False
    return unscored.passes(method, path) and not (
        method in ("GET", "HEAD") and announces_body(headers)
    )
