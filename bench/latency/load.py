"""A load generator that is light enough to share the machine with what it measures."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import cast

import httptools

from bench.latency.contenders import KEY
from bench.latency.upstream import FIRST_WORD

Make = Callable[[], tuple[str, list[bytes]]]  # A path, and a body in pieces.


@dataclass
class Samples:
    seconds: list[float] = field(default_factory=list)
    elapsed: float = 0
    errors: int = 0

    def add(self, other: "Samples") -> None:
        self.seconds += other.seconds
        self.elapsed += other.elapsed
        self.errors += other.errors


class _Connection(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._parser = httptools.HttpResponseParser(self)
        self._done: asyncio.Future[None] | None = None
        self._first_word, self._failed = 0.0, False

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def connection_lost(self, error: Exception | None) -> None:
        if self._done and not self._done.done():
            self._done.set_exception(ConnectionError("The server closed the connection."))

    def on_header(self, name: bytes, value: bytes) -> None:
        self._failed |= (name, value) == (b"x-gate-category", b"error")

    def on_body(self, body: bytes) -> None:
        self._failed |= b'"rule":"on_error"' in body
        if not self._first_word and FIRST_WORD.encode() in body:
            self._first_word = time.perf_counter()

    def on_message_complete(self) -> None:
        if self._done and not self._done.done():
            self._done.set_result(None)

    async def time(self, make: Make, into: Samples, streams: bool, due: float = 0) -> None:
        """To the reply's end or, if it `streams`, to its first word."""
        path, pieces = make()
        self._done, self._first_word = asyncio.get_running_loop().create_future(), 0
        self._failed = False
        start = due or time.perf_counter()
        self.transport.writelines([head_of(path, pieces), *pieces])
        await self._done
        self._failed |= streams and not self._first_word
        if self._parser.get_status_code() == 200 and not self._failed:
            into.seconds.append((self._first_word if streams else time.perf_counter()) - start)
        else:
            into.errors += 1


def head_of(path: str, pieces: list[bytes]) -> bytes:
    return (
        f"POST {path} HTTP/1.1\r\nhost: 127.0.0.1\r\nauthorization: Bearer {KEY}\r\n"
        f"content-type: application/json\r\ncontent-length: {sum(map(len, pieces))}\r\n\r\n"
    ).encode()


async def _connect(port: int) -> _Connection:
    _, made = await asyncio.get_running_loop().create_connection(_Connection, "127.0.0.1", port)
    return made


async def closed_loop(
    port: int, make: Make, seconds: float, connections: int = 1, *, streams: bool = False
) -> Samples:
    """Each connection sends its next request when the last is answered."""
    found, start = Samples(), time.perf_counter()

    async def work() -> None:
        connection = await _connect(port)
        try:
            while time.perf_counter() - start < seconds:
                await connection.time(make, found, streams)
        finally:
            connection.transport.close()

    await asyncio.gather(*(work() for _ in range(connections)))
    found.elapsed = time.perf_counter() - start
    return found


async def fixed_rate(port: int, make: Make, seconds: float, rate: float) -> Samples:
    """A request is sent when it is due, so a slow server cannot slow the load down."""
    found, start = Samples(), time.perf_counter()
    idle = [await _connect(port) for _ in range(4)]

    async def one(due: float) -> None:
        connection = idle.pop() if idle else await _connect(port)
        await connection.time(make, found, False, due)
        idle.append(connection)

    async with asyncio.TaskGroup() as group:
        for index in range(round(seconds * rate)):
            await asyncio.sleep(start + index / rate - time.perf_counter())
            group.create_task(one(min(time.perf_counter(), start + index / rate)))
    for connection in idle:
        connection.transport.close()
    found.elapsed = max(time.perf_counter() - start, seconds)
    return found


@asynccontextmanager
async def saturating(
    port: int, make: Make, seconds: float, clients: int = 8
) -> AsyncIterator[asyncio.Task[Samples]]:
    """Keeps requests in hand, for the block and a little longer."""
    task = asyncio.create_task(closed_loop(port, make, seconds + 1, clients))
    await asyncio.sleep(0.5)
    yield task
    await task
