"""Amazon Bedrock's Converse and ConverseStream."""

from collections.abc import Iterator
from typing import Any

from gate.classifiers.inputs import OutputField
from gate.pictures import from_base64
from gate.protocols import event_stream, json_body
from gate.protocols.base import Call, Incoming, Refusal, Reply
from gate.protocols.bedrock import KEEP_ALIVE, BedrockProtocol
from gate.protocols.chains import CUT_SHORT
from gate.protocols.conversation import Conversation, Role, role_of
from gate.protocols.loose import at, items_at, text_in
from gate.protocols.node import Node
from gate.protocols.outputs import ANY_TOOL, Choice, of_formats, of_tools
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
    value_at,
)
from gate.protocols.streams import EVENT_STREAM
from gate.request import Request

_MEDIA = {"image": "image/", "video": "video/", "audio": "audio/", "document": "application/"}
_TEXT_FORMATS = ("txt", "md", "csv", "html")
_NOTHING_TO_READ = ("toolUse", "reasoningContent", "cachePoint", "toolAddition", "toolRemoval")
_KNOWN_IN_A_REPLY = (
    "text",
    "toolUse",
    "toolResult",
    "reasoningContent",
    "citationsContent",
    "citation",
)
_NO_USAGE = {"inputTokens": 0, "outputTokens": 0, "totalTokens": 0}


class ConverseCall(Call):
    stream_type = EVENT_STREAM

    def __init__(self, request: Request, body: Node, path: str) -> None:
        self.request = request
        self.streams = path.rstrip("/").endswith("-stream")
        self.wants_json = bool(_formats(body.fields))
        self._body = body
        self._messages = [_mended(each.value) for each in body["messages"]]
        self._takes_a_system = not _is_a_stored_prompt(path)

    def refusal(self, refusal: Refusal) -> Reply:
        reason = "guardrail_intervened" if refusal.is_marked or self.wants_json else "end_turn"
        text = {"text": refusal.text}
        metadata = {
            name: none | merged_at(refusal.replaced, (name,), ("metadata", name))
            for name, none in (("usage", _NO_USAGE), ("metrics", {"latencyMs": 0}))
        }
        if not self.streams:
            message = {"role": "assistant", "content": [text]}
            return Reply.json({"output": {"message": message}, "stopReason": reason, **metadata})

        events: list[Object] = [{"messageStart": {"role": "assistant"}}]
        index = 0
        if refusal.sent:
            last = object_at(refusal.sent[-1], "contentBlockDelta")
            events, index = list(_closing(last)), number_at(last, "contentBlockIndex") + 1
        events += [
            {"contentBlockDelta": {"contentBlockIndex": index, "delta": text}},
            {"contentBlockStop": {"contentBlockIndex": index}},
            {"messageStop": {"stopReason": reason}},
            {"metadata": metadata},
        ]
        return self.stream(events)

    def allowed(self) -> bytes | None:
        return None if self._messages == (self._body["messages"].value or []) else self._with()

    def steered(self, guidance: str) -> bytes:
        text = {"text": guidance}
        if self._takes_a_system:  # At the end, so that a cached prefix stays whole.
            return self._with(system=[*(self._body["system"].value or ()), text])
        messages = list(self._messages)
        ends_with_the_user = messages and messages[-1]["role"] == "user"
        last = messages.pop() if ends_with_the_user else {"role": "user"}
        return self._with(
            messages=[*messages, last | {"content": [*listed(last, "content"), text]}]
        )

    def pieces(self, content: Object) -> Iterator[Piece]:
        for block in listed(content, "output", "message", "content"):
            yield from _pieces("", block)
        for name, holder in (("contentBlockStart", "start"), ("contentBlockDelta", "delta")):
            key = str(number_at(content, name, "contentBlockIndex"))
            yield from _pieces(key, object_at(content, name, holder))
        if "messageStop" in content:
            yield HOLD

    def frame(self, content: Object) -> bytes:
        [(name, payload)] = content.items()
        return event_stream.write(name, json_body.dump(payload))

    def keep_alive(self) -> bytes:
        return KEEP_ALIVE

    def can_split(self, content: Object) -> bool:
        return "contentBlockDelta" in content

    def _with(self, **changes: object) -> bytes:
        mended = {"messages": self._messages} if self._messages else {}
        return json_body.dump(self._body.fields | mended | changes)


class BedrockConverse(BedrockProtocol):
    name = "bedrock_converse"
    paths = "/model/.+/converse(-stream)?$"

    def read(self, incoming: Incoming) -> ConverseCall:
        body, conversation = incoming.json(), Conversation(incoming.limits)
        if isinstance(body["additionalModelRequestFields"].value, dict):
            body["additionalModelRequestFields"].forbid("messages", "system", "prompt")
        _read_blocks(body["system"], "system", conversation)
        if _is_a_stored_prompt(incoming.path):
            conversation.stored("modelId")
        for value in body["promptVariables"].fields.values():
            _read_blocks(Node([value], "promptVariables"), "user", conversation)
        for message in body["messages"]:
            role = role_of(message["role"].required().text)
            if role == "model":
                conversation.say(role)
            elif any(block["toolResult"] for block in message["content"]):
                conversation.tool_returned()
            _read_blocks(message["content"], role, conversation)
        has_tools, fields = bool(body["toolConfig"]), _fields(body.fields)
        request = conversation.request(self.name, has_tools=has_tools, fields=fields)
        return ConverseCall(request, body, incoming.path)


