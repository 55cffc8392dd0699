"""Passes an upstream's reply on to the client, chunk by chunk."""

import logging

from starlette.types import Send

from gate.errors import UpstreamError
from gate.protocols.base import Protocol
from gate.upstream import Headers, UpstreamReply

logger = logging.getLogger("gate")

UNBUFFERED = (b"x-accel-buffering", b"no")  # Or nginx in front would hold a stream back.


async def relay(reply: UpstreamReply, send: Send, added: Headers, protocol: Protocol) -> None:
    # The server writes its own date, and only this gate speaks for the gate.
    headers = [(k, v) for k, v in reply.headers if k != b"date" and not k.startswith(b"x-gate-")]
    found = dict(headers)
    if reply.is_stream and UNBUFFERED[0] not in found:
        headers.append(UNBUFFERED)
    await send({"type": "http.response.start", "status": reply.status, "headers": headers + added})

    last = b""
    try:
        async for chunk in reply.chunks:
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
    except UpstreamError as error:
        if not reply.is_stream or b"content-encoding" in found or b"content-length" in found:
            # Returning without an end makes the server drop the connection, so the client cannot
            # take half a reply for a whole one.
            logger.warning("%s", error)
            return
        last = b"\n\n" + protocol.stream_error(str(error), error.code)
    await send({"type": "http.response.body", "body": last})
