"""One request from start to end: read, decide, then refuse or forward, and check the reply."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial

from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from gate.asgi import unscored
from gate.asgi.bodies import Body, Buffers
from gate.asgi.callers import USER_HEADER, Caller, identified, raw_path_of
from gate.asgi.checking import checks_reply, relay_checked
from gate.asgi.exchange import Exchange
from gate.asgi.fetching import ImageHosts, with_images
from gate.asgi.forwarding import Destination, Forward, at, other_upstream
from gate.asgi.redirects import kept_inside
from gate.asgi.refused_turns import RefusedTurns
from gate.asgi.relay import ERROR_HEADERS, relay, respond
from gate.asgi.reply_ids import noting_ids
from gate.asgi.routes import Route, route_of
from gate.decision import Decision
from gate.errors import (
    OverloadedError,
    RequestError,
    UnknownTurnError,
    UnscoredRouteError,
    UpstreamError,
)
from gate.gate import Gate
from gate.protocols.base import Call, Protocol, Refusal, Reply
from gate.protocols.chains import Link
from gate.protocols.registry import family_of, protocol_for
from gate.request import Request
from gate.tenants import TenantDeniedError
from gate.upstream import UpstreamClient

logger = logging.getLogger("gate")

UPSTREAM_TIMEOUT = 600


class _InternalError(RequestError):
    status = 500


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
        on_unknown: Callable[[Request], None] = lambda request: None,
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
        self._on_unknown = on_unknown
        self._refused = RefusedTurns()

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
        if request.unknown:
            self._on_unknown(request)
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
            exchange = Exchange(gate, caller, send, body, own, route, self._on_error)
            await body.until_the_client_leaves(self._handle(exchange, destination))

    async def fail(self, protocol: Protocol, error: RequestError, send: Send) -> None:
        self._on_error(error.code)
        reply = protocol.error(error.status, str(error), error.code, error.param)
        await respond(reply, send, ERROR_HEADERS.get(error.status, []))

    async def _handle(self, exchange: Exchange, destination: Destination) -> None:
        scope, protocol = exchange.caller.scope, exchange.protocol
        if not exchange.route.is_valid:  # In shadow mode too.
            message = "A path may not hold `..`, `\\`, `?`, `#` or a control character."
            return await self.fail(
                protocol, RequestError(message, code="invalid_path"), exchange.send
            )
        if link := exchange.route.refusal:
            return await self._answer_for(link, exchange)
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
        forward = forward.with_body(exchange.new_body)
        if call and decision and gate.mode == "enforce":
            if decision.refused:
                self._refused.keep(exchange, call, decision)
                return await exchange.refuse(call, Refusal(decision))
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

    async def _answer_for(self, link: Link, exchange: Exchange) -> None:
        """A request about a stored reply that is one of the gate's refusals."""
        if exchange.caller.scope["method"] != "DELETE":
            return await self.fail(exchange.protocol, UnknownTurnError(), exchange.send)
        self._refused.forget(exchange, link)
        named = exchange.route.path.rstrip("/").rpartition("/")[2]
        reply = Reply.json({"id": named, "object": "response", "deleted": True})
        return await respond(reply, exchange.send, [])

    async def _decide(self, exchange: Exchange) -> tuple[Call, Decision] | tuple[None, None]:
        """Nothing for a request that passes unscored."""
        route = exchange.route
        try:
            if not route.protocol:
                raise UnscoredRouteError
            call = await self._refused.read(exchange, route.protocol)
            request = identified(call.request, exchange.caller.scope)
            gate = exchange.gate = exchange.caller.gate_in(exchange.root, request.model)
            call.request = await self.complete(gate, request, exchange.body)
            return call, await gate.admit(call.request)
        except UnscoredRouteError as error:
            if not route.is_open:
                raise self._closed(exchange, error.advice) from None
        except (RequestError, ClientDisconnect):
            raise
        except Exception as error:
            logger.exception("The gate failed on a request")
            message = "The gate failed on this request; see its output."
            raise _InternalError(message, code="internal_error") from error
        if exchange.gate.mode == "enforce" and (protocol := unscored.history_in(route.path)):
            with suppress(RequestError):  # What is wrong with it is for the upstream to say.
                call = await self._refused.read(exchange, protocol)
                exchange.new_body = call.allowed() or exchange.new_body
        return None, None

    def _closed(self, exchange: Exchange, advice: str) -> UnscoredRouteError:
        path = exchange.route.path
        advice = f"{advice} To let it through unchecked, name {path[:200]} in {self._setting}."
        if unscored.administers(exchange.caller.scope["method"], path):
            return UnscoredRouteError(advice.lstrip(), "This route administers the upstream")
        return UnscoredRouteError(advice.lstrip())

    async def _forward(
        self,
        exchange: Exchange,
        destination: Destination,
        forward: Forward,
        call: Call | None,
        decision: Decision | None,
    ) -> None:
        gate = exchange.gate
        added = exchange.headers(decision) if decision else []
        is_checked = call and decision and checks_reply(gate, call, decision)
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
            async with destination(forward) as reply:
                is_enforced = call is not None and gate.mode == "enforce"
                reply = kept_inside(reply, forward.path, may_leave=not is_enforced)
                if decision and gate.log:
                    reply = noting_ids(reply, partial(gate.note_reply_ids, decision))
                if call and decision and is_checked and reply.status == 200:
                    keep = partial(self._refused.keep, exchange, call)
                    await relay_checked(exchange, reply, call, decision, pass_on, keep)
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
        logger.warning("%s", error)
        self._on_error(error.code)
