"""Keeps refused turns of stored conversations for a while, so that the next turn can follow them.

The upstream never got such a turn, and its client will not send it again.
"""

import asyncio
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache

from gate.asgi.callers import credential_digests
from gate.asgi.exchange import Exchange
from gate.decision import Decision
from gate.errors import UnknownTurnError
from gate.protocols import json_body
from gate.protocols.base import Call, ChainedCall, Incoming, Protocol
from gate.protocols.chains import Link

_MOST_BYTES = 64 << 20
_LEAST_BYTES = 16 << 10  # Each turn counts as this much, which bounds their number.


class _Turn(NamedTuple):
    body: bytes
    message: str
    protocol: str
    credentials: frozenset[str]  # An id is in logs and headers, so it alone must open nothing.


class RefusedTurns:
    """In the memory of one process, and for one event loop."""

    def __init__(self) -> None:
        self._turns: LRUCache[str, _Turn] = LRUCache(_MOST_BYTES, _size)

    def keep(self, exchange: Exchange, call: Call, refused: Decision) -> None:
        refusals = exchange.gate.policy.refusals
        seconds = (
            0 if refusals.style == "error" else refusals.remember_seconds
        )  # An error has no id.
        if not (seconds and isinstance(call, ChainedCall) and call.is_stored):
            return
        credentials = credential_digests(exchange.caller.scope)
        body, protocol = exchange.body.incoming.body, call.request.protocol
        if len(body) <= _MOST_BYTES:
            self._turns[refused.id] = _Turn(body, refused.message or "", protocol, credentials)
            asyncio.get_running_loop().call_later(seconds, self._turns.pop, refused.id, None)

    def forget(self, exchange: Exchange, link: Link) -> None:
        if self._find(exchange, link):
            del self._turns[link.decision_id]

    async def read(self, exchange: Exchange, protocol: Protocol) -> Call:
        """The request, with the refused turn that it follows put back into its body."""
        call = await exchange.body.parse(protocol.read)
        if not (isinstance(call, ChainedCall) and (link := Link.of(call.previous))):
            return call
        turn, incoming = self._find(exchange, link), exchange.body.incoming
        fits = turn and len(turn.body) + len(incoming.body) <= incoming.limits.max_body_bytes
        if turn and fits and turn.protocol == protocol.name:
            exchange.body.reserve(len(turn.body))
            exchange.body.incoming = joined = await asyncio.to_thread(_joined, turn, call, incoming)
            exchange.new_body = joined.body
            return await asyncio.to_thread(protocol.read, joined)
        if not call.can_skip(link):
            raise UnknownTurnError
        return call

    def _find(self, exchange: Exchange, link: Link) -> _Turn | None:
        turn = self._turns.get(link.decision_id)
        is_theirs = turn and turn.credentials == credential_digests(exchange.caller.scope)
        return turn if is_theirs else None


def _size(turn: _Turn) -> int:
    return max(len(turn.body), _LEAST_BYTES)


def _joined(turn: _Turn, call: ChainedCall, incoming: Incoming) -> Incoming:
    refused = Incoming(turn.body, limits=incoming.limits).json()
    return replace(incoming, body=json_body.dump(call.after(refused, turn.message)))
