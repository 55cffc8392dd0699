"""Gemini's interactions, whose conversations are lists of steps."""

from collections.abc import Iterator
from typing import Any

from gate.classifiers.inputs import OutputField
from gate.pictures import from_base64
from gate.policies.schema import Task
from gate.protocols import json_body
from gate.protocols.base import (
    ChainedCall,
    Incoming,
    Protocol,
    Refusal,
    Reply,
    with_guidance,
)
from gate.protocols.chains import Link, known_upstream
from gate.protocols.conversation import Conversation, Role, role_of
from gate.protocols.loose import at, items_at, text_in
from gate.protocols.node import Node, Spelling
from gate.protocols.outputs import Choice, of_formats, of_tools, read_choice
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
from gate.request import Request

_MEDIA = ("image", "audio", "video", "document")
_ROLES: dict[str, Role] = {"user_input": "user", "system_input": "system", "model_output": "model"}
_TOOLS = (
    *("function", "mcp_server_tool", "code_execution", "url_context", "google_search"),
    *("google_maps", "file_search", "retrieval", "tool_search", "processing"),
)
_CALLS = ("thought", *(f"{tool}_call" for tool in _TOOLS))
_RESULTS = tuple(f"{tool}_result" for tool in _TOOLS)
_NO_USAGE = {"total_input_tokens": 0, "total_output_tokens": 0, "total_tokens": 0}


class InteractionCall(ChainedCall):
    def __init__(self, request: Request, body: Node) -> None:
        self.request = request
        self.streams = body["stream"].flag
        asked = text_in(body.fields, "response_format", "mime_type")
        self.wants_json = bool(_schemas(body)) or "json" in asked + body["responseMimeType"].text
        self.previous = body["previousInteractionId"].text
        self.is_stored = body["store"].value is not False
        self._body = body
        self._model = body["model"].text
        self._system = body["systemInstruction"].text
        # A cache holds the system instruction, and an agent has its own.
        self._takes_a_system = not body["cachedContent"] and bool(self._system or not body["agent"])

    def refusal(self, refusal: Refusal) -> Reply:
        error = {"code": "safety", "message": refusal.message}
        if self.wants_json:  # There is no refusal field, and prose would fail the caller's parser.
            return Reply.json({"error": error}, 400)
        head = {"id": self.refusal_id("int", refusal)}
        head |= {"model": self._model} if self._model else {}
        head |= merged_at(refusal.sent, ("interaction",))
        used = merged_at(refusal.replaced, ("usage",), ("interaction", "usage"))
        done: dict[str, Any] = {**head, "status": "completed", "usage": used or _NO_USAGE}
        if refusal.is_marked:
            done |= {"status": "incomplete", "errors": [error]}
        text = {"type": "text", "text": refusal.text}
        if not self.streams:
            return Reply.json(done | {"steps": [{"type": "model_output", "content": [text]}]})

        events: list[tuple[str, Object]]
        if refusal.sent:
            index = number_at(refusal.sent[-1], "index")
            events = []
        else:
            index = 0
            events = [
                ("interaction.created", {"interaction": head | {"status": "in_progress"}}),
                ("step.start", {"index": index, "step": {"type": "model_output"}}),
            ]
        events += [
            ("step.delta", {"index": index, "delta": text}),
            ("step.stop", {"index": index}),
            ("interaction.completed", {"interaction": done}),
        ]
        return self.stream({"event_type": name, **content} for name, content in events)

    def allowed(self) -> bytes | None:
        return self._with() if Link.of(self.previous) else None

    def steered(self, guidance: str) -> bytes:
        if self._takes_a_system:
            return self._with(system_instruction=with_guidance(self._system, guidance))
        steps, text = _steps(self._body), {"type": "text", "text": guidance}
        if steps and text_at(steps[-1], "type") == "user_input":
            last = steps.pop()
            return self._with(input=[*steps, last | {"content": [*listed(last, "content"), text]}])
        return self._with(input=[*steps, {"type": "user_input", "content": [text]}])

    def routed(self, model: str | None) -> bytes | None:
        return self._with(model=model) if model and self._model else self.allowed()

    def after(self, refused: Node, message: str) -> dict[str, Any]:
        refused = Node(refused.value, spelling=Spelling.CAMEL_OR_SNAKE)
        said = {"type": "model_output", "content": [{"type": "text", "text": message}]}
        previous = self._body.changed(
            "previous_interaction_id", refused["previousInteractionId"].value
        )
        return previous | {"input": [*_steps(refused), said, *_steps(self._body)]}

    def pieces(self, content: Object) -> Iterator[Piece]:
        holder = content.get("interaction", content)
        for position, step in enumerate(listed(holder, "steps") or listed(holder, "outputs")):
            yield from (each._replace(repeats=True) for each in _pieces(str(position), step))
        for name in ("step", "delta"):
            yield from _pieces(str(content.get("index")), object_at(content, name))
        if content.get("event_type") == "interaction.completed":
            yield HOLD

    def frame(self, content: Object) -> bytes:
        return event(content, text_at(content, "event_type"))

    def can_split(self, content: Object) -> bool:
        return content.get("event_type") == "step.delta"

    def _with(self, **changes: object) -> bytes:
        if link := Link.of(self.previous):
            changes["previous_interaction_id"] = link.previous or None
        changed = {self._body.key(name): value for name, value in changes.items()}
        return json_body.dump(self._body.fields | changed)


