"""Ollama's chat and generate."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from gate.classifiers.inputs import OutputField
from gate.protocols import json_body
from gate.protocols.base import MODEL, Call, Incoming, Protocol, Refusal, Reply, with_guidance
from gate.protocols.conversation import Conversation, role_of
from gate.protocols.loose import at, items_at
from gate.protocols.messages import read_content
from gate.protocols.node import Node, Spelling
from gate.protocols.openai_chat import steer_messages
from gate.protocols.outputs import of_formats, of_tools
from gate.protocols.replies import HOLD, Object, Piece, as_text, listed, text_at, value_at
from gate.protocols.streams import NDJSON
from gate.request import Request


class OllamaCall(Call):
    stream_type = NDJSON

    def __init__(self, request: Request, body: Node, *, is_chat: bool) -> None:
        self.request = request
        self.streams = body["stream"].value is None or body["stream"].flag
        self._body = body
        self._is_chat = is_chat
        self._model = body["model"].text or MODEL
        self.wants_json = bool(body["format"])

    def refusal(self, refusal: Refusal) -> Reply:
        if self.wants_json:  # There is no refusal field, and prose would fail the caller's parser.
            return Reply.json({"error": refusal.message}, 400)
        last = refusal.replaced[-1] if refusal.replaced else {}
        ended = {key: last[key] for key in last if key.endswith(("_count", "_duration"))}
        ended |= {"done": True, "done_reason": "content_filter" if refusal.is_marked else "stop"}
        if not self.streams:
            return Reply.json(self._saying(refusal.text) | ended)
        return self.stream([self._saying(refusal.text), self._saying("") | ended])

    def steered(self, guidance: str) -> bytes:
        body = self._body
        if self._is_chat:
            return json_body.dump(body.changed("messages", _steer(body["messages"], guidance)))
        if body["system"] and not body["raw"].value:
            changed = body.changed("system", with_guidance(body["system"].text, guidance))
        else:  # A system prompt would displace the model's own, and a raw prompt has none.
            changed = body.changed("prompt", with_guidance(guidance, body["prompt"].text))
        return json_body.dump(changed)

    def routed(self, model: str | None) -> bytes | None:
        return json_body.dump(self._body.changed("model", model)) if model else None

    def pieces(self, content: Object) -> Iterator[Piece]:
        thinking = text_at(content, "thinking") + text_at(content, "message", "thinking")
        yield Piece("text", thinking, "reasoning")
        yield Piece("text", text_at(content, "response") + text_at(content, "message", "content"))
        calls = listed(content, "message", "tool_calls")
        for call in calls:
            yield Piece("", as_text(value_at(call, "function", "arguments")), "arguments")
        if calls or content.get("done"):
            yield HOLD

    def frame(self, content: Object) -> bytes:
        return json_body.dump(content) + b"\n"

    def keep_alive(self) -> bytes:
        return self.frame(self._saying(""))

    def can_split(self, content: Object) -> bool:
        return not content.get("logprobs")

    def _saying(self, text: str) -> dict[str, Any]:
        head = {"model": self._model, "created_at": datetime.now(UTC).isoformat(), "done": False}
        if self._is_chat:
            return {**head, "message": {"role": "assistant", "content": text}}
        return {**head, "response": text}


class _Ollama(Protocol):
    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        return {"error": message}

    def stream_error(self, message: str, code: str, status: int = 502) -> bytes:
        return json_body.dump({"error": message}) + b"\n"


class OllamaChat(_Ollama):
    name = "ollama_chat"
    paths = "/api/chat$"

    def read(self, incoming: Incoming) -> OllamaCall:
        """Without messages, it only loads the model."""
        body, conversation = incoming.json(Spelling.ANY_CASE), Conversation(incoming.limits)
        for message in body["messages"]:
            message.forbid("parts")  # Other chat servers use this path, with content there.
            read_content(message["content"], role_of(message["role"].text), conversation)
            _read_images(message, conversation)
        has_tools, fields = bool(body["tools"]), _fields(body.fields)
        request = conversation.request(self.name, has_tools=has_tools, fields=fields, body=body)
        return OllamaCall(request, body, is_chat=True)


class OllamaGenerate(_Ollama):
    name = "ollama_generate"
    paths = "/api/generate$"

    def read(self, incoming: Incoming) -> OllamaCall:
        body, conversation = incoming.json(Spelling.ANY_CASE), Conversation(incoming.limits)
        for key in ("system", "template"):
            conversation.say("system", body[key].text)
        for key in ("prompt", "suffix"):
            conversation.say("user", body[key].text)
        _read_images(body, conversation)
        if not body["prompt"]:
            body.forbid("context")
        elif body["context"]:  # The conversation so far, as token ids.
            conversation.stored("context")
        request = conversation.request(self.name, fields=_fields(body.fields), body=body)
        return OllamaCall(request, body, is_chat=False)


def _fields(body: dict[str, Any]) -> Iterator[OutputField]:
    """Ollama has no tool choice."""
    yield from of_formats(each for each in at(body, "format") if each != "json")
    yield from of_tools(items_at(body, "tools"))


def _read_images(holder: Node, conversation: Conversation) -> None:
    for image in holder["images"]:
        conversation.show(image.path, image.text)


def _steer(messages: Node, guidance: str) -> list[Any]:
    """A first system message would displace the model's own, so the user's turn takes it then."""
    sent = list(messages)
    if sent and role_of(sent[0]["role"].text) == "system":
        return steer_messages(messages, guidance)
    changed = [message.value for message in sent]
    for index, message in reversed(list(enumerate(sent))):
        content = message["content"]
        if role_of(message["role"].text) == "user" and not isinstance(content.value, list):
            changed[index] = message.changed("content", with_guidance(guidance, content.text))
            return changed
    return [{"role": "system", "content": guidance}, *changed]
