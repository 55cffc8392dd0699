"""Every route that is not the gate's own goes through the guard to the upstream."""

from contextlib import AbstractAsyncContextManager

from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gate.asgi.forwarding import Forward
from gate.upstream import UpstreamReply
from server.services import services_of


async def proxy(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        return await WebSocketClose()(scope, receive, send)
    services, path = services_of(scope), scope["path"]
    upstream = services.settings.upstream
    if upstream is None or path == "/gate" or path.startswith("/gate/"):
        hint = "" if upstream else ". To proxy it, start the gate with --upstream"
        raise HTTPException(404, f"No such route{hint}")

    def to_upstream(forward: Forward) -> AbstractAsyncContextManager[UpstreamReply]:
        url = forward.url(upstream)
        return services.client.send(forward.method, url, forward.headers, forward.body)

    return await services.guard.handle(services.gate, scope, receive, send, to_upstream)
