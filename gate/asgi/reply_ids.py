"""Finds the ids that an upstream gave its reply, which are those that a client will quote."""

import re
import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import replace

from gate.upstream import UpstreamReply

_HEADERS = (b"x-request-id", b"request-id", b"x-amzn-requestid", b"apim-request-id")
_IN_A_BODY = re.compile(rb'"(?:id|responseId)"\s*:\s*"([\w.:=+/-]{1,200})"')
_SEARCHED = 64 << 10


def noting_ids(reply: UpstreamReply, note: Callable[[list[str]], None]) -> UpstreamReply:
    """The same reply. `note` is called once, when its first chunk has come."""

    async def chunks() -> AsyncIterator[bytes]:
        first = await anext(reply.chunks, b"")
        start = first[:_SEARCHED]
        if reply.header(b"content-encoding"):
            with suppress(zlib.error):  # Another compression leaves the headers' ids alone.
                start = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(start, _SEARCHED)
        in_body = _IN_A_BODY.search(start)
        found = [*map(reply.header, _HEADERS), in_body[1].decode() if in_body else ""]
        note([each[:200] for each in found if each])
        if first:
            yield first
        async for chunk in reply.chunks:
            yield chunk

    return replace(reply, chunks=chunks())
