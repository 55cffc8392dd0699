"""OpenAI's Responses."""

import re
import time
from collections.abc import Iterator
from typing import Any

from gate.classifiers.inputs import OutputField
from gate.decision import Decision
from gate.policies.schema import Task
from gate.protocols import json_body
from gate.protocols.base import MODEL, SSE, Call, Incoming, Objects, Reply, event, with_guidance
from gate.protocols.conversation import Conversation, role_of
from gate.protocols.loose import at, items_at, text_in
from gate.protocols.messages import read_content, read_part
from gate.protocols.node import Node
from gate.protocols.openai_base import OpenAIProtocol
from gate.protocols.openai_chat import guided_fields
from gate.protocols.outputs import of_formats, of_tools, read_choice
from gate.protocols.replies import joined, listed, text_at
from gate.request import Request

# The upstream has never heard of a refusal, so its id carries that of the response before it.
_REFUSAL_ID = re.compile(r"resp_gate_[0-9a-f]{32}(?:_(.+))?", re.DOTALL)
_MODELS_OWN = re.compile(r"reasoning|program|\w+_call|mcp_list_tools|mcp_approval_request")
_FROM_A_TOOL = re.compile(r"\w+_output|mcp_approval_response")
_SETTINGS = (
    "compaction_trigger",
    "configuration_update",
    "current_time_reminder",
    "reasoning_deadline",
)
_STORED = ("item_reference", "compaction")
_REFUSAL_ITEM = "msg_gate_"
_DELTAS = ("output_text", "refusal", "function_call_arguments")
_NO_USAGE = {
    "input_tokens": 0,
    "input_tokens_details": {"cached_tokens": 0},
    "output_tokens": 0,
    "output_tokens_details": {"reasoning_tokens": 0},
    "total_tokens": 0,
}


class ResponsesCall(Call):
    def __init__(self, request: Request, body: Node) -> None:
        self.request = request
        self.streams = body["stream"].flag
        self._body = body
        self._model = body["model"].text or MODEL
        self._wants_json = body["text"]["format"]["type"].text.startswith("json")
        self._previous = _previous_response(body)
        self._mended = _without_refusals(body)

    def refusal(self, decision: Decision) -> Reply:
        parts = [{"type": "refusal", "refusal": decision.message or ""}]
        if not self._wants_json:  # Most clients read only this, but a parser would trip on it.
            parts.append({"type": "output_text", "text": decision.message or ""})
        return self._saying(decision, parts)

    def ordinary_message(self, decision: Decision) -> Reply:
        if self._wants_json:
            return self.refusal(decision)
        return self._saying(decision, [{"type": "output_text", "text": decision.message or ""}])

    def _saying(self, decision: Decision, parts: list[dict[str, str]]) -> Reply:
        item = {"id": _REFUSAL_ITEM + decision.id, "type": "message", "role": "assistant"}
        head = {
            "id": "_".join(filter(None, ("resp_gate", decision.id, self._previous))),
            "object": "response",
            "created_at": int(time.time()),
            "model": self._model,
            "error": None,
            "incomplete_details": None,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
        }
        events = list(_events(head, item, parts))
        if not self.streams:
            return Reply.json(events[-1][1]["response"])
        written = (
            event({"type": f"response.{name}", "sequence_number": number, **content}, named=True)
            for number, (name, content) in enumerate(events)
        )
        return Reply(200, b"".join(written), SSE)

    def allowed(self) -> bytes | None:
        return self._with() if self._mended else None

    def steered(self, guidance: str) -> bytes:
        return self._with(instructions=with_guidance(self._body["instructions"].text, guidance))

    def routed(self, model: str | None) -> bytes | None:
        return self._with(model=model) if model else self.allowed()

    def reply_texts(self, objects: Objects) -> list[str]:
        return list(dict.fromkeys(joined(_pieces(objects))))

    def _with(self, **changes: str) -> bytes:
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
        if previous := _previous_response(body):
            conversation.stored("previous_response_id", previous)
        for value in body["prompt"]["variables"].fields.values():
            variable = Node([value], "prompt.variables")
            read_content(variable, "user", conversation)
        for item in body["input"].each():
            _read_item(item, conversation)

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

    def stream_error(self, message: str, code: str) -> bytes:
        # The SDK raises on `error`, and the rest is the event as the API defines it.
        content = {"type": "error", "code": code, "message": message, "param": None}
        return event(content | self.envelope(502, message, code, None), named=True)


