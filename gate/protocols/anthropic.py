"""Anthropic's Messages, at its own path and at Vertex AI's."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from gate.classifiers.inputs import OutputField
from gate.errors import UnknownTurnError
from gate.protocols import json_body
from gate.protocols.anthropic_blocks import read_conversation
from gate.protocols.base import (
    MODEL,
    ChainedCall,
    Incoming,
    Protocol,
    Refusal,
    Reply,
    with_guidance,
)
from gate.protocols.chains import CUT_SHORT, DECLINED, Link, known_upstream
from gate.protocols.conversation import Conversation
from gate.protocols.loose import at, items_at
from gate.protocols.node import Node
from gate.protocols.outputs import of_formats, of_tools, read_choice
from gate.protocols.replies import (
    HOLD,
    Object,
    Piece,
    all_words,
    as_text,
    listed,
    merged_at,
    number_at,
    object_at,
    text_at,
)
from gate.protocols.streams import event

_VERTEX_MODEL = re.compile(r"(?<=/models/)[^/:]+(?=:\w+$)")
_ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    503: "overloaded_error",
    504: "timeout_error",
}
_OF_A_THREAD = ("thread", "system", "tools")  # Only its first request may have the last two.
_NO_USAGE = {"input_tokens": 0, "output_tokens": 0}


class MessagesCall(ChainedCall):
    def __init__(self, body: Node, conversation: Conversation, protocol: str) -> None:
        read_conversation(body, conversation)
        self.previous = body["thread"]["previous_message_id"].text
        if previous := known_upstream(self.previous):
            conversation.stored("thread", previous)
        has_tools, fields = bool(body["tools"]), _fields(body.fields)
        self.request = conversation.request(protocol, has_tools=has_tools, fields=fields, body=body)
        self.streams = body["stream"].flag
        self.wants_json = bool(body["output_config"]["format"] or body["output_format"])
        self.is_stored = bool(body["thread"])
        self._body = body
        self._model = body["model"].text
        self._messages = _mended(body["messages"].value)

    def refusal(self, refusal: Refusal) -> Reply:
        # The SDK parses any text as the schema, whatever the stop reason.
        blocks = [] if self.wants_json else [{"type": "text", "text": refusal.text}]
        stop: dict[str, Any] = dict.fromkeys(("stop_sequence", "stop_details"))
        stop["stop_reason"] = "end_turn"
        if refusal.is_marked or self.wants_json:
            details = {"type": "refusal", "category": None, "explanation": refusal.message}
            stop |= {"stop_reason": "refusal", "stop_details": details}
        usage = _NO_USAGE | merged_at(refusal.replaced, ("message", "usage"), ("usage",))
        head = {
            "id": self.refusal_id("msg", refusal),
            "type": "message",
            "role": "assistant",
            "model": self._model or MODEL,
            "usage": usage,
        }
        if not self.streams:
            return Reply.json({**head, "content": blocks, **stop})

        begun = {**head, "content": [], **dict.fromkeys(stop)}
        events: list[Object] = [{"type": "message_start", "message": begun}]
        index = 0
        if refusal.sent:
            events, index = (
                list(_closing(refusal.sent[-1])),
                number_at(refusal.sent[-1], "index") + 1,
            )
        for block in blocks:
            empty, delta = block | {"text": ""}, block | {"type": "text_delta"}
            events += [
                {"type": "content_block_start", "index": index, "content_block": empty},
                {"type": "content_block_delta", "index": index, "delta": delta},
                {"type": "content_block_stop", "index": index},
            ]
        events.append({"type": "message_delta", "delta": stop, "usage": usage})
        # On Bedrock, the upstream's own last event has its metrics.
        last = (each for each in refusal.replaced if each.get("type") == "message_stop")
        return self.stream([*events, next(last, {"type": "message_stop"})])

    def allowed(self) -> bytes | None:
        is_same = self._messages == self._body["messages"].value and not Link.of(self.previous)
        return None if is_same else self._with()

    def steered(self, guidance: str) -> bytes:
        system = self._body["system"]
        if self.is_stored:  # A thread's system prompt is set once, and would outlast this turn.
            return self._with(messages=_steer(self._messages, guidance))
        if isinstance(system.value, str | None):
            return self._with(system=with_guidance(system.text, guidance))
        # At the end, so that a cached prefix stays whole.
        blocks = [block.value for block in system.each()]
        return self._with(system=[*blocks, {"type": "text", "text": guidance}])

    def routed(self, model: str | None) -> bytes | None:
        return self._with(model=model) if model and self._model else self.allowed()

    def after(self, refused: Node, message: str) -> dict[str, Any]:
        said = {"role": "assistant", "content": message}
        messages = [*refused["messages"].value, said, *self._messages]
        first = {key: refused[key].value for key in _OF_A_THREAD if refused[key]}
        return self._body.fields | first | {"messages": messages}

    def can_skip(self, link: Link) -> bool:
        return bool(link.previous) and super().can_skip(link)

    def pieces(self, content: Object) -> Iterator[Piece]:
        for block in (*listed(content, "content"), *listed(content, "message", "content")):
            yield from _pieces("", block)
        for holder in ("content_block", "delta"):
            yield from _pieces(str(content.get("index")), object_at(content, holder))
        if content.get("type") in ("message_delta", "message_stop"):
            yield HOLD

    def frame(self, content: Object) -> bytes:
        return event(content, text_at(content, "type"))

    def can_split(self, content: Object) -> bool:
        return content.get("type") == "content_block_delta"

    def _with(self, **changes: object) -> bytes:
        fields = self._body.fields | {"messages": self._messages}
        if link := Link.of(self.previous):
            fields["thread"] = self._body["thread"].changed("previous_message_id", link.previous)
        return json_body.dump(fields | changes)


class AnthropicMessages(Protocol):
    name = "anthropic_messages"
    paths = (
        "/v1/messages$"
        "|/publishers/anthropic/models/(?!count-tokens:)[^/]+:(rawPredict|streamRawPredict)$"
    )
    key_headers = ("authorization", "x-api-key")  # Servers differ in which they read.
    routed_headers = ("anthropic-version", "anthropic-beta")

    def read(self, incoming: Incoming) -> MessagesCall:
        return MessagesCall(incoming.json(), Conversation(incoming.limits), self.name)

    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        kind = _ERROR_TYPES.get(status, "invalid_request_error" if status < 500 else "api_error")
        error: dict[str, Any] = {"type": kind, "message": message, "code": code}
        if code == UnknownTurnError.CODE:  # On this, the SDK sends the whole conversation again.
            error["details"] = {"error_code": "thread_not_found"}
        return {"type": "error", "error": error}

    def stream_error(self, message: str, code: str, status: int = 502) -> bytes:
        return event(self.envelope(status, message, code, None), "error")

    def routed_path(self, path: str, model: str) -> str:
        return _VERTEX_MODEL.sub(quote(model, safe="@"), path)

    def routed_query(self) -> tuple[str, ...]:
        return ("beta",)


def _fields(body: dict[str, Any]) -> Iterator[OutputField]:
    """Blocks of a message can add tools too."""
    yield from of_formats(at(body, "output_config", "format") + at(body, "output_format"))
    blocks = items_at(body, "messages", "content")
    blocks += items_at(blocks, "tool_changes")
    tools = items_at(body, "tools") + items_at(blocks, "tools") + at(blocks, "tool", "definition")
    yield from of_tools(tools, read_choice(body.get("tool_choice")))


def _mended(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The API takes no thinking that it never signed, and no empty message but the last."""
    mended = list(messages)
    for index, message in enumerate(messages[:-1]):
        if message["role"] == "assistant" and isinstance(blocks := message.get("content"), list):
            kept = [each for each in blocks if text_at(each, "signature") != CUT_SHORT]
            if len(kept) < len(blocks) or not kept:
                mended[index] = message | {"content": kept or DECLINED}
    return mended


