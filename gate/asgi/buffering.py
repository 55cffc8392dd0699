"""Buffers an upstream's reply, within the policy's bounds, so that it can be checked."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace

from gate.asgi.bodies import ENCODINGS, Reserve
from gate.decision import Decision
from gate.errors import OverloadedError, UpstreamError
from gate.policies.schema import Replies
from gate.protocols.base import Call
from gate.protocols.replies import read_objects, whole_events
from gate.protocols.triton import HEADER_LENGTH
from gate.reply import ModelReply
from gate.upstream import UpstreamReply


class WithheldError(UpstreamError):
    """The rest of a stream failed its check, after its start had been sent."""

    code = "reply_withheld"


class BufferedReply:
    """Call `close` when done, whether or not the reply was released."""

    def __init__(self, reply: UpstreamReply, bounds: Replies, reserve: Reserve) -> None:
        self._reserve = reserve
        self._reply = reply
        self._bounds = bounds
        self._encoding = reply.header(b"content-encoding").lower() or "identity"
        self._data = bytearray()
        self._is_whole = False
        # A read that the time bound interrupts must go on, or its chunk would be lost.
        self._reading: asyncio.Future[bytes] | None = None

    async def fill(self) -> None:
        """Read to the end or to a bound. Only a stream is timed, since half a body is no use."""
        loop, deadline = asyncio.get_running_loop(), None
        while not self._is_done and (deadline is None or loop.time() < deadline):
            self._reading = self._reading or asyncio.ensure_future(anext(self._reply.chunks, b""))
            timeout = None if deadline is None else deadline - loop.time()
            if (await asyncio.wait([self._reading], timeout=timeout))[0]:
                chunk, self._reading = self._reading.result(), None
                self._add(chunk)
                self._is_whole = not chunk
                if deadline is None and self._reply.stream_type:
                    deadline = loop.time() + self._bounds.hold_seconds

    def released(self, review: Callable[[], Awaitable[Decision]]) -> UpstreamReply:
        """What has passed, and then each later stretch of a stream as it passes too."""

        async def chunks() -> AsyncIterator[bytes]:
            sent = 0
            while not self._is_done:
                end = max(self._whole_events(), sent)
                yield bytes(self._data[sent:end])
                sent = end
                await self.fill()
                if (decision := await review()).refused:
                    raise WithheldError(decision.message)
            yield bytes(self._data[sent:])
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

    def close(self) -> None:
        if self._reading and not self._reading.cancel() and not self._reading.cancelled():
            self._reading.exception()  # Or asyncio would report it as never retrieved.

    def read(self, call: Call) -> ModelReply:
        stream_type, body = self._reply.stream_type, self._inflated()
        is_partial = not self._is_whole or len(body or b"") > self._bounds.hold_bytes
        if body and (length := self._reply.header(HEADER_LENGTH.encode())).isdecimal():
            body = body[: int(length)]  # Binary tensors follow.
        objects = None if body is None else read_objects(body, stream_type)
        if objects is None or (is_partial and not stream_type):
            return ModelReply(is_partial=is_partial, is_readable=False)
        texts = tuple(call.reply_texts(objects))
        return ModelReply(texts=texts, objects=tuple(objects), is_partial=is_partial)

    def _add(self, chunk: bytes) -> None:
        self._reserve(len(chunk))
        self._data += chunk

    @property
    def _is_done(self) -> bool:
        return self._is_whole or len(self._data) > self._bounds.hold_bytes

    def _whole_events(self) -> int:
        """Where the last whole event ends. A torn one has not been checked."""
        if self._encoding != "identity":
            return len(self._data)
        return whole_events(self._data, self._reply.stream_type)

    def _inflated(self) -> bytes | None:
        """The gate asks for no compression, but not every upstream listens."""
        if self._encoding == "identity":
            return bytes(self._data)
        if self._encoding not in ENCODINGS:
            return None
        try:
            inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # Either header.
            return inflater.decompress(self._data, self._bounds.hold_bytes + 1)
        except zlib.error:
            return None