def _previous_response(body: Node) -> str:
    named = body["previous_response_id"].text
    return (ours[1] or "") if (ours := _REFUSAL_ID.fullmatch(named)) else named


def _without_refusals(body: Node) -> dict[str, Any]:
    """The fields to change, so that the upstream meets no id that the gate made up."""
    mended: dict[str, Any] = {}
    if (previous := _previous_response(body)) != body["previous_response_id"].text:
        mended["previous_response_id"] = previous or None
    items = list(body["input"].each())
    ours = [_is_stored(item) and item["id"].text.startswith(_REFUSAL_ITEM) for item in items]
    if any(ours):  # A message in its place keeps the refused turn apart from the next.
        declined = {"role": "assistant", "content": "I declined that request."}
        mended["input"] = [
            declined if is_ours else item.value for item, is_ours in zip(items, ours, strict=True)
        ]
    return mended


def _read_item(item: Node, conversation: Conversation) -> None:
    if item.is_text:
        conversation.say("user", item.text)
        return
    kind = item["type"].text
    if item["role"] or kind == "message":
        read_content(item["content"], role_of(item["role"].required().text), conversation)
    elif _is_stored(item):
        conversation.say(
            "model"
        )  # Clients send their own messages whole, and refer to the model's.
        if not item["id"].text.startswith(_REFUSAL_ITEM):
            conversation.stored(item.path, item["id"].text)
    elif _FROM_A_TOOL.fullmatch(kind):
        conversation.tool_returned()
        output = item["output"]
        if kind == "computer_call_output":
            read_part(output, "tool", conversation)
        elif kind.startswith("video_"):
            conversation.stored(item.path, is_media=True)
        elif kind in ("function_call_output", "custom_tool_call_output") or output.is_text:
            read_content(output, "tool", conversation)
    elif _MODELS_OWN.fullmatch(kind):
        conversation.say("model")
        if kind == "image_generation_call":
            conversation.show(item.path, item["result"].text)
    elif kind not in _SETTINGS:
        raise item["type"].unknown_type()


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


def _is_stored(item: Node) -> bool:
    if item.is_text or item["role"]:
        return False
    return item["type"].text in _STORED or bool(item["id"] and not item["type"])


def _events(
    head: dict[str, Any], item: dict[str, str], parts: list[dict[str, str]]
) -> Iterator[tuple[str, dict[str, Any]]]:
    begun = {"response": head | {"status": "in_progress", "output": []}}
    yield from (("created", begun), ("in_progress", begun))
    empty = {**item, "status": "in_progress", "content": []}
    yield "output_item.added", {"output_index": 0, "item": empty}
    content = []
    for index, said in enumerate(parts):
        kind = said["type"]
        key = "text" if kind == "output_text" else kind
        part: dict[str, Any] = {**said, "annotations": []} if key == "text" else said
        place = {"item_id": item["id"], "output_index": 0, "content_index": index}
        more: dict[str, Any] = {"logprobs": []} if key == "text" else {}
        yield "content_part.added", {**place, "part": part | {key: ""}}
        yield f"{kind}.delta", {**place, **more, "delta": said[key]}
        yield f"{kind}.done", {**place, **more, key: said[key]}
        yield "content_part.done", {**place, "part": part}
        content.append(part)
    whole = {**item, "status": "completed", "content": content}
    yield "output_item.done", {"output_index": 0, "item": whole}
    done = {"status": "completed", "output": [whole], "usage": _NO_USAGE}
    yield "completed", {"response": head | done}


def _pieces(objects: Objects) -> Iterator[tuple[str, str]]:
    for number, each in enumerate(objects):
        if any(each.get("type") == f"response.{kind}.delta" for kind in _DELTAS):
            yield str(each.get("output_index")), text_at(each, "delta")
        for place, item in enumerate(listed(each.get("response", each), "output")):
            parts = listed(item, "content") if item.get("type") != "reasoning" else []
            said = "".join(text_at(part, "text") or text_at(part, "refusal") for part in parts)
            yield f"{number} {place}", said or text_at(item, "arguments")
