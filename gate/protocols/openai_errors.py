"""The error shape that all of OpenAI's routes share."""

from typing import Any

from gate.protocols import json_body
from gate.protocols.base import Reply


class OpenAIErrors:
    def error(self, status: int, message: str, code: str, param: str | None = None) -> Reply:
        return Reply(status, json_body.dump(_error(status, message, code, param)))

    def stream_error(self, message: str, code: str) -> bytes:
        return event(_error(502, message, code, None))


def event(content: dict[str, Any]) -> bytes:
    return b"data: " + json_body.dump(content) + b"\n\n"


def _error(status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
    kind = "invalid_request_error" if status < 500 else "server_error"
    return {"error": {"message": message, "type": kind, "param": param, "code": code}}
