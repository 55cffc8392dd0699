"""Every route that is not the gate's own goes through the guard to the upstream."""

from contextlib import AbstractAsyncContextManager

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gate.asgi.forwarding import Forward
from gate.server.services import services_of
from gate.upstream import UpstreamReply


def proxying(app: ASGIApp) -> ASGIApp:
    """Goes past the framework's routing, which would try each of the gate's own routes first."""

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        is_upstreams = scope["type"] == "http" and _is_upstreams(scope)
        await (proxy if is_upstreams else app)(scope, receive, send)

    return dispatch


def _is_upstreams(scope: Scope) -> bool:
    is_own = scope["path"] == "/gate" or scope["path"].startswith("/gate/")
    return services_of(scope).settings.upstream is not None and not is_own


async def proxy(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        return await WebSocketClose()(scope, receive, send)
    services = services_of(scope)
    upstream = services.settings.upstream
    if not _is_upstreams(scope):
        hint = "" if upstream else ". To proxy it, start the gate with --upstream"
        raise HTTPException(404, f"No such route{hint}")

    def to_upstream(forward: Forward) -> AbstractAsyncContextManager[UpstreamReply]:
        url = forward.url(upstream)
        return services.client.send(forward.method, url, forward.headers, forward.body)

    return await services.guard.handle(services.gate, scope, receive, send, to_upstream)