class GeminiInteractions(Protocol):
    name = "gemini_interactions"
    paths = "/interactions$"
    key_headers = ("x-goog-api-key",)
    routed_headers = ("api-revision",)

    def read(self, incoming: Incoming) -> InteractionCall:
        body, conversation = incoming.json(Spelling.CAMEL_OR_SNAKE), Conversation(incoming.limits)
        conversation.say("system", body["systemInstruction"].text)
        if previous := known_upstream(body["previousInteractionId"].text):
            conversation.stored("previous_interaction_id", previous)
        for stored in (body["cachedContent"], body["environment"], body["continuationToken"]):
            if stored:
                conversation.stored(stored.path)
        _read(body["input"], "user", conversation)
        for tool in body["tools"].each():
            if text_in(tool.value, "type") == "url_context":
                conversation.reads_links(tool.path)
            if "image_search" in items_at(tool.value, "search_types"):
                conversation.stored(tool.path)
        if body["agent"]:  # It has tools of its own.
            conversation.reads_links("agent")

        kinds = items_at(body.fields, "response_modalities")
        kinds += at(body.fields, "response_format", "type")
        wanted = {str(kind).lower() for kind in kinds}
        draws = "image" in wanted if wanted else "-image" in body["model"].text
        task: Task = "edit" if draws and conversation.pictures else "chat"
        request = conversation.request(
            self.name, task=task, has_tools=bool(body["tools"]), fields=_fields(body), body=body
        )
        return InteractionCall(request, body)

    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        return {"error": {"code": code, "message": message}}

    def stream_error(self, message: str, code: str, status: int = 502) -> bytes:
        return event({"event_type": "error"} | self.envelope(status, message, code, None), "error")


def _read(steps: Node, role: Role, conversation: Conversation) -> None:
    """Steps, or the contents of one."""
    for step in steps.each():
        if step.is_text:
            conversation.say(role, step.text)
        elif (kind := step["type"].text) == "text":
            conversation.say(role, step["text"].text)
        elif kind in _MEDIA:
            conversation.say(role)
            _read_media(step, kind, conversation)
        elif kind in _ROLES or (step["role"] and not kind):
            own = _ROLES.get(kind) or role_of(step["role"].text)
            conversation.say(own)
            _read(step["content"], own, conversation)
        elif kind in _CALLS:
            conversation.say("model")
        elif kind in _RESULTS:
            _read_result(step, kind, conversation)
        elif kind.endswith(("_call", "_result")):
            conversation.unknown(step, kind, "model" if kind.endswith("_call") else "tool")
        else:
            conversation.unknown(step, kind, role)


def _read_media(content: Node, kind: str, conversation: Conversation) -> None:
    data, uri = content["data"].text, content["uri"].text
    media_type = content["mimeType"].text or ("application/" if kind == "document" else f"{kind}/")
    if data and media_type.lower().startswith("text/"):
        conversation.say("tool", from_base64(content.path, data).decode(errors="replace"))
    elif data:
        conversation.show(content.path, data, media_type)
    if uri or not data:
        conversation.refer(content.path, uri, media_type)


def _read_result(step: Node, kind: str, conversation: Conversation) -> None:
    conversation.tool_returned()
    if kind in ("url_context_result", "processing_result"):  # What it saw stays upstream.
        conversation.stored(step.path, is_media=kind == "processing_result")
    for each in step["result"].each():
        if text_at(each.value, "type") in ("text", *_MEDIA):
            _read(each, "tool", conversation)
        else:
            conversation.say("tool", as_text(each.value))


def _steps(body: Node) -> list[Any]:
    """The input as steps, though it may be a text or the contents of one turn."""
    given = (each.value for each in body["input"].each())
    items = [{"type": "text", "text": each} if isinstance(each, str) else each for each in given]
    is_one_turn = items and all(text_at(each, "type") in ("text", *_MEDIA) for each in items)
    return [{"type": "user_input", "content": items}] if is_one_turn else items


def _schemas(body: Node) -> list[object]:
    """A format is a schema itself, or a kind of output that may have one."""
    formats = items_at(body.fields, "response_format")
    bare = [each for each in formats if text_in(each, "type") not in ("text", *_MEDIA)]
    return bare + at(formats, "schema")


def _fields(body: Node) -> Iterator[OutputField]:
    yield from of_formats(_schemas(body))
    given = at(body.fields, "generation_config", "tool_choice")
    choice = read_choice(text_in(given, "allowed_tools", "mode") or next(iter(given), None))
    if names := [n for n in items_at(given, "allowed_tools", "tools") if isinstance(n, str)]:
        choice = Choice(frozenset(names), choice.must_call)
    tools = items_at(body.fields, "tools") + items_at(body.fields, "input", "added_tools")
    yield from of_tools(tools, choice)


def _pieces(key: str, step: Object) -> Iterator[Piece]:
    """A thought is signed only at its end, so it is not sent in parts."""
    kind = text_at(step, "type")
    if kind in ("text", "model_output"):
        texts = (text_at(each, "text") for each in (step, *listed(step, "content")))
        yield Piece(key, "".join(texts))
    elif kind in ("thought", "thought_summary"):
        parts = (*listed(step, "summary"), object_at(step, "content"))
        yield Piece(key, "".join(text_at(each, "text") for each in parts), "signed_reasoning")
    elif not kind.endswith(("_result", "_input", "annotation_delta")):
        yield Piece(key, as_text(step.get("arguments")) or all_words(step), "arguments")
    if kind == "function_call":
        yield HOLD
