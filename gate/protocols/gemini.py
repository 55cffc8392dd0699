"""Gemini's generateContent, on the Gemini API and on Vertex AI."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from typing import Any
from urllib.parse import quote

from gate.classifiers.inputs import OutputField
from gate.pictures import from_base64
from gate.policies.schema import Task
from gate.protocols import json_body
from gate.protocols.base import MODEL, Call, Incoming, Protocol, Refusal, Reply
from gate.protocols.conversation import Conversation, Role, role_of
from gate.protocols.loose import at, items_at, text_in
from gate.protocols.node import Node, Spelling
from gate.protocols.outputs import ANY_TOOL, NO_TOOL, Choice, of_formats, of_tools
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
)
from gate.protocols.streams import SSE
from gate.request import Request

_MODEL = re.compile(r"(?<=/)[^/:]+(?=:\w+/*$)")
_DATA = ("text", "inlineData", "fileData", "audioTranscription")
_FROM_TOOLS = ("functionResponse", "codeExecutionResult", "toolResponse")
_NOTHING_TO_READ = ("functionCall", "executableCode", "toolCall", "thoughtSignature", "thought")
_ABOUT_THE_DATA = re.compile(r"[a-z]+_?metadata|media_?(resolution|processing)", re.IGNORECASE)
_NOT_THE_MODELS_WORDS = ("text", "inlineData", "fileData", "functionCall", *_FROM_TOOLS)
_STATUSES = {
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    500: "INTERNAL",
    502: "UNAVAILABLE",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}


class GeminiCall(Call):
    def __init__(self, request: Request, body: Node, incoming: Incoming) -> None:
        self.request = request
        self.streams = ":streamGenerateContent" in incoming.path
        self.stream_type = SSE if "sse" in incoming.in_query("alt") else None
        config = at(body.fields, "generationConfig")
        self.wants_json = bool(_schemas(config)) or "json" in text_in(config, "responseMimeType")
        self.choices = body["generationConfig"]["candidateCount"].count(1, most=128, least=0)
        self._body = body
        # The API rejects a system instruction beside a cache, and for Gemma.
        is_gemma = "/gemma" in incoming.path and not body["systemInstruction"]
        self._takes_a_system = not (body["cachedContent"] or is_gemma)

    def refusal(self, refusal: Refusal) -> Reply:
        reason = "SAFETY" if refusal.is_marked or self.wants_json else "STOP"
        content = {"role": "model", "parts": [{"text": refusal.text}]}
        usage = merged_at(refusal.replaced, ("usageMetadata",))
        head = {"modelVersion": MODEL, "responseId": f"gate-{refusal.decision.id}"}
        head |= {key: each[key] for each in refusal.sent[-1:] for key in head if key in each}
        response = {
            "candidates": [{"index": 0, "finishReason": reason, "content": content}],
            "usageMetadata": usage or {"promptTokenCount": 0, "totalTokenCount": 0},
            **head,
        }
        if self.stream_type:
            return self.stream([response])
        return Reply.json([response] if self.streams else response)

    def steered(self, guidance: str) -> bytes:
        body = self._body
        if self._takes_a_system:
            system = _with_text(body["systemInstruction"], guidance)
            return json_body.dump(body.changed("systemInstruction", system))
        return json_body.dump(body.changed("contents", _steer(body["contents"], guidance)))

    def pieces(self, content: Object) -> Iterator[Piece]:
        for position, candidate in enumerate(listed(content, "candidates")):
            for part in listed(candidate, "content", "parts"):
                yield from _pieces(str(candidate.get("index", position)), part)
            if candidate.get("finishReason"):
                yield HOLD

    def keep_alive(self) -> bytes:
        return b"\n"  # Google's SDK would take a comment for broken JSON.

    def can_split(self, content: Object) -> bool:
        parts = [
            p for each in listed(content, "candidates") for p in listed(each, "content", "parts")
        ]
        return len(parts) == 1 and parts[0].keys() <= {"text", "thought"}


class Gemini(Protocol):
    name = "gemini"
    paths = ":(generateContent|streamGenerateContent)$"
    key_headers = ("x-goog-api-key",)

    def read(self, incoming: Incoming) -> GeminiCall:
        body, conversation = incoming.json(Spelling.CAMEL_OR_SNAKE), Conversation(incoming.limits)
        if stored := body["cachedContent"]:
            conversation.stored(stored.path, stored.text)
        for part in body["systemInstruction"]["parts"].each():
            _read_part(part, "system", conversation)
        for content in body["contents"].required().each():
            parts = list(content["parts"].each())
            if any(map(_is_a_result, parts)):  # In the model's own message, its parts undo this.
                conversation.tool_returned()
            for part in parts:
                _read_part(part, role_of(content["role"].text), conversation)
        for tool in body["tools"].each():
            if at(tool.value, "urlContext"):
                conversation.reads_links(tool.path)
            if at(tool.value, "googleSearch", "searchTypes", "imageSearch"):
                conversation.stored(tool.path)

        modalities = body["generationConfig"]["responseModalities"].each()
        wanted = {str(modality.value).upper() for modality in modalities}
        draws = "IMAGE" in wanted if wanted else "-image" in incoming.path.rpartition("/")[2]
        task: Task = "edit" if draws and conversation.pictures else "chat"
        request = conversation.request(
            self.name, task=task, has_tools=bool(body["tools"]), fields=_fields(body.fields)
        )
        return GeminiCall(request, body, incoming)

    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": code}]
        name = _STATUSES.get(status, "INVALID_ARGUMENT")
        return {"error": {"code": status, "message": message, "status": name, "details": details}}

    def routed_path(self, path: str, model: str) -> str:
        return _MODEL.sub(quote(model, safe=""), path)

    def routed_query(self) -> tuple[str, ...]:
        return ("alt",)


def _schemas(config: object) -> list[object]:
    given = at(config, "responseSchema") + at(config, "responseJsonSchema")
    return given + at(config, "responseFormat", "text", "schema")


def _fields(body: dict[str, Any]) -> Iterator[OutputField]:
    yield from of_formats(_schemas(at(body, "generationConfig")))
    choice = _choice(at(body, "toolConfig", "functionCallingConfig"))
    yield from of_tools(items_at(body, "tools", "functionDeclarations"), choice)


def _choice(config: object) -> Choice:
    """Protobuf's JSON may give an enum by its number."""
    modes = [mode.upper() if isinstance(mode, str) else mode for mode in at(config, "mode")]
    if modes in (["NONE"], [3]):
        return NO_TOOL
    if modes not in (["ANY"], [2], ["VALIDATED"]):
        return ANY_TOOL
    names = [each for each in items_at(config, "allowedFunctionNames") if isinstance(each, str)]
    return Choice(frozenset(filter(None, names)) or None, must_call=modes != ["VALIDATED"])


