"""The routes that change or reveal what is stored, and who may call them."""

import asyncio
import hmac
import ipaddress
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from functools import partial

from fastapi import APIRouter, Depends, HTTPException, Request

from gate import LogError
from gate.log import erasure
from gate.log import folder as log_folder
from gate.log.archive import Archive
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
    gates = map(services.gate.for_tenant, (None, *services.gate.tenants.settings))
    known = label_names(*(gate.policy for gate in gates))
    with closing(services.guard.body(services.gate, request.scope, request.receive)) as body:
        label = await body.parse(partial(_read_label, known))
    try:
        await asyncio.to_thread(services.feedback.add, label)
    except LogError as error:
        raise HTTPException(507, str(error).rstrip(".")) from error
    return asdict(label)


def _read_label(known: list[str], incoming: Incoming) -> Label:
    body = incoming.json()
    body.only("id", "label", "source")
    if not log_folder.ID.fullmatch(decision := body["id"].required().text.lower()):
        raise body["id"].error("must be a decision's id, which has 32 hexadecimal digits")
    if (label := body["label"].required().text) not in known:
        raise body["label"].error(f"must be one of {', '.join(known)}")
    if (source := body["source"].text or "picked") not in SOURCES:
        raise body["source"].error(f"must be {' or '.join(SOURCES)}")
    return Label(decision, label, source)


@router.delete("/v1/decisions/{decision_id}")
async def erase(decision_id: str, request: Request) -> dict[str, int]:
    if not log_folder.ID.fullmatch(decision_id.lower()):
        raise HTTPException(400, "A decision id has 32 hexadecimal digits")
    return await _erase(request, [decision_id])


@router.delete("/v1/users/{user:path}")
async def erase_user(user: str, request: Request) -> dict[str, int]:
    log = services_of(request.scope).gate.log
    return await _erase(request, [], log.hasher.of_user(user) if log and user else "")


async def _erase(request: Request, ids: list[str], user_hash: str = "") -> dict[str, int]:
    settings = services_of(request.scope).settings

    def everywhere() -> Counter[str]:
        erased = erasure.erase(settings.log_dir, ids, user_hash)
        if settings.log_archive:  # A row that is in both counts once.
            erased |= Archive(settings.log_archive).erase(ids, user_hash)
        return erased

    try:
        erased = await asyncio.to_thread(everywhere)
    except LogError as error:
        raise HTTPException(500, str(error).rstrip(".")) from error
    if not erased:
        raise HTTPException(404, "No row of this log has that id")
    return {"erased": erased.total()}
