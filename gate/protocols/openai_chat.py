"""OpenAI's chat completions, as Azure, vLLM, SGLang, llama.cpp and Ollama serve them too."""

import time
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from gate.classifiers.inputs import OutputField
from gate.protocols import json_body
from gate.protocols.base import MODEL, Call, Incoming, Refusal, Reply, with_guidance
from gate.protocols.conversation import Conversation, role_of
from gate.protocols.loose import at, items, items_at, text_in
from gate.protocols.messages import read_messages
from gate.protocols.node import Node
from gate.protocols.openai_base import OpenAIProtocol
from gate.protocols.outputs import of_formats, of_tools, read_choice
from gate.protocols.replies import (
    HOLD,
    Object,
    Piece,
    all_words,
    as_text,
    listed,
    merged_at,
    object_at,
    text_at,
    value_at,
)
from gate.request import Request

_NO_USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
_REPLACE_THE_PROMPT = ("input_ids", "input_embeds", "prompt_token_ids", "prompt_embeds")
_SCHEMAS = (("guided_json",), ("json_schema",), ("structured_outputs", "json"))
_SAID = ("content", "tool_calls", "function_call", "audio")


class ChatCall(Call):
    def __init__(self, request: Request, body: Node) -> None:
        self.request = request
        self.streams = body["stream"].flag
        self.choices = body["n"].count(1, most=128)
        self._model = body["model"].text or MODEL
        self._wants_usage = body["stream_options"]["include_usage"].flag
        self._messages = list(map(_mended, body["messages"].value))
        self._body = body

    @cached_property
    def wants_json(self) -> bool:  # type: ignore[override]
        kind = text_in(self._body.fields, "response_format", "type")
        return kind.startswith("json") or bool(guided_schemas(self._body.fields))

    def refusal(self, refusal: Refusal) -> Reply:
        # `refusal` keeps structured-output parsers calm, and `content` serves clients that read
        # nothing else. The finish reason "content_filter" would make the SDK's helpers raise.
        said: dict[str, Any] = {"content": None if self.wants_json else refusal.text}
        if refusal.is_marked or self.wants_json:
            said["refusal"] = refusal.message
        head = {
            "id": f"chatcmpl-gate-{refusal.decision.id}",
            "created": int(time.time()),
            "model": self._model[:200],  # It is repeated in every event.
        }
        head |= {key: each[key] for each in refusal.sent[-1:] for key in head if key in each}
        used = merged_at(refusal.replaced, ("usage",))
        usage, indexes = _NO_USAGE | used, range(self.choices)
        if not self.streams:
            choice = {"message": {"role": "assistant", **said}, "finish_reason": "stop"}
            choices = [{"index": index, "logprobs": None, **choice} for index in indexes]
            completion = {"object": "chat.completion", "choices": choices, "usage": usage}
            return Reply.json(head | completion)

        steps: list[Any] = [({"role": "assistant"}, None), (said, None), ({}, "stop")]
        chunks: list[dict[str, Any]] = [
            {"choices": [{"index": index, "delta": delta, "finish_reason": reason}]}
            for index in indexes
            for delta, reason in (steps[1:] if refusal.sent else steps)
        ]
        if self._wants_usage:
            chunks.append({"choices": [], "usage": usage})
        elif used:  # Some servers give it unasked. This client may not expect empty choices.
            chunks[-1]["usage"] = usage
        head["object"] = "chat.completion.chunk"
        return self.stream((head | chunk for chunk in chunks), end=b"data: [DONE]\n\n")

    def allowed(self) -> bytes | None:
        return None if self._messages == self._body["messages"].value else self._with()

    def steered(self, guidance: str) -> bytes:
        return self._with(messages=steer_messages(Node(self._messages), guidance))

    def routed(self, model: str | None) -> bytes | None:
        return self._with(model=model) if model else self.allowed()

    def pieces(self, content: Object) -> Iterator[Piece]:
        for position, choice in enumerate(listed(content, "choices")):
            said = object_at(choice, "delta") or object_at(choice, "message")
            yield from _pieces(str(choice.get("index", position)), said)
            if choice.get("finish_reason"):
                yield HOLD

    def can_split(self, content: Object) -> bool:
        return not any(
            choice.get("logprobs") or object_at(choice, "delta").get("role")
            for choice in listed(content, "choices")
        )

    def _with(self, **changes: object) -> bytes:
        return json_body.dump(self._body.fields | {"messages": self._messages} | changes)


