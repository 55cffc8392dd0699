"""One request from start to end: read, decide, then refuse or forward, and check the reply."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from gate.asgi.bodies import Body, Buffers
from gate.asgi.buffering import BufferedReply, WithheldError
from gate.asgi.callers import USER_HEADER, Caller, identified, raw_path_of
from gate.asgi.fetching import ImageHosts, with_images
from gate.asgi.forwarding import Destination, Forward, at, other_upstream
from gate.asgi.relay import relay, respond
from gate.asgi.reply_ids import noting_ids
from gate.asgi.routes import Route, route_of
from gate.decision import Decision
from gate.errors import OverloadedError, RequestError, UnscoredRouteError, UpstreamError
from gate.gate import Gate
from gate.protocols.base import Call, Protocol
from gate.protocols.registry import family_of, protocol_for
from gate.request import Request
from gate.tenants import TenantDeniedError
from gate.upstream import Headers, UpstreamClient, UpstreamReply

logger = logging.getLogger("gate")

UPSTREAM_TIMEOUT = 600
REFUSED = "content_policy_violation"  # The code that gateways and frameworks know.
ERROR_HEADERS = {503: [(b"retry-after", b"1")], 408: [(b"connection", b"close")]}


class _InternalError(RequestError):
    status = 500


@dataclass
class _Exchange:
    root: Gate  # One for the whole request, whatever is reloaded meanwhile.
    caller: Caller
    send: Send
    body: Body
    gate: Gate  # Its tenant's, as far as that is known yet.
    route: Route

    @property
    def protocol(self) -> Protocol:
        """For an unscored route, the one whose errors its client is likeliest to expect."""
        return self.route.protocol or family_of(self.route.path)


class Guard:
    """Plain ASGI, since a framework's responses would buffer or outlive the client."""

    def __init__(
        self,
        *,
        allow_routes: Sequence[str] = (),
        image_hosts: Sequence[str] = (),
        setting: str = "--allow-route (GATE_ALLOW_ROUTE)",
        timeout: float = UPSTREAM_TIMEOUT,
        on_error: Callable[[str], None] = lambda code: None,
        client: UpstreamClient | None = None,
    ) -> None:
        """`client` keeps connections to the upstreams that a policy names."""
        self._client = client
        self.allow_routes = allow_routes
        self.buffers = Buffers()
        self._hosts = ImageHosts(image_hosts)
        self._setting = setting
        self._timeout = timeout
        self._on_error = on_error

    def body(self, gate: Gate, scope: Scope, receive: Receive) -> Body:
        return Body(scope, receive, gate.limits, self.buffers)

    def route(self, gate: Gate, caller: Caller) -> tuple[Gate, Route]:
        """With the gate that it is for, before the body is read. Raises `TenantDeniedError`."""
        own = caller.gate_in(gate)
        return own, route_of(caller.scope, own.policy.endpoints, self.allow_routes)

    async def complete(
        self, gate: Gate, request: Request, body: Body, *, looks: bool = False
    ) -> Request:
        """With the images that it names by URL, if the gate will look at them."""
        if (urls := self._hosts.to_fetch(request)) and (looks or await gate.would_look(request)):
            return await with_images(request, urls, self._hosts, gate, body.reserve, self._on_error)
        return request

    async def handle(
        self,
        gate: Gate,
        caller: Caller,
        receive: Receive,
        send: Send,
        destination: Destination,
        route: Route | None = None,
    ) -> None:
        """Without a `route`, the path tells it."""
        try:
            own, route = (gate, route) if route else self.route(gate, caller)
        except TenantDeniedError as error:
            path = caller.scope["path"]
            await self.fail(protocol_for("POST", path, {}) or family_of(path), error, send)
            return
        with closing(self.body(gate, caller.scope, receive)) as body, suppress(ClientDisconnect):
            exchange = _Exchange(gate, caller, send, body, own, route)
            await _until_the_client_leaves(self._handle(exchange, destination), body, receive)

    async def fail(self, protocol: Protocol, error: RequestError, send: Send) -> None:
        self._on_error(error.code)
        reply = protocol.error(error.status, str(error), error.code, error.param)
        await respond(reply, send, ERROR_HEADERS.get(error.status, []))

    async def _handle(self, exchange: _Exchange, destination: Destination) -> None:
        scope, protocol = exchange.caller.scope, exchange.protocol
        if not exchange.route.is_valid:  # In shadow mode too.
            message = "A path may not hold `..`, `\\`, `?`, `#` or a control character."
            return await self.fail(
                protocol, RequestError(message, code="invalid_path"), exchange.send
            )
        try:
            call, decision = await self._decide(exchange)
        except RequestError as error:
            if exchange.gate.mode == "enforce" or isinstance(error, TenantDeniedError):
                return await self.fail(protocol, error, exchange.send)
            self._on_error(error.code)
            name = protocol.name if exchange.route.protocol else "unknown"
            known = identified(Request(prompt=""), scope)
            call, decision = None, exchange.gate.reject(name, error, known=known)

        gate = exchange.gate
        if gate.tenant and (origin := gate.tenants.settings[gate.tenant].upstream):
            destination = self._other_upstream(origin, gate)
        path, query = raw_path_of(scope).decode("latin-1"), scope["query_string"].decode("latin-1")
        headers = [each for each in scope["headers"] if each[0] != USER_HEADER.encode()]
        forward = Forward(scope["method"], path, query, headers, exchange.body.as_sent())
        if call and decision and gate.mode == "enforce":
            if decision.refused:
                return await _refuse(exchange, call, decision)
            if decision.action == "route" and (other := gate.policy.route_for(decision.category)):
                forward = await asyncio.to_thread(forward.routed, other, protocol, call, decision)
                destination = self._other_upstream(other.upstream, gate)
            elif decision.action == "steer":
                forward = forward.with_body(
                    await asyncio.to_thread(call.steered, decision.message or "")
                )
            else:
                forward = forward.with_body(call.allowed())
        return await self._forward(exchange, destination, forward, call, decision)

    async def _decide(self, exchange: _Exchange) -> tuple[Call, Decision] | tuple[None, None]:
        """Nothing for a request that passes unscored."""
        body = exchange.body
        try:
            if not exchange.route.protocol:
                raise UnscoredRouteError
            call = await body.parse(exchange.protocol.read)
            request = identified(call.request, exchange.caller.scope)
            gate = exchange.gate = exchange.caller.gate_in(exchange.root, request.model)
            call.request = await self.complete(gate, request, body)
            return call, await gate.admit(call.request)
        except UnscoredRouteError as error:
            if exchange.route.is_open:
                return None, None
            advice = f"{error.advice} To let it through unchecked, name it in {self._setting}."
            raise UnscoredRouteError(advice.lstrip()) from None
        except (RequestError, ClientDisconnect):
            raise
        except Exception as error:
            logger.exception("The gate failed on a request")
            message = "The gate failed on this request; see its output."
            raise _InternalError(message, code="internal_error") from error

    async def _forward(
        self,
        exchange: _Exchange,
        destination: Destination,
        forward: Forward,
        call: Call | None,
        decision: Decision | None,
    ) -> None:
        gate = exchange.gate
        added = _headers(gate, decision) if decision else []
        is_checked = call and decision and _checks_reply(gate, call, decision)
        if is_checked and gate.mode == "enforce":
            forward = forward.uncompressed()
        pass_on = partial(
            relay,
            send=exchange.send,
            added=added,
            protocol=exchange.protocol,
            is_whole=call is not None and not call.streams,
            reserve=exchange.body.reserve,
            on_fault=self._note_fault,
        )
        try:
            async with destination(forward) as sent:
                note = partial(gate.note_reply_ids, decision) if decision and gate.log else None
                reply = noting_ids(sent, note) if note else sent
                if call and decision and is_checked and reply.status == 200:
                    await _relay_checked(exchange, reply, call, decision, pass_on)
                else:
                    await pass_on(reply)
        except (UpstreamError, OverloadedError) as error:
            self._note_fault(error)
            failure = exchange.protocol.error(error.status, str(error), error.code)
            await respond(failure, exchange.send, added + ERROR_HEADERS.get(error.status, []))

    def _other_upstream(self, origin: object, gate: Gate) -> Destination:
        if self._client:
            return at(origin, self._client)
        return other_upstream(origin, self._timeout, gate.network)

    def _note_fault(self, error: UpstreamError | OverloadedError) -> None:
        if not isinstance(error, WithheldError):  # Its message is a refusal, which quotes the user.
            logger.warning("%s", error)
        self._on_error(error.code)


