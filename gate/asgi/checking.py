"""Relays a reply that the policy wants checked: whole, live, or in shadow mode."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from contextlib import aclosing
from dataclasses import replace

from gate.asgi.bodies import ENCODINGS
from gate.asgi.buffering import BufferedReply
from gate.asgi.exchange import REFUSED, Exchange
from gate.asgi.streaming import CheckedStream, with_keep_alives
from gate.decision import Decision
from gate.gate import Gate
from gate.protocols.base import Call, Refusal
from gate.upstream import UpstreamReply

PassOn = Callable[[UpstreamReply], Awaitable[None]]
OnRefusal = Callable[[Decision], None]

WITHHELD = "reply_withheld"


def checks_reply(gate: Gate, call: Call, decision: Decision) -> bool:
    can_be_read = call.answers_in_words or gate.policy.replies.abstention is not None
    return can_be_read and gate.checks_reply(decision)


async def relay_checked(
    exchange: Exchange,
    reply: UpstreamReply,
    call: Call,
    decision: Decision,
    pass_on: PassOn,
    on_refusal: OnRefusal,
) -> None:
    """`on_refusal` is called before a refusal is sent in place of the whole reply."""
    gate = exchange.gate
    is_a_stream = call.streams and reply.stream_type and reply.stream_type == call.stream_type
    is_readable = reply.header(b"content-encoding").lower() in ("", "identity", *ENCODINGS)
    if gate.mode == "enforce" and is_a_stream and is_readable:
        return await _relay_stream(exchange, reply, call, decision, pass_on, on_refusal)

    buffered = BufferedReply(reply, gate.policy.replies.hold_bytes, exchange.body.reserve)

    def review() -> Future[Decision]:
        return gate.review(call.request, decision, lambda: buffered.read(call))

    if gate.mode == "shadow":
        return await pass_on(buffered.copied(review))
    await buffered.fill()
    if not (verdict := await asyncio.wrap_future(review())).refused:
        return await pass_on(buffered.released())
    on_refusal(verdict)
    return await exchange.refuse(call, Refusal(verdict, replaced=buffered.objects), reply.headers)


async def _relay_stream(
    exchange: Exchange,
    reply: UpstreamReply,
    call: Call,
    decision: Decision,
    pass_on: PassOn,
    on_refusal: OnRefusal,
) -> None:
    """The headers wait for the first bytes, so that an early refusal or fault has its own."""
    stream = CheckedStream(exchange.gate, call, decision, reply, exchange.body.reserve)
    seconds = exchange.gate.policy.replies.keep_alive_seconds

    async def chunks() -> AsyncIterator[bytes]:
        yield first
        async for chunk in passed:
            yield chunk
        if stream.refusal:
            if not stream.refusal.sent:
                on_refusal(stream.refusal.decision)
            yield _ending(exchange, call, stream.refusal, stream.can_take_a_refusal)

    async with aclosing(with_keep_alives(stream.passed(), call.keep_alive(), seconds)) as passed:
        first = await anext(passed, b"")
        if not first and stream.refusal:
            on_refusal(stream.refusal.decision)
            await exchange.refuse(call, stream.refusal, reply.headers)
        else:
            stale = (b"content-length", b"content-encoding")
            headers = [each for each in reply.headers if each[0] not in stale]
            await pass_on(replace(reply, headers=headers, chunks=chunks()))


def _ending(exchange: Exchange, call: Call, refusal: Refusal, can_take_it: bool) -> bytes:
    """The status has been sent, so a refusal that would be an error is an error event."""
    if can_take_it and (reply := exchange.styled(call, refusal)).status == 200:
        return reply.body
    is_asked_for = exchange.gate.policy.refusals.style == "error"
    if not is_asked_for:
        exchange.on_error(WITHHELD)
    return exchange.protocol.stream_error(
        refusal.message, REFUSED if is_asked_for else WITHHELD, 400
    )
