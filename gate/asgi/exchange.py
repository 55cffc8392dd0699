"""One request in hand, and what the gate itself answers to it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from starlette.types import Send

from gate.asgi.bodies import Body
from gate.asgi.callers import Caller
from gate.asgi.relay import respond
from gate.asgi.routes import Route
from gate.decision import Decision
from gate.gate import Gate
from gate.protocols.base import Call, Protocol, Refusal, Reply
from gate.protocols.registry import family_of
from gate.upstream import Headers

REFUSED = "content_policy_violation"  # The code that gateways and frameworks know.

_ABOUT_THE_CALL = re.compile(rb"request-?id|ratelimit|token-count")


@dataclass
class Exchange:
    root: Gate  # One for the whole request, whatever is reloaded meanwhile.
    caller: Caller
    send: Send
    body: Body
    gate: Gate  # Its tenant's, as far as that is known yet.
    route: Route
    on_error: Callable[[str], None]  # Counts an error by its code.
    new_body: bytes | None = None  # To forward in place of the client's.

    @property
    def protocol(self) -> Protocol:
        """For an unscored route, the one whose errors its client is likeliest to expect."""
        return self.route.protocol or family_of(self.route.path)

    def headers(self, decision: Decision) -> Headers:
        values = {"x-gate-decision-id": decision.id}
        if self.gate.mode == "shadow":
            values["x-gate-shadow-action"] = decision.action
        else:
            values |= {"x-gate-action": decision.action, "x-gate-category": decision.category or ""}
        if decision.stage != "request":
            values["x-gate-stage"] = decision.stage
        return [(name.encode(), value.encode()) for name, value in values.items() if value]

    def styled(self, call: Call, refusal: Refusal) -> Reply:
        style = self.gate.policy.refusals.style
        reply = call.refusal(replace(refusal, is_marked=style != "message"))
        if style == "error" and reply.status == 200:  # Or the protocol's own is an error already.
            return self.protocol.error(400, refusal.message, REFUSED)
        return reply

    async def refuse(self, call: Call, refusal: Refusal, upstreams: Headers | None = None) -> None:
        """`upstreams` are the headers of a reply that it replaces, which was paid for."""
        kept = [each for each in upstreams or () if _ABOUT_THE_CALL.search(each[0])]
        await respond(self.styled(call, refusal), self.send, kept + self.headers(refusal.decision))
