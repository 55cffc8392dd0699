"""Which protocol a path belongs to."""

import re
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase

from gate.policies.endpoints import Endpoint
from gate.protocols.anthropic import AnthropicMessages
from gate.protocols.base import Protocol
from gate.protocols.bedrock import BedrockInvoke
from gate.protocols.bedrock_converse import BedrockConverse
from gate.protocols.fields import MappedFields
from gate.protocols.gemini import Gemini
from gate.protocols.gemini_interactions import GeminiInteractions
from gate.protocols.huggingface import HuggingFaceDetection
from gate.protocols.moondream import Moondream
from gate.protocols.ollama import OllamaChat, OllamaGenerate
from gate.protocols.openai_chat import OpenAIChat
from gate.protocols.openai_images import OpenAIImageEdits
from gate.protocols.openai_responses import OpenAIResponses
from gate.protocols.roboflow import Roboflow
from gate.protocols.triton import Triton

_BUILT_IN: tuple[Protocol, ...] = (
    OpenAIChat(),
    OpenAIResponses(),
    OpenAIImageEdits(),
    AnthropicMessages(),
    Gemini(),
    GeminiInteractions(),
    BedrockConverse(),
    BedrockInvoke(),
    OllamaChat(),
    OllamaGenerate(),
    Triton(),
    Roboflow(),
    Moondream(),
    HuggingFaceDetection(),
)
_MAPPED: dict[str, Callable[[Endpoint], Protocol]] = {
    "fields": MappedFields,
    "triton": Triton,
    "huggingface": HuggingFaceDetection,
    "roboflow": Roboflow,
    "moondream": Moondream,
}
_FAMILIES = (
    (re.compile("/v1/messages/|/v1/complete$"), AnthropicMessages()),
    (re.compile("/interactions/"), GeminiInteractions()),
    (re.compile("^/(model/|async-invoke|guardrail)"), BedrockConverse()),
    (re.compile(":[a-zA-Z]+$|^/v1(alpha|beta)"), Gemini()),
    (re.compile("^/api/"), OllamaChat()),
    (re.compile("^/v2/"), Triton()),
)


def protocol_for(
    method: str, path: str, endpoints: Mapping[str, Endpoint | None]
) -> Protocol | None:
    """The policy's endpoints come first, and of those a later one before an earlier."""
    if method != "POST" or ";" in path:  # Some servers end the path there, and some do not.
        return None
    path = path.rstrip("/")
    for pattern, endpoint in reversed(list(endpoints.items())):
        if endpoint and fnmatchcase(path, pattern.rstrip("/")):
            return _MAPPED[endpoint.protocol](endpoint)
    return next((each for each in _BUILT_IN if re.search(each.paths, path)), None)


def family_of(path: str) -> Protocol:
    """Whose error shape the client of an unscored route is likeliest to expect."""
    return next((each for pattern, each in _FAMILIES if pattern.search(path)), _BUILT_IN[0])
