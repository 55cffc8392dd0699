"""What the proxy needs from a wire format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar
from urllib.parse import parse_qsl

from gate.decision import Decision
from gate.errors import RequestTooLargeError
from gate.limits import Limits
from gate.protocols import json_body
from gate.protocols.chains import Link, known_upstream
from gate.protocols.node import Node, Spelling
from gate.protocols.replies import Object, Objects, Piece, Texts
from gate.protocols.streams import SSE, event
from gate.reply import ModelReply
from gate.request import Request

MODEL = "abstention-gate"  # What a refusal says that it came from, if the request named nothing.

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
    headers: tuple[tuple[bytes, bytes], ...] = ()

    @classmethod
    def json(cls, content: object, status: int = 200) -> "Reply":
        return cls(status, json_body.dump(content))


@dataclass(frozen=True)
class Refusal:
    decision: Decision
    is_marked: bool = True  # If not, it is as if the model had said it.
    replaced: Objects = ()  # The upstream's reply, if it stands in for one.
    sent: Objects = ()  # The events of that reply which the client has. It is to follow them.

    @property
    def message(self) -> str:
        return self.decision.message or ""

    @property
    def text(self) -> str:
        """The message, to be shown after whatever was sent."""
        return f"\n\n{self.message}" if self.sent else self.message


class Call(ABC):
    """One request, once read. Where a method gives a body, None means the client's own bytes."""

    request: Request
    streams: bool = False
    stream_type: str | None = SSE
    answers_in_words: bool = True
    wants_json: bool = False
    choices: int = 1

    @abstractmethod
    def refusal(self, refusal: Refusal) -> Reply:
        """The protocol's own refusal, streamed if the client asked for a stream."""

    def allowed(self) -> bytes | None:
        """The body without whatever the gate made up and the upstream would reject."""
        return None

    def steered(self, guidance: str) -> bytes | None:
        """The body with guidance added, if the protocol has a place for it."""
        return None

    def routed(self, model: str | None) -> bytes | None:
        """The body for another upstream: without credentials, and addressed to its model."""
        return self.allowed()

    def pieces(self, content: Object) -> Iterator[Piece]:
        """What the model says in a reply's body, or in one event of its stream."""
        return iter(())

    def read_reply(self, objects: Objects) -> ModelReply:
        return Texts(piece for each in objects for piece in self.pieces(each)).reply()

    def frame(self, content: Object) -> bytes:
        """One event of a stream."""
        return event(content)

    def stream(self, events: Iterable[Object], end: bytes = b"") -> Reply:
        return Reply(200, b"".join(map(self.frame, events)) + end, self.stream_type or SSE)

    def keep_alive(self) -> bytes:
        """Bytes between two events that a client ignores."""
        return b": keep-alive\n\n"

    def can_split(self, content: Object) -> bool:
        """Whether two copies of this event, each with a part of its text, would mean the same."""
        return False


class ChainedCall(Call):
    """One that may send only its own turn, and name the reply that it follows."""

    previous: str = ""
    is_stored: bool = False  # The client may name this one's reply in its next request.

    @abstractmethod
    def after(self, refused: Node, message: str) -> dict[str, Any]:
        """The body, with the refused request that it follows and that refusal as history."""

    def can_skip(self, link: Link) -> bool:
        """Whether it makes sense without the refused request that it follows."""
        return self._has_media or not link.had_media

    def refusal_id(self, prefix: str, refusal: Refusal) -> str:
        had_media = self.is_stored and self._has_media
        return Link(refusal.decision.id, had_media, known_upstream(self.previous)).id(prefix)

    @property
    def _has_media(self) -> bool:
        return bool(self.request.pictures) and not self.request.is_only_stored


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

    def stream_error(self, message: str, code: str, status: int = 502) -> bytes:
        """An event that ends a broken stream, and makes the client raise."""
        return event(self.envelope(status, message, code, None))

    def routed_path(self, path: str, model: str) -> str:
        return path

    def routed_query(self) -> tuple[str, ...]:
        return ()


def with_guidance(system: str, guidance: str) -> str:
    return f"{system}\n\n{guidance}" if system else guidance


def read_pairs(text: str) -> list[tuple[str, str]]:
    """Of a query string, or of a form in that encoding."""
    check_field_count(text)
    return parse_qsl(text, keep_blank_values=True)


def check_field_count(text: str) -> None:
    if text.count("&") >= _MAX_FIELDS:
        raise RequestTooLargeError(f"The query or form has more than {_MAX_FIELDS:,} fields.")
