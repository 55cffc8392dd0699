"""Fetches the images that a request names by URL, from the hosts that the operator allows."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from yarl import URL

from gate.asgi.bodies import Reserve
from gate.errors import GateError, RequestTooLargeError, UpstreamError
from gate.gate import Gate
from gate.pictures import Picture, looks_like_an_image
from gate.request import Request
from gate.upstream import UpstreamClient

_HOST = re.compile(r"(\*\.)?([\w.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?")
_SECONDS = 10
_REDIRECTS = 3
_MOST_FETCHED = 8
_HEADERS = [(b"accept", b"image/*"), (b"user-agent", b"abstention-gate")]


class ImageHosts:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._hosts = []
        for pattern in patterns:
            if not (parts := _HOST.fullmatch(pattern.strip().lower())):
                raise GateError(
                    f"--allow-image-host: write {pattern!r} as HOST, *.DOMAIN or HOST:PORT."
                )
            self._hosts.append((bool(parts[1]), parts[2].strip("[]"), int(parts[3] or 0)))

    def allowed(self, text: str | None, base: URL | None = None) -> URL | None:
        try:
            url = base.join(URL(text or "")) if base else URL(text or "")
            host, port = (url.raw_host or "").lower(), url.port
        except ValueError:
            return None
        # Parsers disagree on where the host starts in a URL with credentials or a backslash.
        if url.scheme not in ("http", "https") or "@" in url.raw_authority or "\\" in (text or ""):
            return None
        for below, name, named_port in self._hosts:
            is_its_port = port == named_port if named_port else url.is_default_port()
            if is_its_port and (host.endswith(f".{name}") if below else host == name):
                return url
        return None

    def to_fetch(self, request: Request) -> dict[Picture, URL]:
        """Nothing, unless every image that the request does not hold can be fetched."""
        missing = [picture for picture in request.pictures if not picture.is_visible]
        urls = {each: url for each in missing if (url := self.allowed(each.url))}
        return urls if len(urls) == len(missing) <= _MOST_FETCHED else {}


async def with_images(
    request: Request,
    urls: Mapping[Picture, URL],
    hosts: ImageHosts,
    gate: Gate,
    reserve: Reserve,
    on_error: Callable[[str], None],
) -> Request:
    """The same request, if any of them fails."""
    fetched, room = {}, gate.limits.max_body_bytes
    try:
        async with asyncio.timeout(_SECONDS), UpstreamClient(_SECONDS, gate.network) as client:
            for picture, url in urls.items():
                data = await _fetch(client, hosts, url, room)
                if (room := room - len(data)) < 0:
                    raise RequestTooLargeError(
                        f"The images to fetch are over the limit of {gate.limits.max_body_bytes:,} "
                        "bytes (--max-body-bytes).",
                        param=picture.name,
                    )
                reserve(len(data))
                fetched[picture] = Picture(picture.name, data)
    except (UpstreamError, TimeoutError):
        on_error("image_not_fetched")
        return request
    return replace(request, pictures=tuple(fetched.get(each, each) for each in request.pictures))


async def _fetch(client: UpstreamClient, hosts: ImageHosts, url: URL | None, room: int) -> bytes:
    for _ in range(_REDIRECTS + 1):
        if url is None:
            break
        async with client.send("GET", str(url), _HEADERS, b"") as reply:
            if reply.status == 200 and looks_like_an_image(data := await reply.read(room)):
                return data
            location = reply.header(b"location") if 300 <= reply.status < 400 else ""
            url = hosts.allowed(location, url) if location else None
    raise UpstreamError("The image could not be fetched.")
