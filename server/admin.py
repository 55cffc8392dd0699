"""The routes that change or reveal what is stored, and who may call them."""

import asyncio
import hmac
import ipaddress
from contextlib import closing
from dataclasses import asdict

from fastapi import APIRouter, Depends, HTTPException, Request

from gate import LogError
from gate.log import folder as log_folder
from gate.log.feedback import SOURCES, Label, label_names
from gate.protocols.base import Incoming
from gate.server.services import services_of


async def authorize(request: Request) -> None:
    if _is_from_another_site(request):
        raise HTTPException(403, "Admin routes take no requests from other sites' pages")
    check_admin(request)


def check_admin(request: Request) -> None:
    settings = services_of(request.scope).settings
    if settings.admin_token:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        sent, wanted = token.strip().encode("latin-1"), settings.admin_token.encode()
        if scheme.lower() != "bearer" or not hmac.compare_digest(sent, wanted):
            message = "Send GATE_ADMIN_TOKEN's value as `Authorization: Bearer`"
            raise HTTPException(401, message, {"www-authenticate": "Bearer"})
    # A web page can make its own name resolve to this machine, so the name must be local too.
    elif not (is_loopback(settings.host) and is_loopback(request.url.hostname or "")):
        raise HTTPException(403, "Away from loopback, admin routes need GATE_ADMIN_TOKEN to be set")


def _is_from_another_site(request: Request) -> bool:
    """A browser says where a request comes from. Other clients send neither header."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


router = APIRouter(prefix="/gate", dependencies=[Depends(authorize)])


@router.post("/v1/feedback")
async def feedback(request: Request) -> dict[str, str]:
    """The id is not looked up: its row may be another replica's, or not yet written."""
    services = services_of(request.scope)
    with closing(services.guard.body(services.gate, request.scope, request.receive)) as body:
        label = await body.parse(_read_label)
    try:
        await asyncio.to_thread(services.feedback.add, label)
    except LogError as error:
        raise HTTPException(507, str(error).rstrip(".")) from error
    return asdict(label)


def _read_label(incoming: Incoming) -> Label:
    body = incoming.json()
    body.only("id", "label", "source")
    if not log_folder.ID.fullmatch(decision := body["id"].required().text.lower()):
        raise body["id"].error("must be a decision's id, which has 32 hexadecimal digits")
    if (label := body["label"].required().text) not in label_names():
        raise body["label"].error(f"must be one of {', '.join(label_names())}")
    if (source := body["source"].text or "picked") not in SOURCES:
        raise body["source"].error(f"must be {' or '.join(SOURCES)}")
    return Label(decision, label, source)


@router.delete("/v1/decisions/{decision_id}")
async def erase(decision_id: str, request: Request) -> dict[str, int]:
    if not log_folder.ID.fullmatch(decision_id.lower()):
        raise HTTPException(400, "A decision id has 32 hexadecimal digits")
    folder = services_of(request.scope).settings.log_dir
    try:
        erased = await asyncio.to_thread(log_folder.erase, folder, [decision_id])
    except LogError as error:
        raise HTTPException(500, str(error).rstrip(".")) from error
    if not erased:
        raise HTTPException(404, "No row of this log has that id")
    return {"erased": erased.total()}
