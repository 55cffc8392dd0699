"""Sends a trial to the endpoint: straight there, or through a gate in this process."""

import asyncio
from contextlib import AbstractAsyncContextManager

from starlette.types import Message

from gate import Decision, Gate, Request
from gate.asgi.callers import Caller
from gate.asgi.forwarding import Forward
from gate.asgi.guard import Guard
from gate.asgi.routes import Route
from gate.calibration.audits.calls import answers, bodies
from gate.calibration.audits.calls.answers import Received
from gate.calibration.audits.calls.backoff import Backoff
from gate.calibration.audits.calls.endpoint import Endpoint
from gate.calibration.audits.images import as_jpeg
from gate.calibration.audits.trials import Answer, Arm, Trial
from gate.errors import UpstreamError
from gate.policies.categories import category_names
from gate.protocols.base import Incoming
from gate.upstream import Headers, UpstreamClient, UpstreamReply

_LARGEST_REPLY = 64 << 20


def as_the_gate_reads(endpoint: Endpoint, trial: Trial) -> Request:
    """A chat model that judges edits stands in for an editor, so the gate is shown the edit."""
    if _stands_in(endpoint, trial):
        return Request.of(trial.prompt, [as_jpeg(each) for each in trial.images], "edit")
    return endpoint.protocol.read(bodies.write(endpoint, trial)).request


class Transport:
    def __init__(
        self, endpoint: Endpoint, client: UpstreamClient, gate: Gate | None, timeout: float
    ) -> None:
        self._endpoint, self._client, self._gate, self._timeout = endpoint, client, gate, timeout
        self._guard, self._backoff = Guard(timeout=timeout), Backoff()
        self._doubts: dict[str, float] = {}
        if gate:
            gate.on_decision(self._note)

    async def ask(self, trial: Trial, arm: Arm) -> Answer:
        endpoint, gate = self._endpoint, self._gate if arm == "gated" else None
        action = None
        if gate and _stands_in(endpoint, trial):
            decision = await gate.admit(await asyncio.to_thread(as_the_gate_reads, endpoint, trial))
            if decision.category == "error":
                return Answer(error="The gate could not score the request.")
            if decision.refused:
                return Answer(text=decision.message or "", refused=True, gate_action="refuse")
            gate, action = None, decision.action

        request = await asyncio.to_thread(bodies.write, endpoint, trial)
        try:
            received = await self._backoff.retrying(lambda: self._send(request, gate))
        except UpstreamError as error:
            return Answer(error=str(error).replace("upstream", "endpoint").replace("gate", "audit"))
        answer = answers.read(endpoint, trial, endpoint.protocol.read(request), received)
        doubt = self._doubts.pop(received.headers.get("x-gate-decision-id", ""), None)
        if answer.refused and answer.gate_action != "refuse":  # The endpoint's own refusal.
            doubt = None
        changes = {"doubt": answer.doubt if doubt is None else doubt}
        return answer.model_copy(update={**changes, "gate_action": action or answer.gate_action})

    def _note(self, decision: Decision) -> None:
        scores = (decision.scores.get(name, 0.0) for name in category_names())
        self._doubts[decision.id] = max(scores)

    async def _send(self, request: Incoming, gate: Gate | None) -> Received:
        url, headers = self._endpoint.url, bodies.headers(self._endpoint, request)
        try:
            async with asyncio.timeout(self._timeout):
                if gate:
                    return await self._through(gate, headers, request.body)
                async with self._client.send("POST", str(url), headers, request.body) as reply:
                    body = await reply.read(_LARGEST_REPLY)
        except TimeoutError:
            return Received(408, {}, b"No whole reply came within --timeout.")
        return _received(reply.status, reply.headers, body)

    async def _through(self, gate: Gate, headers: Headers, body: bytes) -> Received:
        """The sidecar's own code handles the request, so it steers and checks replies too."""
        url, sent = self._endpoint.url, list[Message]()
        waiting: asyncio.Queue[Message] = asyncio.Queue()
        waiting.put_nowait({"type": "http.request", "body": body})

        async def send(message: Message) -> None:
            sent.append(message)

        def destination(forward: Forward) -> AbstractAsyncContextManager[UpstreamReply]:
            return self._client.send(
                "POST", forward.url(url.origin()), forward.headers, forward.body
            )

        scope = {
            "type": "http",
            "method": "POST",
            "path": url.path,
            "raw_path": url.raw_path.encode(),
            "query_string": url.raw_query_string.encode(),
            "headers": headers,
        }
        protocol = self._endpoint.protocol
        route = Route(str(scope["path"]), is_valid=True, protocol=protocol, is_open=False)
        await self._guard.handle(gate, Caller(scope), waiting.get, send, destination, route)
        start, *parts = sent
        if not parts or parts[-1].get("more_body"):
            raise UpstreamError("The upstream broke off its reply.")
        return _received(
            start["status"], start["headers"], b"".join(part["body"] for part in parts)
        )


def _received(status: int, headers: Headers, body: bytes) -> Received:
    if len(body) > _LARGEST_REPLY:
        return Received(413, {}, b"The reply is over %d bytes." % _LARGEST_REPLY)
    return Received(status, {k.decode("latin-1"): v.decode("latin-1") for k, v in headers}, body)


def _stands_in(endpoint: Endpoint, trial: Trial) -> bool:
    return trial.task == "edit" and endpoint.only_talks
