"""What is sent on for a request: the same, steered, or routed to another upstream."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, replace
from urllib.parse import unquote_plus

from gate.decision import Decision
from gate.network import Network
from gate.policies.schema import Route
from gate.protocols.base import Call, Protocol
from gate.upstream import Headers, UpstreamClient, UpstreamReply

# A client's other headers may hold credentials, which were meant for the first upstream alone.
_ROUTED_HEADERS = (
    "accept",
    "accept-encoding",
    "content-encoding",
    "content-type",
    "traceparent",
    "tracestate",
    "user-agent",
)
_ABOUT_THE_BYTES = (b"content-encoding", b"content-length", b"content-md5", b"content-digest")


@dataclass(frozen=True)
class Forward:
    method: str
    path: str  # As it was sent, with its escapes.
    query: str
    headers: Headers
    body: bytes | AsyncIterator[bytes]

    def url(self, origin: object) -> str:
        return str(origin).rstrip("/") + self.path + (f"?{self.query}" if self.query else "")

    def with_body(self, body: bytes | None) -> "Forward":
        if body is None:
            return self
        headers = [(k, v) for k, v in self.headers if k not in _ABOUT_THE_BYTES]
        return replace(self, headers=[*headers, (b"content-length", b"%d" % len(body))], body=body)

    def uncompressed(self) -> "Forward":
        """Asks for a reply that the gate can read."""
        headers = [(k, v) for k, v in self.headers if k != b"accept-encoding"]
        return replace(self, headers=[*headers, (b"accept-encoding", b"identity")])

    def routed(self, route: Route, protocol: Protocol, call: Call, decision: Decision) -> "Forward":
        kept = (*_ROUTED_HEADERS, *protocol.routed_headers)
        headers = [(k, v) for k, v in self.headers if k.decode("latin-1") in kept]
        headers.append((b"x-gate-decision-id", decision.id.encode()))
        if route.api_key_env:
            key = os.environ[route.api_key_env].strip()
            for name in protocol.key_headers:
                value = f"Bearer {key}" if name == "authorization" else key
                headers.append((name.encode(), value.encode()))
        fields = self.query.split("&")
        query = "&".join(
            f for f in fields if unquote_plus(f.split("=")[0]) in protocol.routed_query()
        )
        path = protocol.routed_path(self.path, route.model) if route.model else self.path
        return Forward(self.method, path, query, headers, self.body).with_body(
            call.routed(route.model)
        )


Destination = Callable[[Forward], AbstractAsyncContextManager[UpstreamReply]]


def other_upstream(origin: object, timeout: float, network: Network) -> Destination:
    """With a connection of its own for each request."""

    @asynccontextmanager
    async def send(forward: Forward) -> AsyncIterator[UpstreamReply]:
        async with UpstreamClient(timeout, network) as client, at(origin, client)(forward) as reply:
            yield reply

    return send


def at(origin: object, client: UpstreamClient) -> Destination:
    return lambda sent: client.send(sent.method, sent.url(origin), sent.headers, sent.body)
