"""One module for each wire format. Each reads requests, and writes refusals and errors."""

from gate.protocols.base import Protocol
from gate.protocols.openai_chat import OpenAIChat
from gate.protocols.openai_images import OpenAIImageEdits

PROTOCOLS: tuple[Protocol, ...] = (OpenAIChat(), OpenAIImageEdits())


def protocol_for(method: str, path: str) -> Protocol | None:
    return next((each for each in PROTOCOLS if each.serves(method, path)), None)
