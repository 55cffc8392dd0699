"""Receives a request's body, within the limits on size, time and memory."""

import asyncio
import zlib
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope

from gate.errors import OverloadedError, RequestError, RequestTooLargeError
from gate.limits import Limits
from gate.protocols.base import Incoming, check_field_count
from gate.protocols.triton import HEADER_LENGTH

T = TypeVar("T")
Reserve = Callable[[int], None]  # Counts bytes against the limit, or raises `OverloadedError`.

ENCODINGS = ("gzip", "x-gzip", "deflate")

_PARSE_INLINE_BYTES = 512 << 10
_INFLATE_STEP = 4 << 20
_SINGLE_HEADERS = ("content-type", "content-encoding", HEADER_LENGTH)


class UnsupportedEncodingError(RequestError):
    status = 415


class SlowBodyError(RequestError):
    status = 408


@dataclass
class Buffers:
    """The bytes of all the requests and replies that one event loop has in memory."""

    size: int = 0


def announces_body(headers: Headers) -> bool:
    return headers.get("content-length", "0") != "0" or "transfer-encoding" in headers


class Body:
    """Keeps what it has received, so that shadow mode can forward a body that it cannot read."""

    def __init__(self, scope: Scope, receive: Receive, limits: Limits, buffers: Buffers) -> None:
        self.received = asyncio.Event()
        self.headers = Headers(scope=scope)
        self.incoming = Incoming(b"")  # What was parsed.
        self._scope = scope
        self._receive = receive
        self._limits = limits
        self._buffers = buffers
        self._chunks: deque[bytes] = deque()
        self._reserved = 0

    def close(self) -> None:
        self._buffers.size -= self._reserved
        self._reserved = 0
        self._chunks.clear()
        self.incoming = Incoming(b"")

    async def parse(self, reader: Callable[[Incoming], T]) -> T:
        for name in _SINGLE_HEADERS:
            if len(set(self.headers.getlist(name))) > 1:
                raise RequestError(f"The header {name} appears twice.", code="ambiguous_request")
        encoding = self.headers.get("content-encoding", "").lower() or "identity"
        if encoding not in ("identity", *ENCODINGS):
            raise UnsupportedEncodingError(
                "The gate cannot read this Content-Encoding. Use gzip, deflate or none.",
                code="unsupported_encoding",
            )
        check_field_count(query := self._scope["query_string"].decode(errors="replace"))
        data = await self._read()
        if encoding != "identity":
            data = await self._inflate(data)
        self.incoming = Incoming(data, self._scope["path"], query, self.headers, self._limits)
        if len(data) <= _PARSE_INLINE_BYTES:
            return reader(self.incoming)
        return await asyncio.to_thread(reader, self.incoming)

    def as_sent(self) -> bytes | AsyncIterator[bytes]:
        if self.received.is_set():
            return b"".join(self._chunks)
        # Over HTTP/2 a body need not be announced.
        if not announces_body(self.headers) and self._scope.get("http_version", "1.1").startswith(
            "1"
        ):
            self.received.set()
            return b""
        return self._relay()

    def reserve(self, size: int) -> None:
        """Count these bytes against the limit on all requests, until `close`."""
        if self._buffers.size + size > self._limits.max_buffered_bytes:
            raise OverloadedError("--max-buffered-bytes")
        self._buffers.size += size
        self._reserved += size

    async def until_the_client_leaves(self, work: Coroutine[Any, Any, None]) -> None:
        async def departure() -> None:
            await self.received.wait()  # Until then, `receive` belongs to the body's reader.
            while (await self._receive())["type"] != "http.disconnect":
                pass

        working, watching = asyncio.create_task(work), asyncio.create_task(departure())
        try:
            await asyncio.wait((working, watching), return_when=asyncio.FIRST_COMPLETED)
        finally:
            working.cancel()
            watching.cancel()
            await asyncio.wait((working, watching))
        if not working.cancelled():
            working.result()

    async def _read(self) -> bytes:
        stated = self.headers.get("content-length", "")
        self._check_size(int(stated) if stated.isdecimal() else 0)
        size, seconds = 0, self._limits.max_body_seconds
        try:
            async with asyncio.timeout(seconds):
                while not self.received.is_set():
                    self._chunks.append(chunk := await self._next())
                    self._check_size(size := size + len(chunk))
                    self.reserve(len(chunk))
        except TimeoutError:
            message = f"The body did not arrive within {seconds:g} seconds (--max-body-seconds)."
            raise SlowBodyError(message, code="body_timeout") from None
        self._chunks = deque([data := b"".join(self._chunks)])
        return data

    async def _next(self) -> bytes:
        message = await self._receive()
        if message["type"] != "http.request":
            raise ClientDisconnect
        if not message.get("more_body"):
            self.received.set()
        return bytes(message.get("body", b""))

    async def _inflate(self, data: bytes) -> bytes:
        inflater, pieces, size = zlib.decompressobj(zlib.MAX_WBITS | 32), [], 0  # Either header.
        try:
            while piece := await asyncio.to_thread(inflater.decompress, data, _INFLATE_STEP):
                self._check_size(size := size + len(piece), " once inflated")
                self.reserve(len(piece))
                pieces.append(piece)
                data = inflater.unconsumed_tail
        except zlib.error:
            pass
        # Some servers would read a second member after the first, and some would not.
        if not inflater.eof or inflater.unused_data:
            message = "The body is not one whole stream of its Content-Encoding."
            raise RequestError(message, code="invalid_encoding")
        return b"".join(pieces)

    def _check_size(self, size: int, when: str = "") -> None:
        if size > (limit := self._limits.max_body_bytes):
            raise RequestTooLargeError(
                f"The body is over the limit of {limit:,} bytes{when} (--max-body-bytes)."
            )

    async def _relay(self) -> AsyncIterator[bytes]:
        while self._chunks or not self.received.is_set():
            if chunk := self._chunks.popleft() if self._chunks else await self._next():
                yield chunk