async def _refuse(exchange: _Exchange, call: Call, decision: Decision) -> None:
    style = exchange.gate.policy.refusals.style
    reply = call.ordinary_message(decision) if style == "message" else call.refusal(decision)
    if style == "error" and reply.status == 200:  # Or the protocol's own is an error already.
        reply = exchange.protocol.error(400, decision.message or "", REFUSED)
    await respond(reply, exchange.send, _headers(exchange.gate, decision))


def _checks_reply(gate: Gate, call: Call, decision: Decision) -> bool:
    can_be_read = call.answers_in_words or gate.policy.replies.abstention is not None
    return can_be_read and gate.checks_reply(decision)


async def _relay_checked(
    exchange: _Exchange,
    reply: UpstreamReply,
    call: Call,
    decision: Decision,
    pass_on: Callable[[UpstreamReply], Coroutine[Any, Any, None]],
) -> None:
    gate = exchange.gate

    def review() -> Future[Decision]:
        return gate.review(call.request, decision, lambda: buffered.read(call))

    with closing(BufferedReply(reply, gate.policy.replies, exchange.body.reserve)) as buffered:
        if gate.mode == "shadow":
            return await pass_on(buffered.copied(review))
        await buffered.fill()
        if (verdict := await asyncio.wrap_future(review())).refused:
            return await _refuse(exchange, call, verdict)
        return await pass_on(buffered.released(lambda: asyncio.wrap_future(review())))


def _headers(gate: Gate, decision: Decision) -> Headers:
    values = {"x-gate-decision-id": decision.id}
    if gate.mode == "shadow":
        values["x-gate-shadow-action"] = decision.action
    else:
        values |= {"x-gate-action": decision.action, "x-gate-category": decision.category or ""}
    if decision.stage != "request":
        values["x-gate-stage"] = decision.stage
    return [(name.encode(), value.encode()) for name, value in values.items() if value]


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
