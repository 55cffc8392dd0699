"""The FastAPI application: the gate's own routes, and the proxy behind them."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect

from gate import Gate, RequestError, __version__
from gate import Request as GateRequest
from gate.asgi.callers import Caller, identified
from gate.asgi.relay import ERROR_HEADERS
from gate.classifiers.arrays import use_one_blas_thread
from gate.classifiers.runtime.priority import enable_low_priority
from gate.protocols import json_body, litellm
from gate.protocols.base import Incoming
from gate.protocols.check import Asked, read_check, read_locate
from gate.protocols.openai_chat import OpenAIChat
from gate.server import admin
from gate.server.console import routes as console
from gate.server.draining import draining
from gate.server.memory import share_heaps
from gate.server.metrics import Metrics, counting
from gate.server.proxy import proxy, proxying
from gate.server.services import Services, running, services_of
from gate.server.settings import Settings
from gate.server.tracing import exporting_spans
from gate.server.workers import stop_with_the_parent
from gate.tenants import TenantDeniedError

SETTINGS_VARIABLE = "GATE_WORKER_SETTINGS"

router = APIRouter(prefix="/gate")


def _json(content: dict[str, Any], status: int = 200) -> Response:
    return Response(json_body.dump(content), status, media_type="application/json")


@router.post("/v1/check")
async def check(request: Request) -> Response:
    async with _asked(request, read_check) as (gate, asked):
        return _json((await gate.admit(asked)).to_dict())


@router.post("/v1/locate")
async def locate(request: Request) -> Response:
    async with _asked(request, read_locate, looks=True) as (gate, asked):
        return _json((await gate.alocate(asked)).to_dict())


@asynccontextmanager
async def _asked(
    request: Request, read: Callable[[Incoming], Asked], *, looks: bool = False
) -> AsyncIterator[tuple[Gate, GateRequest]]:
    services = services_of(request.scope)
    root, guard = services.gate, services.guard
    with closing(guard.body(root, request.scope, request.receive)) as body:
        asked, tenant = await body.parse(read)
        caller = Caller.of(root, request.scope)
        if root.for_tenant(tenant).tenant:  # It raises for one that is unknown.
            caller = replace(caller, named=caller.named | {str(tenant)})
        gate, asked = caller.gate_in(root, asked.model), identified(asked, request.scope)
        yield gate, await guard.complete(gate, asked, body, looks=looks)


@router.post("/litellm/beta/litellm_basic_guardrail_api")
async def litellm_hook(request: Request) -> Response:
    services = services_of(request.scope)
    gate, guard = services.gate, services.guard
    with closing(guard.body(gate, request.scope, request.receive)) as body:
        try:
            if (hook := await body.parse(litellm.read_hook)) is None:
                return _json(litellm.PASSED)
            caller = Caller.of(gate, request.scope)
            caller = replace(caller, digests=caller.digests | {hook.key_digest})
            gate = caller.gate_in(gate, hook.request.model)
            asked = identified(hook.request_under(gate.policy), request.scope)
            answer = hook.answer(await gate.admit(await guard.complete(gate, asked, body)))
        except RequestError as error:
            if gate.mode == "enforce" and error.status == HTTPStatus.SERVICE_UNAVAILABLE:
                raise
            # LiteLLM would turn a 4xx into a 500, which its clients retry.
            services.metrics.count_error(error.code)
            answer = litellm.blocked(str(error))
            if isinstance(error, TenantDeniedError):
                return _json(answer)
            if gate.mode == "shadow":
                known = identified(GateRequest(prompt=""), request.scope)
                gate.reject(litellm.NAME, error, known=known)
    return _json(answer if gate.mode == "enforce" else litellm.PASSED)


@router.api_route("/health", methods=["GET", "HEAD"])
async def health() -> Response:
    return _json({"status": "ok", "version": __version__})


@router.api_route("/ready", methods=["GET", "HEAD"])
async def ready(request: Request) -> Response:
    services = services_of(request.scope)
    if not services.warming.done():
        return _json({"status": "loading"}, 503)
    if not services.warming.result():
        return _json({"status": "failed"}, 503)
    gate = services.gate
    tenants = {name: _in_force(gate.for_tenant(name)) for name in gate.tenants.settings}
    return _json({"status": "ready", **_in_force(gate), "tenants": tenants})


def _in_force(gate: Gate) -> dict[str, Any]:
    fingerprints = gate.fingerprints | {"policy": gate.policy.fingerprint}
    return {"mode": gate.mode, "fingerprints": fingerprints}


@router.get("/metrics")
async def metrics(request: Request) -> Response:
    return Response(services_of(request.scope).metrics.render(), media_type=CONTENT_TYPE_LATEST)


async def _on_error(request: Request, error: Exception) -> Response:
    """The gate's own routes use OpenAI's error shape too, so that a client needs one parser."""
    headers = None
    if isinstance(error, RequestError):
        services_of(request.scope).metrics.count_error(error.code)
        reply = OpenAIChat().error(error.status, str(error), error.code, error.param)
    elif isinstance(error, HTTPException):
        code = HTTPStatus(error.status_code).name.lower()
        reply = OpenAIChat().error(error.status_code, f"{error.detail}.", code)
        headers = error.headers
    else:
        reply = OpenAIChat().error(400, "The body was cut off.", "invalid_request")
    response = Response(reply.body, reply.status, headers, reply.content_type)
    response.raw_headers += ERROR_HEADERS.get(reply.status, [])
    return response


def create_app(settings: Settings) -> FastAPI:
    counts = Metrics()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Services]]:
        with exporting_spans():
            async with running(settings, counts) as services:
                yield {"services": services}

    # No documentation routes: every path outside /gate/ belongs to the upstream.
    app = FastAPI(lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    app.include_router(router)
    app.include_router(admin.router)
    app.include_router(console.pages)
    app.include_router(console.data)
    app.router.default = proxy
    app.add_middleware(proxying)
    app.add_middleware(draining)
    if settings.allow_origin:  # Or a browser would hide a refusal, which has no upstream's headers.
        app.add_middleware(
            CORSMiddleware,
            allow_origins=[origin.rstrip("/") for origin in settings.allow_origin],
            allow_methods=("GET", "POST", "PATCH", "DELETE"),
            allow_headers=("*",),
            expose_headers=("*",),
        )
    app.add_middleware(counting, counts)
    for kind in (RequestError, HTTPException, ClientDisconnect):
        app.add_exception_handler(kind, _on_error)
    return app


def create_worker_app() -> FastAPI:
    share_heaps()
    stop_with_the_parent()
    use_one_blas_thread()
    enable_low_priority()
    return create_app(Settings.model_validate_json(os.environ[SETTINGS_VARIABLE]))
