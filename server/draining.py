"""Ends the requests that outlast `--drain-seconds` with an error that their client can read."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gate.asgi.relay import ERROR_HEADERS, can_take_an_event, respond
from gate.asgi.routes import route_of
from gate.protocols.registry import family_of
from gate.server.services import services_of

_MESSAGE = "The gate is shutting down, and this request outlasted --drain-seconds. Send it again."
_CODE = "shutting_down"


def draining(app: ASGIApp) -> ASGIApp:
    """The server cancels a request only when it stops. Left alone, it would send plain text."""

    async def drained(scope: Scope, receive: Receive, send: Send) -> None:
        start: Message | None = None
        has_ended = False

        async def send_and_note(message: Message) -> None:
            nonlocal start, has_ended
            await send(message)
            start = start or message
            has_ended = message["type"] == "http.response.body" and not message.get("more_body")

        try:
            await app(scope, receive, send_and_note)
        except asyncio.CancelledError:
            if scope["type"] != "http" or has_ended:
                raise
            await _end(scope, send, start)

    return drained


async def _end(scope: Scope, send: Send, start: Message | None) -> None:
    services = services_of(scope)
    services.metrics.count_error(_CODE)
    if log := services.gate.log:
        log.sampling.abandon()
    route = route_of(scope, services.gate.policy.endpoints, ())
    protocol = route.protocol or family_of(route.path)
    if start is None:
        await respond(protocol.error(503, _MESSAGE, _CODE), send, ERROR_HEADERS[503])
    elif can_take_an_event(start["headers"]):
        await send({"type": "http.response.body", "body": protocol.stream_error(_MESSAGE, _CODE)})
    # Any other reply is left without an end, so that half of it cannot pass for the whole.
