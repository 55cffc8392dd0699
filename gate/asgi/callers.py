"""What an HTTP request says of its caller: its tenant, its end user and its own id."""

import re
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, quote, unquote

from starlette.datastructures import Headers
from starlette.types import Scope

from gate.gate import Gate
from gate.request import Request
from gate.tenants import digest_of

USER_HEADER = "x-gate-user"  # For protocols that have no field for it. It is not forwarded.

KEY_HEADERS = (
    b"x-api-key",
    b"api-key",
    b"x-goog-api-key",
    b"x-moondream-auth",
    b"x-amz-security-token",  # The only secret that an AWS SDK sends when it signs.
)

_KEYS_IN_A_QUERY = ("key", "api_key")
_ID_HEADERS = ("x-client-request-id", "x-request-id", "x-correlation-id")
_TRACEPARENT = re.compile("[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}")
# Azure, Bedrock, Google, Hugging Face and Triton go by the path, whatever the body says.
_MODEL = re.compile(
    r"/(?:models?|deployments)/(.+?)"
    r"(?::[a-zA-Z]+|/(?:chat/completions|images/edits|(?:versions/\w+/)?infer"
    r"|converse(?:-stream)?|invoke(?:-with-response-stream)?))?/*$"
)
_LONGEST_PATH = 2048


@dataclass(frozen=True)
class Caller:
    scope: Scope  # Without its tenant's prefix.
    digests: frozenset[str] = frozenset()  # Of its credentials.
    named: frozenset[str] = frozenset()  # The tenants that its path and headers name.

    @classmethod
    def of(cls, gate: Gate, scope: Scope) -> "Caller":
        if not (tenants := gate.tenants).settings:
            return cls(scope)
        values = Headers(scope=scope).getlist(tenants.header) if tenants.header else []
        named = {each for each in map(str.strip, values) if each in tenants.settings}
        segments = raw_path_of(scope).split(b"/")
        for prefix, name in tenants.prefixes:
            count = prefix.count("/") + 1
            if unquote(b"/".join(segments[:count]).decode("latin-1")) == prefix:
                raw, path = b"/" + b"/".join(segments[count:]), scope["path"][len(prefix) :] or "/"
                scope = {**scope, "path": path, "raw_path": raw}
                named.add(name)
                break
        return cls(scope, credential_digests(scope), frozenset(named))

    def is_listed(self, gate: Gate) -> bool:
        """Whether it has shown a key that one of the policy's tenants lists."""
        return any(not self.digests.isdisjoint(own.keys) for own in gate.tenants.settings.values())

    def gate_in(self, gate: Gate, model: str = "") -> Gate:
        """Its tenant's. Raises `TenantDeniedError`."""
        return gate.for_tenant(gate.tenants.choose(self.digests, self.named, model))


def raw_path_of(scope: Scope) -> bytes:
    return scope.get("raw_path") or quote(scope["path"]).encode()


def identified(request: Request, scope: Scope) -> Request:
    """With what the path and the headers add to what the body said."""
    headers, in_path = Headers(scope=scope), _MODEL.search(scope["path"][:_LONGEST_PATH])
    traceparent = headers.get("traceparent", "")
    found = {
        "traceparent": traceparent if _TRACEPARENT.fullmatch(traceparent) else "",
        "model": in_path[1] if in_path else "",
        # A header holds bytes, and the same id in a body or on a command line is UTF-8.
        "user": headers.get(USER_HEADER, "").encode("latin-1").decode(errors="replace"),
        "request_id": request.request_id or next(filter(None, map(headers.get, _ID_HEADERS)), ""),
    }
    changes: dict[str, Any] = {name: value for name, value in found.items() if value}
    return replace(request, **changes) if changes else request


def credential_digests(scope: Scope) -> frozenset[str]:
    """Of all that an upstream might take, so that none can be hidden behind another."""
    query = parse_qsl(scope.get("query_string", b"").decode(errors="replace"))
    found = [value.encode() for name, value in query if name in _KEYS_IN_A_QUERY]
    for name, value in scope["headers"]:
        if name in KEY_HEADERS:
            found.append(value.strip())
        elif name == b"authorization":
            found += value.split(None, 1)[-1:]  # Without its scheme.
    return frozenset(digest_of(each.strip()) for each in found)