def _steer(messages: list[dict[str, Any]], guidance: str) -> list[dict[str, Any]]:
    """At the end of the user's last message, since tool results must come first."""
    added = {"type": "text", "text": guidance}
    for index, message in reversed(list(enumerate(messages))):
        if message["role"] == "user":
            said = message.get("content") or ""
            content = with_guidance(said, guidance) if isinstance(said, str) else [*said, added]
            return [*messages[:index], message | {"content": content}, *messages[index + 1 :]]
    return [*messages, {"role": "user", "content": guidance}]


def _closing(last: Object) -> Iterator[Object]:
    """Ends the block that a stream was cut in."""
    index = number_at(last, "index")
    if text_at(last, "delta", "thinking") or text_at(last, "content_block", "thinking"):
        delta = {"type": "signature_delta", "signature": CUT_SHORT}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
    yield {"type": "content_block_stop", "index": index}


def _pieces(key: str, block: Object) -> Iterator[Piece]:
    """Citations cut a sentence into blocks, so all the text is one."""
    kind = text_at(block, "type")
    if "text" in block:
        yield Piece("text", text_at(block, "text"))
    elif "thinking" in block:
        yield Piece("text", text_at(block, "thinking"), "reasoning")
    elif "input" in block or "partial_json" in block:
        yield Piece(key, as_text(block.get("input") or block.get("partial_json")), "arguments")
    elif kind and not kind.endswith(("_result", "_listing")) and kind != "citations_delta":
        yield Piece(
            key, all_words(block), "signed_reasoning" if "compaction" in kind else "arguments"
        )
    if kind == "tool_use":
        yield HOLD
