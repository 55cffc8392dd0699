"""OpenAI's Responses."""

import time
from collections.abc import Iterator
from typing import Any

from gate.classifiers.inputs import OutputField
from gate.policies.schema import Task
from gate.protocols import json_body, responses_output
from gate.protocols.base import MODEL, ChainedCall, Incoming, Refusal, Reply, with_guidance
from gate.protocols.chains import DECLINED, known_upstream
from gate.protocols.conversation import Conversation
from gate.protocols.loose import at, items_at, text_in
from gate.protocols.messages import read_content
from gate.protocols.node import Node
from gate.protocols.openai_base import OpenAIProtocol
from gate.protocols.openai_chat import guided_fields, guided_schemas
from gate.protocols.outputs import of_formats, of_tools, read_choice
from gate.protocols.replies import Object, Piece, listed, merged_at, number_at, object_at, text_at
from gate.protocols.responses_input import REFUSAL_ITEM, read_item, read_tool
from gate.protocols.responses_output import closing, part_of, saying
from gate.protocols.streams import event
from gate.request import Request

_NO_TOKENS = {"input_tokens": 0, "output_tokens": 0, "total_tokens": 0}
_NO_DETAILS = {
    "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
    "output_tokens_details": {"reasoning_tokens": 0},
}


class ResponsesCall(ChainedCall):
    def __init__(self, request: Request, body: Node) -> None:
        self.request = request
        self.streams = body["stream"].flag
        is_json = body["text"]["format"]["type"].text.startswith("json")
        self.wants_json = is_json or bool(guided_schemas(body.fields))
        self.previous = body["previous_response_id"].text
        self.is_stored = body["store"].value is not False
        self._body = body
        self._model = body["model"].text or MODEL
        self._mended = _without_refusals(body)

    def refusal(self, refusal: Refusal) -> Reply:
        parts = []
        if refusal.is_marked or self.wants_json:
            parts.append(part_of("refusal", refusal.message))
        if not self.wants_json:  # Most clients read only this, but a parser would trip on it.
            parts.append(part_of("output_text", refusal.text))
        head = {
            "id": self.refusal_id("resp", refusal),
            "object": "response",
            "created_at": int(time.time()),
            "model": self._model,
            "error": None,
            "incomplete_details": None,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
        } | merged_at(sent := refusal.sent, ("response",))
        begun = {"response": head | {"status": "in_progress", "output": []}}
        events: list[responses_output.Event]
        events = list(closing(sent)) if sent else [("created", begun), ("in_progress", begun)]
        index = max((number_at(each, "output_index") + 1 for each in sent), default=0)
        events += saying(REFUSAL_ITEM + refusal.decision.id, index, parts)

        first = number_at(sent[-1], "sequence_number") + 1 if sent else 0
        written: list[Object] = [
            {"type": f"response.{name}", "sequence_number": number, **content}
            for number, (name, content) in enumerate(events, first)
        ]
        done = (e for e in (*sent, *written) if e.get("type") == "response.output_item.done")
        output = [each.get("item") for each in done]
        whole = head | {"status": "completed", "output": output, "usage": _usage(refusal)}
        if not self.streams:
            return Reply.json(whole)
        last = {"type": "response.completed", "sequence_number": first + len(written)}
        return self.stream([*written, last | {"response": whole}])

    def allowed(self) -> bytes | None:
        return self._with() if self._mended else None

    def steered(self, guidance: str) -> bytes:
        instructions = self._body["instructions"].text
        if self._body["prompt"]["id"] and not instructions:  # They would displace the prompt's.
            items = self._mended.get("input") or _items(self._body)
            return self._with(input=[{"role": "developer", "content": guidance}, *items])
        return self._with(instructions=with_guidance(instructions, guidance))

    def routed(self, model: str | None) -> bytes | None:
        return self._with(model=model) if model else self.allowed()

    def after(self, refused: Node, message: str) -> dict[str, Any]:
        items = [*_items(refused), {"role": "assistant", "content": message}, *_items(self._body)]
        previous = refused["previous_response_id"].value
        return self._body.fields | {"input": items, "previous_response_id": previous}

    def pieces(self, content: Object) -> Iterator[Piece]:
        return responses_output.pieces(content)

    def frame(self, content: Object) -> bytes:
        return event(content, text_at(content, "type"))

    def _with(self, **changes: object) -> bytes:
        return json_body.dump(self._body.fields | self._mended | changes)