class OpenAIChat(OpenAIProtocol):
    name = "openai_chat"
    paths = "/chat/completions$"

    def read(self, incoming: Incoming) -> ChatCall:
        body, conversation = incoming.json(), Conversation(incoming.limits)
        body.forbid(*_REPLACE_THE_PROMPT, "chat_template")
        body["chat_template_kwargs"].forbid("messages", "conversation", "chat_template")
        read_messages(body["messages"], conversation)
        for document in body["documents"]:
            conversation.say("tool", document.text if document.is_text else document["text"].text)
        if body["session_params"]:
            conversation.stored("session_params")
        has_tools = bool(body["tools"] or body["functions"])
        request = conversation.request(
            self.name, has_tools=has_tools, fields=_fields(body.fields), body=body
        )
        return ChatCall(request, body)


def guided_schemas(body: dict[str, Any]) -> list[object]:
    """The ways in which vLLM, SGLang and llama.cpp take a schema, besides OpenAI's."""
    return [schema for path in _SCHEMAS for schema in at(body, *path)]


def guided_fields(body: dict[str, Any]) -> Iterator[OutputField]:
    yield from of_formats(guided_schemas(body))
    choices = at(body, "guided_choice") + at(body, "structured_outputs", "choice")
    yield from of_formats([{"enum": list(items(choices))}])


def steer_messages(messages: Node, guidance: str) -> list[Any]:
    """Many chat templates take one system message, at the start, so join it if it is there."""
    first = next(iter(messages))
    if role_of(first["role"].text) != "system":
        return [{"role": "system", "content": guidance}, *messages.value]
    content = first["content"]
    if isinstance(content.value, list):
        changed: object = [*content.value, {"type": "text", "text": f"\n\n{guidance}"}]
    else:
        changed = with_guidance(content.text, guidance)
    return [first.changed("content", changed), *messages.value[1:]]


def _fields(body: dict[str, Any]) -> Iterator[OutputField]:
    yield from of_formats(at(body, "response_format"))
    yield from guided_fields(body)
    tools = items_at(body, "tools") + items_at(body, "messages", "tools")
    yield from of_tools(tools, read_choice(body.get("tool_choice")))
    yield from of_tools(items_at(body, "functions"), read_choice(body.get("function_call")))


def _mended(message: dict[str, Any]) -> dict[str, Any]:
    """A refusal of structured output has no content, and servers demand some in the history."""
    if message.get("refusal") and not any(map(message.get, _SAID)):
        return message | {"content": text_at(message, "refusal")}
    return message


def _pieces(key: str, said: Object) -> Iterator[Piece]:
    """Servers that give reasoning under several names repeat it, so it is taken once."""
    parts = listed(said, "content")
    details = listed(said, "reasoning_details") + listed(said, "thinking_blocks")
    reasoning = (
        text_at(said, "reasoning_content"),
        text_at(said, "reasoning"),
        "".join(text_at(d, name) for d in details for name in ("text", "summary", "thinking")),
        "".join(all_words({"text": part.get("thinking")}) for part in parts),
    )
    yield Piece(key, "".join(dict.fromkeys(reasoning)), "reasoning")
    prose = (
        text_at(said, "content") or "".join(text_at(part, "text") for part in parts),
        text_at(said, "refusal"),
        text_at(said, "audio", "transcript"),
    )
    yield Piece(key, "".join(dict.fromkeys(prose)))
    calls = listed(said, "tool_calls")
    calls += (
        [{"index": "only", "function": said["function_call"]}] if said.get("function_call") else []
    )
    for place, call in enumerate(calls):
        given = value_at(call, "function", "arguments") or value_at(call, "custom", "input")
        text = as_text(given) or all_words(call)
        yield Piece(f"{key} {call.get('index', place)}", text, "arguments")
    if calls or said.get("audio"):  # Sound may run ahead of its transcript.
        yield HOLD
