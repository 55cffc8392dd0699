"""Buffers an upstream's reply, within the policy's bound, so that it can be checked whole."""

import zlib
from collections.abc import AsyncIterator, Callable
from dataclasses import replace

from gate.asgi.bodies import ENCODINGS, Reserve
from gate.errors import OverloadedError
from gate.protocols.base import Call
from gate.protocols.replies import Objects
from gate.protocols.streams import read_objects
from gate.protocols.triton import HEADER_LENGTH
from gate.reply import ModelReply
from gate.upstream import UpstreamReply


class BufferedReply:
    def __init__(self, reply: UpstreamReply, most_bytes: int, reserve: Reserve) -> None:
        self.objects: Objects = ()  # Once it has been read.
        self._reserve = reserve
        self._reply = reply
        self._most_bytes = most_bytes
        self._encoding = reply.header(b"content-encoding").lower() or "identity"
        self._data = bytearray()
        self._is_whole = False

    async def fill(self) -> None:
        """Read to the end, or to the bound."""
        while not self._is_done:
            self._add(chunk := await anext(self._reply.chunks, b""))
            self._is_whole = not chunk

    def released(self) -> UpstreamReply:
        async def chunks() -> AsyncIterator[bytes]:
            yield bytes(self._data)
            async for chunk in self._reply.chunks:
                yield chunk

        return replace(self._reply, chunks=chunks())

    def copied(self, review: Callable[[], object]) -> UpstreamReply:
        """For shadow mode: nothing is delayed, and the copy is reviewed afterwards."""
        length = int(dict(self._reply.headers).get(b"content-length", -1))

        if self._encoding not in ("identity", *ENCODINGS):  # Enforcing would have asked for none.
            return self._reply

        async def chunks() -> AsyncIterator[bytes]:
            async for chunk in self._reply.chunks:
                try:
                    self._add(chunk)
                except OverloadedError:  # The client must not notice, so this one goes unchecked.
                    yield chunk
                    break
                # A client may leave as soon as it has the last byte, so do not wait for that.
                self._is_whole = len(self._data) == length or chunk.endswith(b"[DONE]\n\n")
                if self._is_done:
                    review()
                yield chunk
                if self._is_done:
                    break
            else:
                self._is_whole = True
                review()
            async for chunk in self._reply.chunks:
                yield chunk

        return replace(self._reply, chunks=chunks())

    def read(self, call: Call) -> ModelReply:
        stream_type, body = self._reply.stream_type, self._inflated()
        is_partial = not self._is_whole or len(body or b"") > self._most_bytes
        if body and (length := self._reply.header(HEADER_LENGTH.encode())).isdecimal():
            body = body[: int(length)]  # Binary tensors follow.
        objects = None if body is None else read_objects(body, stream_type)
        if objects is None or (is_partial and not stream_type):
            return ModelReply(is_partial=is_partial, is_readable=False)
        self.objects = objects
        return replace(call.read_reply(objects), objects=tuple(objects), is_partial=is_partial)

    def _add(self, chunk: bytes) -> None:
        self._reserve(len(chunk))
        self._data += chunk

    @property
    def _is_done(self) -> bool:
        return self._is_whole or len(self._data) > self._most_bytes

    def _inflated(self) -> bytes | None:
        """The gate asks for no compression, but not every upstream listens."""
        if self._encoding == "identity":
            return bytes(self._data)
        if self._encoding not in ENCODINGS:
            return None
        try:
            inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # Either header.
            return inflater.decompress(self._data, self._most_bytes + 1)
        except zlib.error:
            return None
