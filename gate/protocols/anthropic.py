"""Anthropic's Messages, at its own path and at Vertex AI's."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from gate.classifiers.inputs import OutputField
from gate.decision import Decision
from gate.protocols import json_body
from gate.protocols.base import (
    MODEL,
    SSE,
    Call,
    Incoming,
    Objects,
    Protocol,
    Reply,
    event,
    with_guidance,
)
from gate.protocols.conversation import Conversation, Role, role_of
from gate.protocols.loose import at, items_at
from gate.protocols.node import Node
from gate.protocols.outputs import of_formats, of_tools, read_choice
from gate.protocols.replies import as_text, joined, listed, text_at
from gate.request import Request

_NOTHING_TO_READ = re.compile(
    r"\w*tool_(result|use|reference|addition|removal|listing)|redacted_thinking|browser_state|fallback"
)
_VERTEX_MODEL = re.compile(r"(?<=/models/)[^/:]+(?=:\w+$)")
_ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    503: "overloaded_error",
    504: "timeout_error",
}


class MessagesCall(Call):
    def __init__(self, request: Request, body: Node) -> None:
        self.request = request
        self.streams = body["stream"].flag
        self._body = body
        self._model = body["model"].text
        self._wants_json = bool(body["output_config"]["format"] or body["output_format"])

    def refusal(self, decision: Decision) -> Reply:
        details = {"type": "refusal", "category": None, "explanation": decision.message}
        return self._saying(decision, "refusal", details)

    def ordinary_message(self, decision: Decision) -> Reply:
        return self.refusal(decision) if self._wants_json else self._saying(decision, "end_turn")

    def _saying(self, decision: Decision, reason: str, details: object = None) -> Reply:
        # The SDK parses any text as the schema, whatever the stop reason.
        blocks = [] if self._wants_json else [{"type": "text", "text": decision.message}]
        stop = {"stop_reason": reason, "stop_sequence": None, "stop_details": details}
        head = {
            "id": f"msg_gate_{decision.id}",
            "type": "message",
            "role": "assistant",
            "model": self._model or MODEL,
            "usage": {"input_tokens": 0, "output_tokens": 0},
        }
        if not self.streams:
            return Reply.json({**head, "content": blocks, **stop})
        begun = {**head, "content": [], **dict.fromkeys(stop)}
        events: list[dict[str, Any]] = [{"type": "message_start", "message": begun}]
        for block in blocks:
            delta = block | {"type": "text_delta"}
            events += [
                {"type": "content_block_start", "index": 0, "content_block": block | {"text": ""}},
                {"type": "content_block_delta", "index": 0, "delta": delta},
                {"type": "content_block_stop", "index": 0},
            ]
        events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": 0}})
        events.append({"type": "message_stop"})
        return Reply(200, b"".join(event(each, named=True) for each in events), SSE)

    def steered(self, guidance: str) -> bytes:
        system = self._body["system"]
        if isinstance(system.value, list):  # At the end, so that a cached prefix stays whole.
            changed: object = [*system.value, {"type": "text", "text": guidance}]
        else:
            changed = with_guidance(system.text, guidance)
        return json_body.dump(self._body.changed("system", changed))

    def routed(self, model: str | None) -> bytes | None:
        return json_body.dump(self._body.changed("model", model)) if model and self._model else None

    def reply_texts(self, objects: Objects) -> list[str]:
        return joined(_pieces(objects))


class AnthropicMessages(Protocol):
    name = "anthropic_messages"
    paths = "/v1/messages$|/publishers/anthropic/models/[^/]+:(rawPredict|streamRawPredict)$"
    key_headers = ("authorization", "x-api-key")  # Servers differ in which they read.
    routed_headers = ("anthropic-version", "anthropic-beta")

    def read(self, incoming: Incoming) -> MessagesCall:
        body, conversation = incoming.json(), Conversation(incoming.limits)
        _read_blocks(body["system"], "system", conversation)
        for message in body["messages"].required():
            role = role_of(message["role"].required().text)
            if role == "model":
                conversation.say(role)
            elif role == "tool" or _has_a_result(message["content"]):
                conversation.tool_returned()
            _read_blocks(message["content"], role, conversation)
        if body["container"]:
            conversation.stored("container")
        has_tools, fields = bool(body["tools"]), _fields(body.fields)
        request = conversation.request(self.name, has_tools=has_tools, fields=fields, body=body)
        return MessagesCall(request, body)

    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        kind = _ERROR_TYPES.get(status, "invalid_request_error" if status < 500 else "api_error")
        return {"type": "error", "error": {"type": kind, "message": message, "code": code}}

    def stream_error(self, message: str, code: str) -> bytes:
        return event(self.envelope(502, message, code, None), named=True)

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


def _has_a_result(content: Node) -> bool:
    return not content.is_text and any(
        block["type"].text.endswith("tool_result") for block in content
    )


def _read_blocks(content: Node, role: Role, conversation: Conversation) -> None:
    """A user's message that holds only tool results is no turn of the user's."""
    if content.is_text:
        conversation.say(role, content.text)
        return
    for block in content:
        kind = block["type"].required().text
        if kind in ("text", "thinking"):
            conversation.say(role, block[kind].text)
        elif kind in ("image", "document"):
            if role == "user":
                conversation.say(role)
            _read_source(block, conversation)
        elif kind in ("tool_result", "mcp_tool_result", "search_result"):
            _read_blocks(block["content"], "tool", conversation)
        elif kind in ("container_upload", "compaction"):
            conversation.stored(block.path, is_media=kind == "container_upload")
        elif role != "model" and not _NOTHING_TO_READ.fullmatch(kind):
            raise block["type"].unknown_type()


def _read_source(block: Node, conversation: Conversation) -> None:
    source = block["source"].required()
    kind = source["type"].text
    if block["type"].text == "document":
        for key in ("title", "context"):
            conversation.say("tool", block[key].text)
    if kind == "text":
        conversation.say("tool", source["data"].text)
    elif kind == "content":
        _read_blocks(source["content"], "tool", conversation)
    elif kind == "base64":
        conversation.show(block.path, source["data"].required().text, source["media_type"].text)
    elif kind == "url" and block["type"].text == "image":
        conversation.show(block.path, source["url"].required().text)
    elif kind in ("url", "file"):
        conversation.unseen(block.path, source["url"].text or source["file_id"].text)
    else:
        raise source["type"].unknown_type()


def _pieces(objects: Objects) -> Iterator[tuple[str, str]]:
    for each in objects:
        for place, block in enumerate(listed(each, "content")):
            yield "text", text_at(block, "text")
            yield str(place), as_text(block.get("input"))
        yield "text", text_at(each, "content_block", "text") + text_at(each, "delta", "text")
        yield str(each.get("index")), text_at(each, "delta", "partial_json")
