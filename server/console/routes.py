"""The console's routes. Those under /gate/console/ serve its own pages, and are not public API."""

import asyncio
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import orjson
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field, ValidationError

from gate import Gate, Location, RequestError
from gate.calibration.data.filters import Filters
from gate.log.feedback import label_names
from gate.log.folder import CONSOLE_PROTOCOL
from gate.policies.errors import InvalidPolicyError
from gate.policies.loading import load_policy
from gate.policies.retuning import refusing_tasks, retuned_text
from gate.policies.schema import SIGNALS, Probability
from gate.protocols.check import read_check
from gate.server.admin import authorize, check_admin
from gate.server.services import services_of

Model = TypeVar("Model", bound=BaseModel)
Share = Annotated[float, Field(ge=1e-6, le=1 - 1e-6)]

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FOLDER = Path(__file__).with_name("static")
_FILES = {path.name: path for path in _FOLDER.iterdir() if path.suffix in _TYPES}
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "cache-control": "no-store",
}

pages = APIRouter(prefix="/gate")
data = APIRouter(prefix="/gate/console", dependencies=[Depends(authorize)])


class _Bound(BaseModel, extra="forbid"):
    max_false_refusal: Share = 0.01
    confidence: Share = 0.95


class _Download(BaseModel, extra="forbid"):
    tenant: str | None = None
    thresholds: dict[str, Probability]  # By category, or by `CATEGORY.TASK`.
    is_calibrated: bool = False
    fingerprint: str  # Of the policy that they were tried on.


@pages.get("")
async def to_the_page() -> Response:
    return RedirectResponse("gate/")


@pages.get("/")
async def page(request: Request) -> Response:
    """It holds no data. Without the token it is the body of the 401, and asks for the token."""
    status, headers = 200, _HEADERS
    try:
        check_admin(request)
    except HTTPException as error:
        if error.status_code != 401:
            raise
        status, headers = 401, {**_HEADERS, **(error.headers or {})}
    return Response((_FOLDER / "index.html").read_bytes(), status, headers, "text/html")


@pages.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404, "No such file")
    return Response(_FILES[name].read_bytes(), 200, _HEADERS, _TYPES[_FILES[name].suffix])


@data.get("/state")
async def state(request: Request) -> Response:
    services = services_of(request.scope)
    root, settings = services.gate, services.settings
    gates = {name: root.for_tenant(name or None) for name in ("", *root.tenants.settings)}
    serving = {
        name: {
            "mode": gate.mode,
            "policy": Path(_source_of(gate, settings.policy)).name,
            "stale_heads": gate.stale_heads,
        }
        for name, gate in gates.items()
    }
    return _json(
        {
            **settings.model_dump(include={"log_prompts", "log_thumbnails"}),
            "serving": serving,
            "policy_problem": services.watcher.problem,
            "labels": {name: label_names(gate.policy) for name, gate in gates.items()},
            "signals": SIGNALS,
        }
    )


@data.post("/try")
async def try_it(request: Request) -> Response:
    services = services_of(request.scope)
    gate = services.gate
    with closing(services.guard.body(gate, request.scope, request.receive)) as body:
        sent, tenant = await body.parse(read_check)
        gate, asked = gate.for_tenant(tenant), replace(sent, protocol=CONSOLE_PROTOCOL)
        if asked.task == "locate" and asked.pictures:
            found = await gate.alocate(asked)
        else:
            found = Location(decision=await gate.admit(asked))
    if found.decision.refused:  # Shadow mode would still point at "the criminal".
        found = Location(decision=found.decision)
    levels = gate.policy.levels_for(asked.task) | gate.policy.picture_levels(found.decision.scores)
    return _json(found.to_dict() | {"thresholds": levels})


@data.get("/decisions")
async def decisions(request: Request) -> Response:
    return await _analysed(request, "decisions", lambda query: {"filters": _dump(Filters, query)})


@data.get("/queue")
async def queue(request: Request) -> Response:
    return await _analysed(request, "queue", lambda _: {})


@data.get("/tuning")
async def tuning(request: Request) -> Response:
    return await _analysed(request, "tuning", partial(_dump, _Bound))


@data.post("/policy")
async def policy(request: Request) -> Response:
    services = services_of(request.scope)
    with closing(services.guard.body(services.gate, request.scope, request.receive)) as body:
        wanted = _validated(_Download, await body.parse(lambda incoming: incoming.json().fields))
    gate = services.gate.for_tenant(wanted.tenant)
    source = _source_of(gate, services.settings.policy)
    text = await asyncio.to_thread(_retuned, gate, source, wanted)
    return Response(text, 200, _HEADERS, "application/yaml")


def _retuned(gate: Gate, source: str, wanted: _Download) -> str:
    policy, note = gate.policy, "The thresholds were set in the console."
    for name, _, task in (key.partition(".") for key in wanted.thresholds):
        if not (tasks := refusing_tasks(policy, name)) or task not in ("", *tasks):
            raise RequestError("thresholds: the policy has no such threshold.", param="thresholds")
    try:
        if {load_policy(source).fingerprint, wanted.fingerprint} != {policy.fingerprint}:
            raise InvalidPolicyError("The policy has changed. Calibrate again")
        # Thresholds that were only dragged must not end the alarm for a head that has changed.
        heads = gate.fingerprints if wanted.is_calibrated else None
        return retuned_text(source, policy, wanted.thresholds, heads=heads, note=note)
    except InvalidPolicyError as error:
        raise HTTPException(409, f"Nothing was downloaded. {str(error).rstrip('.')}") from error


def _source_of(gate: Gate, served: str) -> str:
    return (gate.tenant and gate.tenants.settings[gate.tenant].policy) or served


async def _analysed(
    request: Request, about: str, options: Callable[[dict[str, str]], dict[str, Any]]
) -> Response:
    services, query = services_of(request.scope), dict(request.query_params)
    gate = services.gate.for_tenant(query.pop("tenant", None))
    return _json(await services.analyses.ask(gate, about, **options(query)))


def _dump(model: type[BaseModel], values: dict[str, Any]) -> dict[str, Any]:
    return _validated(model, values).model_dump()


def _json(content: dict[str, Any] | bytes) -> Response:
    body = content if isinstance(content, bytes) else orjson.dumps(content)
    return Response(body, 200, _HEADERS, "application/json")


def _validated(model: type[Model], values: dict[str, Any]) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        details = error.errors()[0]
        name = ascii(".".join(map(str, details["loc"]))[:80])[1:-1]
        raise RequestError(f"{name}: {details['msg']}.", param=name) from None
