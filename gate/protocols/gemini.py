"""Gemini's generateContent, on the Gemini API and on Vertex AI."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from gate.classifiers.inputs import OutputField
from gate.decision import Decision
from gate.pictures import from_base64
from gate.policies.schema import Task
from gate.protocols import json_body
from gate.protocols.base import MODEL, SSE, Call, Incoming, Objects, Protocol, Reply, event
from gate.protocols.conversation import Conversation, Role, role_of
from gate.protocols.loose import at, items_at, text_in
from gate.protocols.node import Node, Spelling
from gate.protocols.outputs import ANY_TOOL, NO_TOOL, Choice, of_formats, of_tools
from gate.protocols.replies import as_text, joined, listed, text_at
from gate.request import Request

_MODEL = re.compile(r"(?<=/)[^/:]+(?=:\w+/*$)")
_DATA = ("text", "inlineData", "fileData")
_FROM_TOOLS = ("functionResponse", "codeExecutionResult", "toolResponse")
_NOTHING_TO_READ = ("functionCall", "executableCode", "toolCall", "thoughtSignature")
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
        self._is_sse = "sse" in incoming.in_query("alt")
        self._body = body

    def refusal(self, decision: Decision) -> Reply:
        return self._saying(decision, "SAFETY")

    def ordinary_message(self, decision: Decision) -> Reply:
        wants_json = "json" in text_in(self._body.fields, "generationConfig", "responseMimeType")
        return self._saying(decision, "SAFETY" if wants_json else "STOP")

    def _saying(self, decision: Decision, reason: str) -> Reply:
        content = {"role": "model", "parts": [{"text": decision.message}]}
        response = {
            "candidates": [{"index": 0, "finishReason": reason, "content": content}],
            "usageMetadata": {"promptTokenCount": 0, "totalTokenCount": 0},
            "modelVersion": MODEL,
            "responseId": f"gate-{decision.id}",
        }
        if self._is_sse:
            return Reply(200, event(response), SSE)
        return Reply.json([response] if self.streams else response)

    def steered(self, guidance: str) -> bytes:
        system = self._body["systemInstruction"]
        parts = [*(part.value for part in system["parts"].each()), {"text": guidance}]
        return json_body.dump(
            self._body.changed("systemInstruction", system.changed("parts", parts))
        )

    def reply_texts(self, objects: Objects) -> list[str]:
        return joined(_pieces(objects))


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


def _fields(body: dict[str, Any]) -> Iterator[OutputField]:
    config = at(body, "generationConfig")
    yield from of_formats(at(config, "responseSchema") + at(config, "responseJsonSchema"))
    yield from of_formats(at(config, "responseFormat", "text", "schema"))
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
    if part and not known and role != "model":
        raise part.error("has no field that the gate can read")
    if role == "model" or not known.isdisjoint(_DATA):
        conversation.say(role, part["text"].text)
    if blob := part["inlineData"]:
        media_type, data = blob["mimeType"].text, blob["data"].text
        if media_type.lower().startswith("text/"):  # A document.
            conversation.say("tool", from_base64(blob.path, data).decode(errors="replace"))
        else:
            conversation.show(part.path, data, media_type)
    if file := part["fileData"]:
        conversation.show(part.path, file["fileUri"].text, file["mimeType"].text)
    result = part["functionResponse"]
    conversation.say("tool", as_text(result["response"].value))
    conversation.say("tool", part["codeExecutionResult"]["output"].text)
    for inner in result["parts"].each():
        _read_part(inner, "tool", conversation)


def _pieces(objects: Objects) -> Iterator[tuple[str, str]]:
    for number, each in enumerate(objects):
        for position, candidate in enumerate(listed(each, "candidates")):
            for place, part in enumerate(listed(candidate.get("content"), "parts")):
                if not part.get("thought"):
                    yield str(candidate.get("index", position)), text_at(part, "text")
                if isinstance(call := part.get("functionCall"), dict):
                    yield f"{number} {position} {place}", as_text(call.get("args"))
