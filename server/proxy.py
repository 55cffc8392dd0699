"""Every route that is not the gate's own goes through the guard to the upstream."""

from typing import NoReturn

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gate.asgi.callers import Caller
from gate.asgi.forwarding import Forward, at
from gate.errors import UpstreamError
from gate.server.services import services_of


def proxying(app: ASGIApp) -> ASGIApp:
    """Goes past the framework's routing, which would try each of the gate's own routes first."""

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        is_upstreams = scope["type"] == "http" and _is_upstreams(scope)
        await (proxy if is_upstreams else app)(scope, receive, send)

    return dispatch


def _is_upstreams(scope: Scope) -> bool:
    services = services_of(scope)
    is_own = scope["path"] == "/gate" or scope["path"].startswith("/gate/")
    return not is_own and bool(services.settings.upstream or services.gate.tenants.have_upstreams)


async def proxy(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        return await WebSocketClose()(scope, receive, send)
    services = services_of(scope)
    gate, upstream = services.gate, services.settings.upstream
    if not _is_upstreams(scope):
        hint = "" if upstream else ". To proxy it, start the gate with --upstream"
        raise HTTPException(404, f"No such route{hint}")
    destination = at(upstream, services.client) if upstream else _nowhere
    caller = Caller.of(gate, scope)
    if signer := services.signer:
        is_known, most_bytes = caller.is_listed(gate), gate.limits.max_body_bytes
        destination = signer.signing(
            destination, upstream, is_known=is_known, most_bytes=most_bytes
        )
    return await services.guard.handle(gate, caller, receive, send, destination)


class _NoUpstreamError(UpstreamError):
    status = 404
    code = "not_found"


def _nowhere(_: Forward) -> NoReturn:
    raise _NoUpstreamError(
        "No tenant with an upstream takes this request, and --upstream is unset."
    )