class OpenAIResponses(OpenAIProtocol):
    name = "openai_responses"
    paths = "/responses$"

    def read(self, incoming: Incoming) -> ResponsesCall:
        body, conversation = incoming.json(), Conversation(incoming.limits)
        body.forbid("input_ids", "previous_input_messages", "chat_template")
        body["chat_template_kwargs"].forbid("messages", "conversation", "chat_template")
        conversation.say("system", body["instructions"].text)
        for stored in (body["conversation"], body["prompt"]["id"]):
            if stored:
                conversation.stored(stored.path, str(stored.value))
        if previous := known_upstream(body["previous_response_id"].text):
            conversation.stored("previous_response_id", previous)
        for value in body["prompt"]["variables"].fields.values():
            variable = Node([value], "prompt.variables")
            read_content(variable, "user", conversation)
        for item in body["input"].each():
            read_item(item, conversation)
        for tool in body["tools"]:
            read_tool(tool, conversation)

        # A model that has other tools too may only be asked a question.
        tools = {tool["type"].text for tool in body["tools"]}
        choice = body["tool_choice"]
        chosen = {choice["type"].text} if isinstance(choice.value, dict) else tools
        edits = chosen == {"image_generation"} and choice.value != "none" and conversation.pictures
        task: Task = "edit" if edits else "chat"
        request = conversation.request(
            self.name, task=task, has_tools=bool(tools), fields=_fields(body.fields), body=body
        )
        return ResponsesCall(request, body)

    def stream_error(self, message: str, code: str, status: int = 502) -> bytes:
        # The SDK raises on `error`, and the rest is the event as the API defines it.
        content = {"type": "error", "code": code, "message": message, "sequence_number": 0}
        return event(
            content | {"param": None} | self.envelope(status, message, code, None), "error"
        )


def _usage(refusal: Refusal) -> dict[str, Any]:
    used = merged_at(refusal.replaced, ("usage",), ("response", "usage"))
    details = {key: none | object_at(used, key) for key, none in _NO_DETAILS.items()}
    return _NO_TOKENS | used | details


def _items(body: Node) -> list[Any]:
    sent = (item.value for item in body["input"].each())
    return [{"role": "user", "content": each} if isinstance(each, str) else each for each in sent]


def _without_refusals(body: Node) -> dict[str, Any]:
    """The fields to change, so that the upstream meets no id that the gate made up."""
    mended: dict[str, Any] = {}
    named = body["previous_response_id"].text
    if (previous := known_upstream(named)) != named:
        mended["previous_response_id"] = previous or None
    items: list[Any] = []
    for item in _items(body):
        if text_at(item, "id").startswith(REFUSAL_ITEM):
            while items and text_at(items[-1], "type") == "reasoning":  # What it led to is gone.
                items.pop()
            # A message in its place keeps the refused turn apart from the next.
            said = (text_at(p, "refusal") or text_at(p, "text") for p in listed(item, "content"))
            item = {"role": "assistant", "content": next(said, DECLINED)}
            mended["input"] = items
        items.append(item)
    return mended


def _fields(body: dict[str, Any]) -> Iterator[OutputField]:
    """Items of the input can bring tools too, and change the format."""
    formats, tools = at(body, "text", "format"), items_at(body, "tools")
    updated: list[object] = []
    for item in items_at(body, "input"):
        if text_in(item, "type") == "configuration_update":
            updated = at(item, "text", "format") or updated
            tools += items_at(item, "tools", "add") + items_at(item, "tools", "replace")
        else:
            tools += items_at(item, "tools")
    yield from of_formats(formats + updated)
    yield from guided_fields(body)
    yield from of_tools(tools, read_choice(body.get("tool_choice")))
