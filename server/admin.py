"""The routes that change or reveal what is stored, and who may call them."""

import asyncio
import hmac
import ipaddress

from fastapi import APIRouter, Depends, HTTPException, Request

from gate import LogError, log_folder
from server.services import services_of


async def authorize(request: Request) -> None:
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


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


router = APIRouter(prefix="/gate", dependencies=[Depends(authorize)])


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
