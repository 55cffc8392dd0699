"""What the proxy needs from a wire format."""

import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gate.decision import Decision
from gate.request import Request


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    content_type: str = "application/json"


class Call(typing.Protocol):
    """One request body, once read."""

    @property
    def request(self) -> Request: ...

    def refusal(self, decision: Decision) -> Reply:
        """The protocol's own refusal, streamed if the client asked for a stream."""

    def steered(self, guidance: str) -> bytes:
        """The body with guidance added to its system prompt."""

    def for_model(self, model: str) -> bytes:
        """The body, addressed to another model."""

    def reply_texts(self, objects: Sequence[Mapping[str, typing.Any]]) -> list[str]:
        """What the model says in a reply's body, or in the events of its stream."""


class Protocol(typing.Protocol):
    name: str

    def serves(self, method: str, path: str) -> bool: ...

    def read(self, body: bytes, content_type: str = "") -> Call:
        """Raises `RequestError`, and nothing else, for a body that it cannot read."""

    def error(self, status: int, message: str, code: str, param: str | None = None) -> Reply: ...

    def stream_error(self, message: str, code: str) -> bytes:
        """An event that ends a broken stream, and makes the client raise."""
