"""Checks a stream as it comes, and sends on what has passed."""

import asyncio
import zlib
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing
from dataclasses import replace

from gate.asgi.bodies import Reserve
from gate.asgi.holdback import Holdback
from gate.decision import Decision
from gate.errors import UpstreamError
from gate.gate import Gate
from gate.protocols.base import Call, Refusal
from gate.protocols.streams import frames_of, read_frame, read_objects, whole_events
from gate.reply import ModelReply, Preview
from gate.upstream import UpstreamReply

_INFLATE_STEP = 1 << 20


class CheckedStream:
    """Iterate over `passed` to its end. Then `refusal` is set if the rest was withheld.

    A sentence that fails stops the sending, but not the reading: the upstream has yet to give its
    usage, and its next words may clear the sentence, or be urgent advice that keeps the reply.
    """

    def __init__(
        self, gate: Gate, call: Call, decision: Decision, reply: UpstreamReply, reserve: Reserve
    ) -> None:
        self.refusal: Refusal | None = None
        self.can_take_a_refusal = True
        self._gate, self._reserve = gate, reserve
        self._call, self._decision, self._bounds = call, decision, gate.policy.replies
        self._type = reply.stream_type or ""
        is_compressed = reply.header(b"content-encoding").lower() not in ("", "identity")
        self._chunks = _inflated(reply.chunks) if is_compressed else reply.chunks
        # An upstream's own abstention may come in any event, and a score is judged as a whole.
        must_be_whole = self._bounds.abstention or decision.category == "no_signal"
        self._held = Holdback(call, is_live=self._bounds.streams == "live" and not must_be_whole)
        self._torn = bytearray()
        self._sent: bytearray | None = bytearray()  # None once it is too much to keep.
        self._reserved = 0
        self._last: Preview | None = None
        self._is_logged = False
        self._deadline: float | None = None
        # A read that the deadline interrupts must go on, or its chunk would be lost.
        self._reading: asyncio.Future[bytes] | None = None

    async def passed(self) -> AsyncGenerator[bytes]:
        try:
            while (chunk := await self._read()) != b"":
                for frame in self._whole_frames(chunk or b""):
                    self._held.add(frame, read_frame(frame, self._type))
                    if await self._check_sentences():
                        yield self._sending(self._held.release_sentences())
                if len(self._torn) > self._bounds.hold_bytes:
                    break
                if chunk is None or self._held.size > self._bounds.hold_bytes:
                    if not await self._passes(self._so_far()):
                        break
                    yield self._sending(self._held.release_words())
                if self._held.size > self._bounds.hold_bytes:  # With no words, as an image has.
                    yield self._sending(self._held.release_all())
            if await self._conclude(is_whole=chunk == b""):
                yield self._held.release_all() + self._torn
                async for rest in self._chunks:
                    yield rest
        finally:
            self._close()

    @property
    def _scores(self) -> Mapping[str, float]:
        return self._last.lasting_scores if self._last else {}

    async def _read(self) -> bytes | None:
        """Empty at the end, and None once words have waited for as long as the policy allows."""
        now = asyncio.get_running_loop().time()
        if self._deadline is None and self._held.has_words:
            self._deadline = now + self._bounds.hold_seconds
        if self._deadline is not None and now >= self._deadline:
            return None
        self._reading = self._reading or asyncio.ensure_future(anext(self._chunks, b""))
        timeout = None if self._deadline is None else self._deadline - now
        if not (await asyncio.wait([self._reading], timeout=timeout))[0]:
            return None
        reading, self._reading = self._reading, None
        return reading.result()

    def _whole_frames(self, chunk: bytes) -> list[bytes]:
        start = max(len(self._torn) - 3, 0)
        self._torn += chunk
        needed = len(self._torn) + self._held.size + len(self._sent or b"")
        if needed > self._reserved:
            self._reserve(needed - self._reserved)
            self._reserved = needed
        end = whole_events(self._torn, self._type, start)
        frames = frames_of(bytes(self._torn[:end]), self._type)
        del self._torn[:end]
        return frames

    async def _check_sentences(self) -> bool:
        """One at a time, so that no verdict depends on how fast they came. True if any passed."""
        has_passed = False
        while part := self._held.next_sentence():
            if await self._passes(part):
                self._held.note_passed()
                has_passed = True
        return has_passed

    async def _passes(self, part: ModelReply) -> bool:
        part = replace(part, earlier_scores=self._scores)
        found = await asyncio.wrap_future(
            self._gate.preview(self._call.request, self._decision, part)
        )
        self._last = found
        return found.passes

    def _sending(self, data: bytes) -> bytes:
        if data:
            self._deadline = None
        if self._sent is not None:
            self._sent += data
            if len(self._sent) > self._bounds.hold_bytes:
                self._sent = None
        return data

    def _so_far(self) -> ModelReply:
        return replace(self._held.everything(is_partial=True), earlier_scores=self._scores)

    async def _conclude(self, *, is_whole: bool) -> bool:
        """The one decision that is logged. True if the rest may be sent."""
        if is_whole and self._torn:  # A client may take a last event that lacks its end.
            last, self._torn = bytes(self._torn), bytearray()
            self._held.add(last, read_frame(last, self._type))
        has_failed = self._last is not None and not self._last.passes
        is_readable = has_failed or len(self._torn) <= self._bounds.hold_bytes
        reply = replace(self._so_far(), is_partial=not is_whole, is_readable=is_readable)
        self._is_logged = True
        review = self._gate.review(self._call.request, self._decision, lambda: reply)
        verdict = await asyncio.shield(asyncio.wrap_future(review))
        if not verdict.refused:
            if self._reading:
                self._torn += await self._reading
            return True
        sent = await asyncio.to_thread(read_objects, bytes(self._sent or b""), self._type) or []
        self.can_take_a_refusal = self._sent is not None and (not sent or self._held.ends_in_prose)
        self.refusal = Refusal(verdict, replaced=[*sent, *reply.objects], sent=sent)
        return False

    def _close(self) -> None:
        if self._reading and not self._reading.cancel() and not self._reading.cancelled():
            self._reading.exception()  # Or asyncio would report it as never retrieved.
        if self._last and not self._is_logged:  # One side left, after a part had been checked.
            reply = self._so_far()
            self._gate.review(self._call.request, self._decision, lambda: reply)


async def with_keep_alives(
    chunks: AsyncGenerator[bytes], keep_alive: bytes, seconds: float
) -> AsyncGenerator[bytes]:
    async with aclosing(chunks):
        while True:
            waiting = asyncio.ensure_future(_next_bytes(chunks))
            try:
                while not (await asyncio.wait([waiting], timeout=seconds))[0]:
                    yield keep_alive
            finally:
                waiting.cancel()
                await asyncio.gather(waiting, return_exceptions=True)
            if not (chunk := waiting.result()):
                return
            yield chunk


async def _next_bytes(chunks: AsyncIterator[bytes]) -> bytes:
    async for chunk in chunks:
        if chunk:
            return chunk
    return b""


async def _inflated(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The gate asks for no compression, but not every upstream listens."""
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # Either header.
    async for chunk in chunks:
        try:
            while piece := inflater.decompress(chunk, _INFLATE_STEP):
                yield piece
                chunk = inflater.unconsumed_tail
        except zlib.error as error:
            raise UpstreamError("The upstream's compressed stream is damaged.") from error
