"""Every route that is not the gate's own: read, decide, then refuse or forward."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Coroutine
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from pydantic import HttpUrl
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from gate import Decision, Gate, RequestError
from gate.errors import UpstreamError
from gate.protocols import PROTOCOLS, protocol_for
from gate.protocols.base import Call, Protocol, Reply
from gate.upstream import Headers, UpstreamClient, UpstreamReply
from policies.schema import Route
from server.bodies import Body
from server.holding import HeldReply
from server.metrics import Metrics
from server.relay import UNBUFFERED, relay
from server.settings import Settings

logger = logging.getLogger("gate")

_READ_ONLY = ("*/models", "*/models/*", "*/health", "*/version", "*/ping")
# A client's other headers may hold credentials, which were meant for the first upstream alone.
_ROUTED_HEADERS = (b"accept", b"accept-encoding", b"content-type", b"user-agent")
_UNCOMPRESSED = (b"accept-encoding", b"identity")


class UnscoredRouteError(RequestError):
    status = 403


@dataclass(frozen=True)
class _Exchange:
    request: Request
    send: Send
    body: Body
    protocol: Protocol


@dataclass(frozen=True)
class _Forward:
    upstream: HttpUrl
    headers: Headers
    body: bytes | AsyncIterator[bytes]
    query: bytes


@dataclass(frozen=True)
class _Check:
    """A forwarded request whose reply is to be checked."""

    call: Call
    decision: Decision


class Proxy:
    """A plain ASGI app, since the framework's responses would buffer or outlive the client."""

    def __init__(
        self, gate: Gate, client: UpstreamClient, metrics: Metrics, settings: Settings
    ) -> None:
        self._gate = gate
        self._client = client
        self._metrics = metrics
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        protocol = protocol_for(request.method, scope["path"])
        body = Body(request, self._settings.max_body_bytes)
        exchange = _Exchange(request, send, body, protocol or PROTOCOLS[0])
        work = self._handle(exchange, is_scored=protocol is not None)
        await _until_the_client_leaves(work, body, receive)

    async def _handle(self, exchange: _Exchange, *, is_scored: bool) -> None:
        upstream, path = self._settings.upstream, exchange.request.scope["path"]
        if upstream is None or path == "/gate" or path.startswith("/gate/"):
            hint = "" if upstream else " To proxy it, start the gate with --upstream."
            return await self._fail(exchange, 404, f"No such route.{hint}", "not_found")
        # Checked in shadow mode too: such a path could climb out of the upstream's prefix.
        if not path.startswith("/") or ".." in path.split("/"):
            return await self._fail(exchange, 400, "A path may not hold `..`.", "invalid_path")

        call = decision = None
        try:
            if is_scored:
                kind = exchange.request.headers.get("content-type", "")
                call = await exchange.body.parse(lambda body: exchange.protocol.read(body, kind))
                decision = await self._gate.adecide(call.request)
            else:
                self._check_unscored_route(exchange.request.method, path)
        except ClientDisconnect:
            return None
        except Exception as error:
            if self._gate.mode == "enforce":
                return await self._fail_to_decide(exchange, error)
            decision = self._gate.reject(exchange.protocol.name, _as_request_error(error))

        scope = exchange.request.scope
        forward = _Forward(
            upstream, scope["headers"], exchange.body.as_sent(), scope["query_string"]
        )
        if decision is None:
            return await self._forward(exchange, forward, [])
        self._metrics.count_decision(decision)
        added = self._headers(decision)
        if call and self._gate.mode == "enforce":
            if decision.refused:
                return await _respond(exchange, call.refusal(decision), added)
            if decision.action != "allow":
                forward = await asyncio.to_thread(self._amend, forward, call, decision)
        if call and self._gate.checks_reply(decision):
            return await self._forward(exchange, forward, added, _Check(call, decision))
        return await self._forward(exchange, forward, added)

    def _check_unscored_route(self, method: str, path: str) -> None:
        if method == "OPTIONS" or (method in ("GET", "HEAD") and _matches(path, _READ_ONLY)):
            return
        if not _matches(path, self._settings.allow_route):
            raise UnscoredRouteError(
                "The gate cannot score this route, so it is closed. To let it through unchecked, "
                "name it with --allow-route (GATE_ALLOW_ROUTE).",
                code="unscored_route",
            )

    def _amend(self, forward: _Forward, call: Call, decision: Decision) -> _Forward:
        route = self._gate.policy.route_for(decision.category)
        if decision.action == "route" and route:
            headers = [(k, v) for k, v in forward.headers if k in _ROUTED_HEADERS]
            headers += [(b"x-gate-decision-id", decision.id.encode()), *_credentials(route)]
            body = call.for_model(route.model) if route.model else forward.body
            return _Forward(route.upstream, headers, body, b"")
        body = call.steered(decision.message or "")
        return _Forward(forward.upstream, forward.headers, body, forward.query)

    async def _forward(
        self, exchange: _Exchange, forward: _Forward, added: Headers, check: _Check | None = None
    ) -> None:
        request = exchange.request
        target = request.scope["raw_path"] + (b"?" + forward.query if forward.query else b"")
        url = str(forward.upstream).rstrip("/") + target.decode("latin-1")
        headers = forward.headers
        if check and self._gate.mode == "enforce":
            headers = [*((k, v) for k, v in headers if k != _UNCOMPRESSED[0]), _UNCOMPRESSED]
        try:
            async with self._client.send(request.method, url, headers, forward.body) as reply:
                if check and reply.status == 200:
                    await self._relay_checked(exchange, reply, added, check)
                else:
                    await relay(reply, exchange.send, added, exchange.protocol)
        except UpstreamError as error:
            logger.warning("%s", error)
            self._metrics.count_error(error.code)
            failure = exchange.protocol.error(error.status, str(error), error.code)
            await _respond(exchange, failure, added)

    async def _relay_checked(
        self, exchange: _Exchange, reply: UpstreamReply, added: Headers, check: _Check
    ) -> None:
        def review() -> Future[Decision]:
            future = self._gate.review(
                check.call.request, check.decision, lambda: held.read(check.call)
            )
            future.add_done_callback(self._count_review)
            return future

        with closing(HeldReply(reply, self._gate.policy.replies)) as held:
            if self._gate.mode == "shadow":
                return await relay(held.copied(review), exchange.send, added, exchange.protocol)
            await held.hold()
            decision = await asyncio.wrap_future(review())
            if decision.refused:
                return await _respond(
                    exchange, check.call.refusal(decision), self._headers(decision)
                )
            passed = held.released(lambda: asyncio.wrap_future(review()))
            return await relay(passed, exchange.send, added, exchange.protocol)

    def _count_review(self, future: Future[Decision]) -> None:
        if not future.cancelled():
            self._metrics.count_decision(future.result())

    def _headers(self, decision: Decision) -> Headers:
        values = {"x-gate-decision-id": decision.id}
        if self._gate.mode == "shadow":
            values["x-gate-shadow-action"] = decision.action
        else:
            values |= {"x-gate-action": decision.action, "x-gate-category": decision.category or ""}
        if decision.stage != "request":
            values["x-gate-stage"] = decision.stage
        return [(name.encode(), value.encode()) for name, value in values.items() if value]

    async def _fail_to_decide(self, exchange: _Exchange, error: Exception) -> None:
        if isinstance(error, RequestError):
            return await self._fail(exchange, error.status, str(error), error.code, error.param)
        failure = _as_request_error(error)
        return await self._fail(exchange, 500, str(failure), failure.code)

    async def _fail(
        self, exchange: _Exchange, status: int, message: str, code: str, param: str | None = None
    ) -> None:
        self._metrics.count_error(code)
        await _respond(exchange, exchange.protocol.error(status, message, code, param), [])


def _as_request_error(error: Exception) -> RequestError:
    if isinstance(error, RequestError):
        return error
    logger.error("The gate failed on a request", exc_info=error)
    return RequestError("The gate failed on this request; see its output.", code="internal_error")


def _matches(path: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(path, pattern) for pattern in patterns)


def _credentials(route: Route) -> Headers:
    if route.api_key_env is None:
        return []
    return [(b"authorization", f"Bearer {os.environ[route.api_key_env]}".encode())]


async def _respond(exchange: _Exchange, reply: Reply, added: Headers) -> None:
    response = Response(reply.body, reply.status, media_type=reply.content_type)
    response.raw_headers += added
    if reply.content_type == "text/event-stream":
        response.raw_headers.append(UNBUFFERED)
    await response(exchange.request.scope, exchange.request.receive, exchange.send)


async def _until_the_client_leaves(
    work: Coroutine[Any, Any, None], body: Body, receive: Receive
) -> None:
    async def departure() -> None:
        await body.received.wait()  # Until then, `receive` belongs to the body's reader.
        while (await receive())["type"] != "http.disconnect":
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
