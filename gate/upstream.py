"""The HTTP client for upstreams. It adds nothing to a request and changes nothing in a reply."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from ssl import SSLContext
from typing import Self

import aiohttp
from yarl import URL

from gate.errors import UpstreamError, UpstreamTimeoutError
from gate.network import Network
from gate.protocols.streams import stream_type_of

Headers = list[tuple[bytes, bytes]]

_HOP_BY_HOP = frozenset(
    b"connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer "
    b"transfer-encoding upgrade".split()
)
_CONNECT_TIMEOUT = 10
_MAX_HEADER = 64 << 10  # Cookies and content security policies pass the library's 8 kB.
# Below the five seconds after which uvicorn, and so vLLM, closes an idle connection: a request
# sent into a closing connection fails, and a POST cannot safely be sent again.
_KEEP_ALIVE = 4


@dataclass(frozen=True)
class UpstreamReply:
    status: int
    headers: Headers
    chunks: AsyncIterator[bytes]
    url: str = ""  # Of its request.

    @property
    def stream_type(self) -> str | None:
        return stream_type_of(self.header(b"content-type"))

    def header(self, name: bytes) -> str:
        return dict(self.headers).get(name, b"").decode("latin-1")

    async def read(self, limit: int) -> bytes:
        """To the end, or to the first chunk that goes past `limit`."""
        received = bytearray()
        async for chunk in self.chunks:
            received += chunk
            if len(received) > limit:
                break
        return bytes(received)


class UpstreamClient:
    """Make it inside the event loop that will use it."""

    def __init__(self, timeout: float, network: Network, tls: SSLContext | None = None) -> None:
        self._network = network
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, keepalive_timeout=_KEEP_ALIVE, ssl=tls or network.tls
            ),
            timeout=aiohttp.ClientTimeout(connect=_CONNECT_TIMEOUT, sock_read=timeout),
            cookie_jar=aiohttp.DummyCookieJar(),  # One client's cookies must not reach another's.
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            auto_decompress=False,
            max_line_size=_MAX_HEADER,
            max_field_size=_MAX_HEADER,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    @asynccontextmanager
    async def send(
        self, method: str, url: str, headers: Headers, body: bytes | AsyncIterable[bytes]
    ) -> AsyncIterator[UpstreamReply]:
        """Leaving the block early closes the connection, which stops the upstream's work."""
        dropped = {b"host", b"expect"}
        if isinstance(body, bytes):  # It may have been steered. A relayed body keeps its length.
            dropped.add(b"content-length")
        passed = [
            (name.decode("latin-1"), value.decode(errors="replace"))
            for name, value in _end_to_end(headers)
            if name not in dropped
        ]
        with _translated_errors():
            response = await self._session.request(
                method,
                target := URL(url, encoded=True),
                proxy=self._network.proxy_for(target),
                headers=passed,
                data=body or None,
                allow_redirects=False,
            )
        try:
            received = _end_to_end(response.raw_headers)
            yield UpstreamReply(response.status, received, _read(response), url)
        finally:
            response.close()


async def _read(response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    with _translated_errors():
        async for chunk in response.content.iter_any():
            yield chunk


def _end_to_end(headers: Iterable[tuple[bytes, bytes]]) -> Headers:
    lowered = [(name.lower(), value) for name, value in headers]
    listed = b",".join(value for name, value in lowered if name == b"connection").lower()
    dropped = _HOP_BY_HOP.union(name.strip() for name in listed.split(b","))
    return [(name, value) for name, value in lowered if name not in dropped]


@contextmanager
def _translated_errors() -> Iterator[None]:
    # The client's own messages can hold the URL, and a query string can hold a key.
    try:
        yield
    except TimeoutError as error:
        raise UpstreamTimeoutError("The upstream did not answer in time.") from error
    except aiohttp.ClientConnectorCertificateError as error:
        cause = getattr(error.certificate_error, "verify_message", "invalid")
        raise UpstreamError(
            f"The upstream's certificate is not trusted ({cause}). See --upstream-ca."
        ) from error
    except aiohttp.ClientHttpProxyError as error:
        raise UpstreamError(f"The egress proxy answered with status {error.status}.") from error
    except aiohttp.ClientConnectorError as error:
        cause = type(error.os_error).__name__
        raise UpstreamError(f"The gate could not connect to the upstream ({cause}).") from error
    except aiohttp.ClientResponseError as error:
        raise UpstreamError(
            f"The upstream's reply is not HTTP, or has a header over {_MAX_HEADER:,} bytes."
        ) from error
    except aiohttp.ClientError as error:
        cause = type(error).__name__
        raise UpstreamError(f"The upstream broke off its reply ({cause}).") from error
