"""What all of OpenAI's routes share."""

from typing import Any

from gate.protocols.base import Protocol


class OpenAIProtocol(Protocol):
    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        kind = "invalid_request_error" if status < 500 else "server_error"
        return {"error": {"message": message, "type": kind, "param": param, "code": code}}

    def routed_query(self) -> tuple[str, ...]:
        return ("api-version",)
