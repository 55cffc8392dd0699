"""The console's routes. Those under /gate/console/ serve its own pages, and are not public API."""

import asyncio
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

import orjson
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field, ValidationError

from gate import Location, LogError, RequestError, __version__
from gate.log.feedback import label_names
from gate.log.folder import CONSOLE_PROTOCOL
from gate.policies.errors import InvalidPolicyError
from gate.policies.retuning import retuned_text
from gate.policies.schema import SIGNALS, CategoryName, Probability
from gate.protocols.check import read_check
from gate.server.admin import authorize, check_admin
from gate.server.console.recent import Filters, recent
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


class _Thresholds(BaseModel):
    thresholds: dict[CategoryName, Probability]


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
    settings = services_of(request.scope).settings
    shown = settings.model_dump(include={"mode", "log_prompts", "log_thumbnails"})
    shown |= {"policy": Path(settings.policy).name, "version": __version__, "labels": label_names()}
    return _json(shown | {"signals": SIGNALS})


@data.post("/try")
async def try_it(request: Request) -> Response:
    services = services_of(request.scope)
    gate = services.gate
    with closing(services.guard.body(gate, request.scope, request.receive)) as body:
        asked = replace((await body.parse(read_check)).request, protocol=CONSOLE_PROTOCOL)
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
    filters = _validated(Filters, dict(request.query_params))
    folder = services_of(request.scope).settings.log_dir
    try:
        return _json(await asyncio.to_thread(recent, folder, filters))
    except (LogError, OSError) as error:
        raise HTTPException(500, str(error).rstrip(".")) from error


@data.get("/queue")
async def queue(request: Request) -> Response:
    services = services_of(request.scope)
    return _json(await services.analyses.ask(services.gate, "queue"))


@data.get("/tuning")
async def tuning(request: Request) -> Response:
    services, bound = services_of(request.scope), _validated(_Bound, dict(request.query_params))
    return _json(await services.analyses.ask(services.gate, "tuning", **bound.model_dump()))


@data.get("/policy")
async def policy(request: Request) -> Response:
    services = services_of(request.scope)
    gate, source = services.gate, services.settings.policy
    chosen = _validated(_Thresholds, {"thresholds": dict(request.query_params)}).thresholds
    note = "The thresholds were set in the console."
    try:
        text = retuned_text(source, gate.policy, chosen, heads=gate.fingerprints, note=note)
    except InvalidPolicyError as error:
        raise HTTPException(409, str(error).rstrip(".")) from error
    headers = _HEADERS | {"content-disposition": 'attachment; filename="policy.yaml"'}
    return Response(text, 200, headers, "application/yaml")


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
