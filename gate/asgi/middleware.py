"""The gate inside any ASGI application's own process."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from starlette.datastructures import URL
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gate.asgi.callers import Caller
from gate.asgi.forwarding import Forward
from gate.asgi.guard import Guard
from gate.errors import UpstreamError
from gate.gate import Gate
from gate.tenants import TenantDeniedError
from gate.upstream import UpstreamReply


class GateMiddleware:
    """Treats `app` as the sidecar treats its upstream. Without a `gate`, it loads the default one.

    `allow_routes` and `image_hosts` are the sidecar's `--allow-route` and `--allow-image-host`.
    To change the policy while serving, set `gate` to the result of `Gate.with_policy`.
    """

    def __init__(
        self,
        app: ASGIApp,
        gate: Gate | None = None,
        *,
        allow_routes: Sequence[str] = (),
        image_hosts: Sequence[str] = (),
    ) -> None:
        self.app = app
        self._guard = Guard(
            allow_routes=_listed(allow_routes),
            image_hosts=_listed(image_hosts),
            setting="GateMiddleware's allow_routes",
        )
        self.gate = gate or Gate.load()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] not in ("http", "websocket"):
            return await self.app(scope, receive, send)
        gate = self.gate
        caller = Caller.of(gate, scope)
        with suppress(TenantDeniedError):  # The guard says so.
            own, route = self._guard.route(gate, caller)
            is_elsewhere = own.tenant and own.tenants.settings[own.tenant].upstream
            is_watched_only = scope["type"] == "websocket" and own.mode == "shadow"
            if (route.passes_untouched or is_watched_only) and not is_elsewhere:
                return await self.app(caller.scope, receive, send)
        if scope["type"] == "websocket":
            return await WebSocketClose(1008)(scope, receive, send)
        run = _Run(self.app, caller.scope)
        try:
            return await self._guard.handle(gate, caller, receive, send, run.reply)
        finally:
            await run.finish()


class _Run:
    """One call of the application, seen as an upstream."""

    def __init__(self, app: ASGIApp, scope: Scope) -> None:
        self._app = app
        self._scope = scope
        self._sent: asyncio.Queue[Message | None] = asyncio.Queue(1)
        self._is_over = asyncio.Event()
        self._has_replied = False
        self._task: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def reply(self, forward: Forward) -> AsyncIterator[UpstreamReply]:
        self._task = asyncio.create_task(self._call(forward))
        start = await self._next()
        headers = [(bytes(name).lower(), bytes(value)) for name, value in start.get("headers", ())]
        url = forward.url(URL(scope=self._scope).replace(path="", query=""))
        yield UpstreamReply(start["status"], headers, self._chunks(), url)

    async def finish(self) -> None:
        """What the application does after its reply runs to its end, and its errors are raised."""
        self._is_over.set()
        if self._task is None:
            return
        if not self._has_replied:
            self._task.cancel()
        await asyncio.wait([self._task])
        if not self._task.cancelled():
            self._task.result()

    async def _call(self, forward: Forward) -> None:
        messages = self._messages(forward.body)

        async def receive() -> Message:
            if message := await anext(messages, None):
                return message
            await self._is_over.wait()
            return {"type": "http.disconnect"}

        # Without the server's extensions, such as trailers, whose messages are not passed on.
        scope = {**self._scope, "headers": forward.headers, "extensions": {}}
        try:
            await self._app(scope, receive, self._send)
        finally:
            if not (self._has_replied or self._is_over.is_set()):
                with suppress(asyncio.CancelledError):  # Or it would hide the app's own error.
                    await self._sent.put(None)

    async def _send(self, message: Message) -> None:
        if self._is_over.is_set():  # Nobody reads the queue any more.
            return
        await self._sent.put(message)
        if message["type"] == "http.response.body" and not message.get("more_body"):
            self._has_replied = True

    async def _next(self) -> Message:
        if (message := await self._sent.get()) is None:
            if self._task:  # Its own error goes to its own handlers.
                await self._task
            raise UpstreamError("The application broke off its reply.")
        return message

    async def _chunks(self) -> AsyncIterator[bytes]:
        while True:
            message = await self._next()
            if chunk := message.get("body"):
                yield bytes(chunk)
            if not message.get("more_body"):
                return

    @staticmethod
    async def _messages(body: bytes | AsyncIterator[bytes]) -> AsyncIterator[Message]:
        if not isinstance(body, bytes):
            async for chunk in body:
                yield {"type": "http.request", "body": chunk, "more_body": True}
            body = b""
        yield {"type": "http.request", "body": body}


def _listed(patterns: Sequence[str]) -> Sequence[str]:
    """A lone string would be taken letter by letter, and its `*` would open every route."""
    return (patterns,) if isinstance(patterns, str) else tuple(patterns)
