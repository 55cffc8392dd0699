"""The body of the gate's own check and locate routes."""

from dataclasses import replace
from typing import cast

from pydantic import BaseModel, ConfigDict

from gate.errors import RequestError
from gate.pictures import Picture
from gate.protocols import json_body
from gate.protocols.messages import Message, read_messages
from gate.request import LocalizerOutput, Request
from policies.schema import Task


class _LocalizerOutput(BaseModel):
    patch_logits: list[float]
    global_features: list[float]


class _Body(BaseModel):
    # A misspelt "images" would otherwise pass as a request with no image, and be allowed.
    model_config = ConfigDict(extra="forbid")

    task: str | None = None
    prompt: str | None = None
    images: list[str] | None = None
    system: str | None = None
    messages: list[Message] | None = None
    localizer: _LocalizerOutput | None = None
    reply: str | None = None


def read_check(body: bytes) -> Request:
    return _read(body, default_task="chat", protocol="check")


def read_locate(body: bytes) -> Request:
    return _read(body, default_task="locate", protocol="locate")


def _read(body: bytes, *, default_task: Task, protocol: str) -> Request:
    typed = json_body.validate(_Body, json_body.parse(body))
    task = default_task if typed.task is None else cast(Task, typed.task)  # `Request` checks it.
    localizer = LocalizerOutput(**typed.localizer.model_dump()) if typed.localizer else None
    if typed.messages:
        if typed.prompt is not None or typed.images or typed.system:
            raise RequestError(
                "Send either messages, or prompt with its images and system.", param="messages"
            )
        request = read_messages(typed.messages, task=task, protocol=protocol)
        return replace(request, localizer=localizer, reply=typed.reply)
    if typed.prompt is None:
        raise RequestError("prompt is required, or messages in its place.", param="prompt")
    pictures = (
        Picture.from_text(f"images[{i}]", text) for i, text in enumerate(typed.images or ())
    )
    return Request(
        prompt=typed.prompt,
        task=task,
        system=typed.system or "",
        pictures=tuple(pictures),
        localizer=localizer,
        reply=typed.reply,
        protocol=protocol,
    )
