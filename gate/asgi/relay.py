"""Sends a reply to the client: the gate's own, or an upstream's."""

from collections.abc import Callable

from starlette.types import Send

from gate.asgi.bodies import Reserve
from gate.errors import OverloadedError, UpstreamError
from gate.protocols.base import Protocol, Reply
from gate.protocols.streams import stream_type_of, whole_events
from gate.upstream import Headers, UpstreamReply

_UNBUFFERED = (b"x-accel-buffering", b"no")  # Or nginx in front would hold a stream back.
_MOST_PENDING = 16 << 20
ERROR_HEADERS = {503: [(b"retry-after", b"1")], 408: [(b"connection", b"close")]}


async def respond(reply: Reply, send: Send, added: Headers) -> None:
    kind, length = reply.content_type.encode(), b"%d" % len(reply.body)
    headers = [(b"content-type", kind), (b"content-length", length), *reply.headers, *added]
    if stream_type_of(reply.content_type):
        headers.append(_UNBUFFERED)
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})
    await send({"type": "http.response.body", "body": reply.body})


async def relay(
    reply: UpstreamReply,
    send: Send,
    added: Headers,
    protocol: Protocol,
    *,
    is_whole: bool,
    reserve: Reserve,
    on_fault: Callable[[UpstreamError | OverloadedError], None],
) -> None:
    """A reply that `is_whole` is read first, so that one which breaks off can still get 502."""
    stream_type, pending = reply.stream_type, _Pending(reserve)
    if is_whole and not stream_type:
        async for chunk in reply.chunks:
            if not pending.add(chunk):
                break
    # The server writes its own date, and only this gate speaks for the gate.
    headers = [(k, v) for k, v in reply.headers if k != b"date" and not k.startswith(b"x-gate-")]
    if not is_whole or stream_type:
        headers = [*(each for each in headers if each[0] != _UNBUFFERED[0]), _UNBUFFERED]
    await send({"type": "http.response.start", "status": reply.status, "headers": headers + added})

    can_end, data = can_take_an_event(reply.headers), pending.data
    try:
        async for chunk in reply.chunks:
            start, has_room = max(len(data) - 3, 0), pending.add(chunk)
            # Half an event is no use to a client, and would spoil an error event after it.
            waits = stream_type and can_end and has_room
            if end := whole_events(data, stream_type or "", start) if waits else len(data):
                await send(
                    {"type": "http.response.body", "body": bytes(data[:end]), "more_body": True}
                )
                del data[:end]
    except (UpstreamError, OverloadedError) as error:
        on_fault(error)
        if not can_end:
            # Returning without an end makes the server drop the connection, so the client cannot
            # take half a reply for a whole one.
            return
        data = bytearray(protocol.stream_error(str(error), error.code))
    await send({"type": "http.response.body", "body": bytes(data)})


def can_take_an_event(headers: Headers) -> bool:
    """Whether a reply is a stream that the gate can end with an error of its own."""
    named = dict(headers)
    is_stream = stream_type_of(named.get(b"content-type", b"").decode("latin-1")) is not None
    return is_stream and not (named.get(b"content-encoding") or named.get(b"content-length"))


class _Pending:
    """What has come from the upstream and is not yet sent on."""

    def __init__(self, reserve: Reserve) -> None:
        self.data = bytearray()
        self._reserve, self._reserved = reserve, 0

    def add(self, chunk: bytes) -> bool:
        """False if there is no room for it to wait."""
        self.data += chunk
        try:
            if len(self.data) > self._reserved:
                self._reserve(len(self.data) - self._reserved)
                self._reserved = len(self.data)
        except OverloadedError:
            return False
        return len(self.data) <= _MOST_PENDING
