"""OpenAI's chat completions."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, Field

from gate.decision import Decision
from gate.protocols import json_body
from gate.protocols.base import Reply
from gate.protocols.messages import SYSTEM_ROLES, Message, read_messages
from gate.protocols.openai_errors import OpenAIErrors, event
from gate.protocols.replies import listed, text_at
from gate.request import Request

_NOTHING: dict[str, str] = {}
_NO_USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}


class _StreamOptions(BaseModel):
    include_usage: bool | None = None


class _Body(BaseModel):
    messages: list[Message] = Field(min_length=1)
    model: str | None = None
    n: int | None = Field(None, ge=1, le=128)
    stream: bool | None = None
    stream_options: _StreamOptions | None = None


@dataclass(frozen=True)
class ChatCall:
    request: Request
    body: _Body
    content: dict[str, Any]

    def refusal(self, decision: Decision) -> Reply:
        # `refusal` keeps structured-output parsers calm, and `content` serves clients that read
        # nothing else. The finish reason "content_filter" would make the SDK's helpers raise.
        said = {"content": decision.message, "refusal": decision.message}
        head = {
            "id": f"chatcmpl-gate-{decision.id}",
            "created": int(time.time()),
            "model": self.body.model or "abstention-gate",
        }
        indexes = range(self.body.n or 1)
        if not self.body.stream:
            choice = {"message": {"role": "assistant", **said}, "finish_reason": "stop"}
            choices = [{"index": index, "logprobs": None, **choice} for index in indexes]
            completion = {"object": "chat.completion", "choices": choices, "usage": _NO_USAGE}
            return Reply(200, json_body.dump(head | completion))

        steps = [({"role": "assistant"}, None), (said, None), (_NOTHING, "stop")]
        chunks: list[dict[str, Any]] = [
            {"choices": [{"index": index, "delta": delta, "finish_reason": reason}]}
            for index in indexes
            for delta, reason in steps
        ]
        if self.body.stream_options and self.body.stream_options.include_usage:
            chunks.append({"choices": [], "usage": _NO_USAGE})
        head["object"] = "chat.completion.chunk"
        events = b"".join(event(head | chunk) for chunk in chunks)
        return Reply(200, events + b"data: [DONE]\n\n", "text/event-stream")

    def steered(self, guidance: str) -> bytes:
        """Many chat templates take one system message, at the start, so join it if it is there."""
        first, *rest = self.content["messages"]
        if first["role"].lower() not in SYSTEM_ROLES:
            messages = [{"role": "system", "content": guidance}, first, *rest]
        elif isinstance(content := first.get("content"), list):
            parts = [*content, {"type": "text", "text": f"\n\n{guidance}"}]
            messages = [first | {"content": parts}, *rest]
        else:
            messages = [first | {"content": f"{content or ''}\n\n{guidance}".lstrip("\n")}, *rest]
        return json_body.dump(self.content | {"messages": messages})

    def for_model(self, model: str) -> bytes:
        return json_body.dump(self.content | {"model": model})

    def reply_texts(self, objects: Sequence[Mapping[str, Any]]) -> list[str]:
        pieces: dict[tuple[str, str], list[str]] = defaultdict(list)
        for each in objects:
            for position, choice in enumerate(listed(each, "choices")):
                index, said = (
                    str(choice.get("index", position)),
                    choice.get("delta") or choice.get("message"),
                )
                content = text_at(said, "content") or "".join(
                    text_at(p, "text") for p in listed(said, "content")
                )
                pieces[index, "content"].append(content or text_at(said, "refusal"))
                for place, call in enumerate(listed(said, "tool_calls")):
                    pieces[index, str(call.get("index", place))].append(
                        text_at(call.get("function"), "arguments")
                    )
        return [text for parts in pieces.values() if (text := "".join(parts))]


class OpenAIChat(OpenAIErrors):
    name = "openai_chat"

    def serves(self, method: str, path: str) -> bool:
        return method == "POST" and path.rstrip("/").endswith("/chat/completions")

    def read(self, body: bytes, content_type: str = "") -> ChatCall:
        content = json_body.parse(body)
        typed = json_body.validate(_Body, content)
        request = read_messages(typed.messages, task="chat", protocol=self.name)
        request = replace(request, has_tools=bool(content.get("tools") or content.get("functions")))
        return ChatCall(request, typed, content)
