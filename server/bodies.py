"""Receives a request's body, within a limit."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

from starlette.requests import Request

from gate import RequestError, RequestTooLargeError

T = TypeVar("T")

_PARSE_INLINE_BYTES = 32 << 10


class UnsupportedEncodingError(RequestError):
    status = 415


class Body:
    """Keeps what it has received, so that shadow mode can forward a body that it cannot read."""

    def __init__(self, request: Request, limit: int) -> None:
        self.received = asyncio.Event()
        self._headers = request.headers
        self._limit = limit
        self._stream = request.stream()
        self._chunks: list[bytes] = []

    async def parse(self, reader: Callable[[bytes], T]) -> T:
        if self._headers.get("content-encoding", "identity").lower() not in ("identity", ""):
            raise UnsupportedEncodingError(
                "The gate cannot read a compressed body. Send it without Content-Encoding.",
                code="unsupported_encoding",
            )
        size = int(self._headers.get("content-length", 0))
        if size <= self._limit:
            size = 0
            async for chunk in self._stream:
                self._chunks.append(chunk)
                if (size := size + len(chunk)) > self._limit:
                    break
        if size > self._limit:
            raise RequestTooLargeError(
                f"The body is over the limit of {self._limit:,} bytes (--max-body-bytes)."
            )
        self._chunks = [data := b"".join(self._chunks)]
        self.received.set()
        if size <= _PARSE_INLINE_BYTES:
            return reader(data)
        return await asyncio.to_thread(reader, data)

    def as_sent(self) -> bytes | AsyncIterator[bytes]:
        if self.received.is_set():
            return self._chunks[0]
        if "content-length" not in self._headers and "transfer-encoding" not in self._headers:
            self.received.set()
            return b""
        return self._relay()

    async def _relay(self) -> AsyncIterator[bytes]:
        while self._chunks:
            yield self._chunks.pop(0)
        async for chunk in self._stream:
            if chunk:
                yield chunk
        self.received.set()
