"""Sends a reply to the client: the gate's own, or an upstream's."""

from collections.abc import Callable

from starlette.types import Send

from gate.errors import UpstreamError
from gate.protocols.base import NDJSON, SSE, Protocol, Reply
from gate.protocols.replies import whole_events
from gate.upstream import Headers, UpstreamReply

_UNBUFFERED = (b"x-accel-buffering", b"no")  # Or nginx in front would hold a stream back.
_MOST_HELD = 16 << 20


async def respond(reply: Reply, send: Send, added: Headers) -> None:
    kind, length = reply.content_type.encode(), b"%d" % len(reply.body)
    headers = [(b"content-type", kind), (b"content-length", length), *added]
    if reply.content_type in (SSE, NDJSON):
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
    on_fault: Callable[[UpstreamError], None],
) -> None:
    """A reply that `is_whole` is read first, so that one which breaks off can still get 502."""
    stream_type = reply.stream_type
    held = bytearray(await reply.read(_MOST_HELD) if is_whole and not stream_type else b"")
    # The server writes its own date, and only this gate speaks for the gate.
    headers = [(k, v) for k, v in reply.headers if k != b"date" and not k.startswith(b"x-gate-")]
    if not is_whole or stream_type:
        headers = [*(each for each in headers if each[0] != _UNBUFFERED[0]), _UNBUFFERED]
    await send({"type": "http.response.start", "status": reply.status, "headers": headers + added})

    can_end = stream_type and not (
        reply.header(b"content-encoding") or reply.header(b"content-length")
    )
    try:
        async for chunk in reply.chunks:
            start = max(len(held) - 3, 0)
            held += chunk
            # Half an event is no use to a client, and would spoil an error event after it.
            is_framed = can_end and len(held) <= _MOST_HELD
            if end := whole_events(held, stream_type, start) if is_framed else len(held):
                await send(
                    {"type": "http.response.body", "body": bytes(held[:end]), "more_body": True}
                )
                del held[:end]
    except UpstreamError as error:
        on_fault(error)
        if not can_end:
            # Returning without an end makes the server drop the connection, so the client cannot
            # take half a reply for a whole one.
            return
        held = bytearray(protocol.stream_error(str(error), error.code))
    await send({"type": "http.response.body", "body": bytes(held)})
