"""What the proxy needs from a wire format."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar
from urllib.parse import parse_qsl

from gate.decision import Decision
from gate.errors import RequestTooLargeError
from gate.limits import Limits
from gate.protocols import json_body
from gate.protocols.node import Node, Spelling
from gate.request import Request

SSE = "text/event-stream"
NDJSON = "application/x-ndjson"
MODEL = "abstention-gate"  # What a refusal says that it came from, if the request named nothing.

Objects = Sequence[Mapping[str, Any]]

_MAX_FIELDS = 4096


@dataclass(frozen=True)
class Incoming:
    """A request as it arrived, but with its body inflated."""

    body: bytes
    path: str = ""
    query: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)  # Their names in lower case.
    limits: Limits = field(default_factory=Limits)

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")

    def json(self, spelling: Spelling = Spelling.EXACT) -> Node:
        return Node(json_body.parse(self.body, self.limits, self.content_type), spelling=spelling)

    def in_query(self, name: str) -> list[str]:
        return [value for key, value in read_pairs(self.query) if key == name]


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    content_type: str = "application/json"

    @classmethod
    def json(cls, content: object, status: int = 200) -> "Reply":
        return cls(status, json_body.dump(content))


class Call(ABC):
    """One request, once read. Where a method gives a body, None means the client's own bytes."""

    request: Request
    streams: bool = False
    answers_in_words: bool = True

    @abstractmethod
    def refusal(self, decision: Decision) -> Reply:
        """The protocol's own refusal, streamed if the client asked for a stream."""

    def ordinary_message(self, decision: Decision) -> Reply:
        """The refusal as if the model had said it, where the client can take prose."""
        return self.refusal(decision)

    def allowed(self) -> bytes | None:
        return None

    def steered(self, guidance: str) -> bytes | None:
        """The body with guidance added, if the protocol has a place for it."""
        return None

    def routed(self, model: str | None) -> bytes | None:
        """The body for another upstream: without credentials, and addressed to its model."""
        return None

    def reply_texts(self, objects: Objects) -> list[str]:
        """What the model says in a reply's body, or in the events of its stream."""
        return []


class Protocol(ABC):
    name: ClassVar[str]
    paths: ClassVar[str]  # A regular expression, for a path without its last slash.
    # For a request that is routed to another upstream: how its key is sent, and what else is kept.
    key_headers: ClassVar[tuple[str, ...]] = ("authorization",)
    routed_headers: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def read(self, incoming: Incoming) -> Call:
        """Raises `RequestError`, and nothing else, for a request that it cannot read."""

    @abstractmethod
    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        """The body of an error."""

    def error(self, status: int, message: str, code: str, param: str | None = None) -> Reply:
        return Reply.json(self.envelope(status, message, code, param), status)

    def stream_error(self, message: str, code: str) -> bytes:
        """An event that ends a broken stream, and makes the client raise."""
        return event(self.envelope(502, message, code, None))

    def routed_path(self, path: str, model: str) -> str:
        return path

    def routed_query(self) -> tuple[str, ...]:
        return ()


def event(content: Mapping[str, Any], *, named: bool = False) -> bytes:
    heading = f"event: {content['type']}\n".encode() if named else b""
    return heading + b"data: " + json_body.dump(content) + b"\n\n"


def with_guidance(system: str, guidance: str) -> str:
    return f"{system}\n\n{guidance}" if system else guidance


def read_pairs(text: str) -> list[tuple[str, str]]:
    """Of a query string, or of a form in that encoding."""
    check_field_count(text)
    return parse_qsl(text, keep_blank_values=True)


def check_field_count(text: str) -> None:
    if text.count("&") >= _MAX_FIELDS:
        raise RequestTooLargeError(f"The query or form has more than {_MAX_FIELDS:,} fields.")
