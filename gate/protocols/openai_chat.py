"""OpenAI's chat completions, as Azure, vLLM, SGLang, llama.cpp and Ollama serve them too."""

import time
from collections.abc import Iterator
from typing import Any

from gate.classifiers.inputs import OutputField
from gate.decision import Decision
from gate.protocols import json_body
from gate.protocols.base import MODEL, SSE, Call, Incoming, Objects, Reply, event, with_guidance
from gate.protocols.conversation import Conversation, role_of
from gate.protocols.loose import at, items, items_at, text_in
from gate.protocols.messages import read_messages
from gate.protocols.node import Node
from gate.protocols.openai_base import OpenAIProtocol
from gate.protocols.outputs import of_formats, of_tools, read_choice
from gate.protocols.replies import joined, listed, text_at
from gate.request import Request

_NO_USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
_REPLACE_THE_PROMPT = ("input_ids", "input_embeds", "prompt_token_ids", "prompt_embeds")


class ChatCall(Call):
    def __init__(self, request: Request, body: Node) -> None:
        self.request = request
        self.streams = body["stream"].flag
        self._body = body
        self._model = body["model"].text or MODEL
        self._choices = range(body["n"].count(1, most=128))
        self._wants_usage = body["stream_options"]["include_usage"].flag

    def refusal(self, decision: Decision) -> Reply:
        # `refusal` keeps structured-output parsers calm, and `content` serves clients that read
        # nothing else. The finish reason "content_filter" would make the SDK's helpers raise.
        return self._saying(decision, {"content": decision.message, "refusal": decision.message})

    def ordinary_message(self, decision: Decision) -> Reply:
        if text_in(self._body.fields, "response_format", "type").startswith("json"):
            return self.refusal(decision)
        return self._saying(decision, {"content": decision.message})

    def _saying(self, decision: Decision, said: dict[str, str | None]) -> Reply:
        head = {
            "id": f"chatcmpl-gate-{decision.id}",
            "created": int(time.time()),
            "model": self._model[:200],  # It is repeated in every event.
        }
        if not self.streams:
            choice = {"message": {"role": "assistant", **said}, "finish_reason": "stop"}
            choices = [{"index": index, "logprobs": None, **choice} for index in self._choices]
            completion = {"object": "chat.completion", "choices": choices, "usage": _NO_USAGE}
            return Reply.json(head | completion)

        steps: list[Any] = [({"role": "assistant"}, None), (said, None), ({}, "stop")]
        chunks: list[dict[str, Any]] = [
            {"choices": [{"index": index, "delta": delta, "finish_reason": reason}]}
            for index in self._choices
            for delta, reason in steps
        ]
        if self._wants_usage:
            chunks.append({"choices": [], "usage": _NO_USAGE})
        head["object"] = "chat.completion.chunk"
        events = b"".join(event(head | chunk) for chunk in chunks)
        return Reply(200, events + b"data: [DONE]\n\n", SSE)

    def steered(self, guidance: str) -> bytes:
        messages = steer_messages(self._body["messages"], guidance)
        return json_body.dump(self._body.changed("messages", messages))

    def routed(self, model: str | None) -> bytes | None:
        return json_body.dump(self._body.changed("model", model)) if model else None

    def reply_texts(self, objects: Objects) -> list[str]:
        return joined(_pieces(objects))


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


def guided_fields(body: dict[str, Any]) -> Iterator[OutputField]:
    """The ways in which vLLM, SGLang and llama.cpp take a schema, besides OpenAI's."""
    yield from of_formats(at(body, "guided_json") + at(body, "json_schema"))
    yield from of_formats(at(body, "structured_outputs", "json"))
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


def _pieces(objects: Objects) -> Iterator[tuple[str, str]]:
    for each in objects:
        for position, choice in enumerate(listed(each, "choices")):
            index, said = (
                choice.get("index", position),
                choice.get("delta") or choice.get("message"),
            )
            parts = "".join(text_at(part, "text") for part in listed(said, "content"))
            yield str(index), text_at(said, "content") or parts or text_at(said, "refusal")
            for place, call in enumerate(listed(said, "tool_calls")):
                yield f"{index} {call.get('index', place)}", text_at(call, "function", "arguments")
