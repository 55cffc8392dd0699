"""The FastAPI application: the gate's own routes, and the proxy behind them."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import orjson
from fastapi import APIRouter, FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gate import DecisionLog, Gate, RequestError, __version__
from gate.models import use_one_blas_thread
from gate.protocols.check import read_check, read_locate
from gate.protocols.openai_chat import OpenAIChat
from gate.upstream import UpstreamClient
from server.bodies import Body
from server.metrics import Metrics
from server.proxy import Proxy
from server.settings import Settings

logger = logging.getLogger("gate")

SETTINGS_VARIABLE = "GATE_WORKER_SETTINGS"

router = APIRouter(prefix="/gate")


@dataclass(frozen=True)
class _Services:
    settings: Settings
    gate: Gate
    metrics: Metrics
    proxy: Proxy
    warming: asyncio.Task[bool]


def _services(scope: Scope) -> _Services:
    services: _Services = scope["state"]["services"]
    return services


def _json(content: dict[str, Any], status: int = 200) -> Response:
    return Response(orjson.dumps(content), status, media_type="application/json")


@router.post("/v1/check")
async def check(request: Request) -> Response:
    services = _services(request.scope)
    body = Body(request, services.settings.max_body_bytes)
    decision = await services.gate.adecide(await body.parse(read_check))
    services.metrics.count_decision(decision)
    return _json(decision.to_dict())


@router.post("/v1/locate")
async def locate(request: Request) -> Response:
    services = _services(request.scope)
    body = Body(request, services.settings.max_body_bytes)
    location = await services.gate.alocate(await body.parse(read_locate))
    services.metrics.count_decision(location.decision)
    return _json(location.to_dict())


@router.api_route("/health", methods=["GET", "HEAD"])
async def health() -> Response:
    return _json({"status": "ok", "version": __version__})


@router.api_route("/ready", methods=["GET", "HEAD"])
async def ready(request: Request) -> Response:
    services = _services(request.scope)
    if not services.warming.done():
        return _json({"status": "loading"}, 503)
    if not services.warming.result():
        return _json({"status": "failed"}, 503)
    gate = services.gate
    fingerprints = gate.fingerprints | {"policy": gate.policy.fingerprint}
    return _json({"status": "ready", "mode": gate.mode, "fingerprints": fingerprints})


@router.get("/metrics")
async def metrics(request: Request) -> Response:
    return Response(_services(request.scope).metrics.render(), media_type=CONTENT_TYPE_LATEST)


async def _on_error(request: Request, error: Exception) -> Response:
    """The gate's own routes use OpenAI's error shape too, so that a client needs one parser."""
    headers = None
    if isinstance(error, RequestError):
        _services(request.scope).metrics.count_error(error.code)
        reply = OpenAIChat().error(error.status, str(error), error.code, error.param)
    elif isinstance(error, HTTPException):
        reply = OpenAIChat().error(error.status_code, f"{error.detail}.", "invalid_request")
        headers = error.headers
    else:
        reply = OpenAIChat().error(400, "The body was cut off.", "invalid_request")
    return Response(reply.body, reply.status, headers, reply.content_type)


async def _proxy(scope: Scope, receive: Receive, send: Send) -> None:
    handler = _services(scope).proxy if scope["type"] == "http" else WebSocketClose()
    await handler(scope, receive, send)


def _warm_up(gate: Gate) -> bool:
    try:
        gate.warm_up()
    except Exception:
        logger.exception("The image encoder did not load")
        return False
    return True


def open_log(settings: Settings) -> DecisionLog:
    return DecisionLog(
        settings.log_dir,
        sample=settings.log_sample,
        prompts=settings.log_prompts,
        thumbnails=settings.log_thumbnails,
        key=settings.log_key,
    )


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, _Services]]:
        with Gate.load(
            settings.policy,
            log=open_log(settings),
            mode=settings.mode,
            cache_dir=settings.cache_dir,
            models_dir=settings.models_dir,
        ) as gate:
            client, counts = UpstreamClient(settings.upstream_timeout), Metrics(gate)
            proxy = Proxy(gate, client, counts, settings)
            warming = asyncio.create_task(asyncio.to_thread(_warm_up, gate))
            try:
                yield {"services": _Services(settings, gate, counts, proxy, warming)}
            finally:
                await client.close()
                await warming

    # No documentation routes: every path outside /gate/ belongs to the upstream.
    app = FastAPI(lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    app.include_router(router)
    app.router.default = _proxy
    for kind in (RequestError, HTTPException, ClientDisconnect):
        app.add_exception_handler(kind, _on_error)
    return app


def create_worker_app() -> FastAPI:
    use_one_blas_thread()
    return create_app(Settings.model_validate_json(os.environ[SETTINGS_VARIABLE]))
