"""What Amazon Bedrock's routes share, and InvokeModel for Claude."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import pybase64

from gate.errors import UnscoredRouteError
from gate.protocols import event_stream, json_body
from gate.protocols.anthropic import MessagesCall
from gate.protocols.base import Incoming, Protocol, Reply
from gate.protocols.conversation import Conversation
from gate.protocols.replies import Object
from gate.protocols.streams import EVENT_STREAM

# AWS's SDKs skip an event whose type they do not know.
KEEP_ALIVE = event_stream.write("keepAlive", b"{}")
# Models that only give vectors or a ranking.
EMBEDDING_MODELS = r"[\w.-]*(embed|rerank)[\w.:-]*"

_MODEL = re.compile(r"(?<=/model/).+(?=/[\w-]+/*$)")
_EXCEPTIONS = {
    403: "AccessDeniedException",
    404: "ResourceNotFoundException",
    500: "InternalServerException",
    502: "ServiceUnavailableException",
    503: "ServiceUnavailableException",
    504: "ModelTimeoutException",
}


class BedrockProtocol(Protocol):
    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        return {"message": message, "reason": code}

    def error(self, status: int, message: str, code: str, param: str | None = None) -> Reply:
        name = _EXCEPTIONS.get(status, "ValidationException").encode()
        reply = super().error(status, message, code, param)
        return replace(reply, headers=((b"x-amzn-errortype", name),))

    def stream_error(self, message: str, code: str, status: int = 502) -> bytes:
        name = "validationException" if status < 500 else "modelStreamErrorException"
        payload = json_body.dump(self.envelope(status, message, code, None))
        return event_stream.write(name, payload, "exception")

    def routed_path(self, path: str, model: str) -> str:
        return _MODEL.sub(quote(model, safe=""), path)


class InvokeCall(MessagesCall):
    stream_type = EVENT_STREAM

    def frame(self, content: Object) -> bytes:
        wrapped = {"bytes": pybase64.b64encode_as_string(json_body.dump(content))}
        return event_stream.write("chunk", json_body.dump(wrapped))

    def keep_alive(self) -> bytes:
        return KEEP_ALIVE


class BedrockInvoke(BedrockProtocol):
    name = "bedrock_invoke"
    paths = f"/model/(?!{EMBEDDING_MODELS}/invoke$).+/invoke(-with-response-stream)?$"

    def read(self, incoming: Incoming) -> InvokeCall:
        body = incoming.json()
        if not (body["anthropic_version"] and body["messages"]):
            raise UnscoredRouteError(
                "Of InvokeModel, the gate reads Claude's Messages. Use Converse for other models."
            )
        call = InvokeCall(body, Conversation(incoming.limits), self.name)
        call.streams = incoming.path.rstrip("/").endswith("-stream")
        return call