def _is_a_result(part: Node) -> bool:
    return any(part[key].value is not None for key in _FROM_TOOLS)


def _read_part(part: Node, role: Role, conversation: Conversation) -> None:
    known = {
        key for key in (*_DATA, *_FROM_TOOLS, *_NOTHING_TO_READ) if part[key].value is not None
    }
    others = (key for key, value in part.fields.items() if value is not None)
    if not known and (kind := next(filterfalse(_ABOUT_THE_DATA.fullmatch, others), None)):
        conversation.unknown(part, kind, role)
    if role == "model" or not known.isdisjoint(_DATA):
        conversation.say(role, part["text"].text)
    if heard := part["audioTranscription"]:
        conversation.say(role, heard["text"].text)
    if blob := part["inlineData"]:
        media_type, data = blob["mimeType"].text, blob["data"].text
        if media_type.lower().startswith("text/"):  # A document.
            conversation.say("tool", from_base64(blob.path, data).decode(errors="replace"))
        else:
            conversation.show(part.path, data, media_type)
    if file := part["fileData"]:
        conversation.refer(part.path, file["fileUri"].text, file["mimeType"].text)
    if found := part["toolResponse"]:  # Of a tool that the upstream ran.
        conversation.say("tool", as_text(found["response"].value))
        if re.search("URL_CONTEXT|IMAGE", str(found["toolType"].value), re.IGNORECASE):
            conversation.stored(part.path)
    result = part["functionResponse"]
    conversation.say("tool", as_text(result["response"].value))
    conversation.say("tool", part["codeExecutionResult"]["output"].text)
    for inner in result["parts"].each():
        _read_part(inner, "tool", conversation)


def _with_text(content: Node, text: str) -> dict[str, Any]:
    parts = [part.value for part in content["parts"].each()]
    return content.changed("parts", [*parts, {"text": text}])


def _steer(contents: Node, guidance: str) -> list[Any]:
    """A turn that answers function calls may hold nothing else."""
    sent = list(contents.each())
    changed = [each.value for each in sent]
    for index, content in reversed(list(enumerate(sent))):
        is_users = role_of(content["role"].text) == "user"
        if is_users and not any(map(_is_a_result, content["parts"].each())):
            changed[index] = _with_text(content, guidance)
            return changed
    return [*changed, {"role": "user", "parts": [{"text": guidance}]}]


def _pieces(key: str, part: Object) -> Iterator[Piece]:
    yield Piece(key, text_at(part, "text"), "reasoning" if part.get("thought") else "prose")
    if call := object_at(part, "functionCall"):
        yield Piece("", as_text(call.get("args")), "arguments")
        for each in listed(call, "partialArgs"):
            yield Piece(f"{key} {each.get('jsonPath')}", text_at(each, "stringValue"), "arguments")
        yield HOLD
    others = [value for name, value in part.items() if name not in _NOT_THE_MODELS_WORDS]
    yield Piece("", all_words(others), "arguments")