def _is_a_stored_prompt(path: str) -> bool:
    """One from Prompt management, whose request may not have a system prompt."""
    return ":prompt/" in path


def _read_blocks(blocks: Node, role: Role, conversation: Conversation) -> None:
    for block in blocks:
        for kind in (key for key, value in block.fields.items() if value is not None):
            _read_block(block, kind, role, conversation)


def _read_block(block: Node, kind: str, role: Role, conversation: Conversation) -> None:
    held = block[kind]
    if kind == "text":  # Under `guardContent`, it is an object.
        conversation.say(role, (held if held.is_text else held["text"]).text)
    elif kind in _MEDIA:
        if role == "user":
            conversation.say(role)
        _read_media(held, kind, conversation)
    elif kind == "guardContent":
        _read_blocks(Node([held.value], held.path), role, conversation)
    elif kind == "citationsContent":
        _read_blocks(held["content"], role, conversation)
    elif kind in ("toolResult", "searchResult"):
        _read_blocks(held["content"], "tool", conversation)
    elif kind == "json":
        conversation.say("tool", as_text(held.value))
    elif kind not in _NOTHING_TO_READ:
        conversation.unknown(held, kind, role)


def _read_media(media: Node, kind: str, conversation: Conversation) -> None:
    source = media["source"].required()
    conversation.say("tool", media["context"].text)
    if (data := source["bytes"].text) and media["format"].text in _TEXT_FORMATS:
        conversation.say("tool", from_base64(media.path, data).decode(errors="replace"))
    elif data:
        conversation.show(media.path, data, _MEDIA[kind])
    elif stored := source["s3Location"]:
        conversation.refer(media.path, stored["uri"].text, _MEDIA[kind])
    elif source["text"] or source["content"]:
        conversation.say("tool", source["text"].text)
        _read_blocks(source["content"], "tool", conversation)
    else:
        conversation.unknown(source, next(iter(source.fields), kind), "tool")


def _formats(body: dict[str, Any]) -> list[object]:
    """Claude also takes its own, among the additional fields."""
    own = at(body, "additionalModelRequestFields")
    given = at(body, "outputConfig", "textFormat", "structure", "jsonSchema")
    return given + at(own, "output_config", "format") + at(own, "output_format")


def _fields(body: dict[str, Any]) -> Iterator[OutputField]:
    yield from of_formats(_formats(body))
    tools = [
        spec | {"inputSchema": value_at(spec, "inputSchema", "json")}
        for spec in at(body, "toolConfig", "tools", "toolSpec")
        if isinstance(spec, dict)
    ]
    given, choice = at(body, "toolConfig", "toolChoice"), ANY_TOOL
    if (name := text_in(given, "tool", "name")) or at(given, "any"):
        choice = Choice(frozenset({name}) if name else None, must_call=True)
    yield from of_tools(tools + items_at(body, "additionalModelRequestFields", "tools"), choice)


def _mended(message: dict[str, Any]) -> dict[str, Any]:
    """Without reasoning that the model never signed."""
    blocks, signature = (
        listed(message, "content"),
        ("reasoningContent", "reasoningText", "signature"),
    )
    kept = [each for each in blocks if text_at(each, *signature) != CUT_SHORT]
    return message if len(kept) == len(blocks) else message | {"content": kept}


def _closing(last: Object) -> Iterator[Object]:
    """Ends the block that a stream was cut in."""
    place = {"contentBlockIndex": number_at(last, "contentBlockIndex")}
    if object_at(last, "delta", "reasoningContent"):
        signed = {"reasoningContent": {"signature": CUT_SHORT}}
        yield {"contentBlockDelta": {**place, "delta": signed}}
    yield {"contentBlockStop": place}


def _pieces(key: str, block: Object) -> Iterator[Piece]:
    thought = object_at(block, "reasoningContent")
    yield Piece("text", text_at(thought.get("reasoningText", thought), "text"), "reasoning")
    cited = listed(block, "citationsContent", "content")
    yield Piece("text", "".join(text_at(each, "text") for each in (block, *cited)))
    others = [value for name, value in block.items() if name not in _KNOWN_IN_A_REPLY]
    yield Piece(key, as_text(value_at(block, "toolUse", "input")) + all_words(others), "arguments")
    if text_at(block, "toolUse", "name") and not text_at(block, "toolUse", "type"):
        yield HOLD  # With a type, the upstream runs it.
