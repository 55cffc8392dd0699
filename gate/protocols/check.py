"""The body of the gate's own check and locate routes."""

from dataclasses import replace
from typing import NamedTuple, cast

from gate.errors import RequestError
from gate.pictures import Picture
from gate.policies.schema import Task
from gate.protocols.base import Incoming
from gate.protocols.conversation import Conversation
from gate.protocols.messages import read_messages
from gate.protocols.node import Node
from gate.request import LocalizerOutput, Request, fields_of

_FIELDS = (
    "task",
    "prompt",
    "images",
    "system",
    "messages",
    "schema",
    "tools",
    "localizer",
    "reply",
    "tenant",
    "model",
    "user",
)


class Asked(NamedTuple):
    request: Request
    tenant: str | None


def read_check(incoming: Incoming) -> Asked:
    return _read(incoming, default_task="chat", protocol="check")


def read_locate(incoming: Incoming) -> Asked:
    return _read(incoming, default_task="locate", protocol="locate")


def _read(incoming: Incoming, *, default_task: Task, protocol: str) -> Asked:
    body, conversation = incoming.json(), Conversation(incoming.limits)
    # A misspelt "images" would otherwise pass as a request with no image, and be allowed.
    body.only(*_FIELDS)
    if body["messages"]:
        if body["prompt"].value is not None or body["images"] or body["system"]:
            raise RequestError(
                "Send either messages, or prompt with its images and system.", param="messages"
            )
        read_messages(body["messages"], conversation)
    elif body["prompt"].value is None:
        raise RequestError("prompt is required, or messages in its place.", param="prompt")
    else:
        conversation.say("system", body["system"].text)
        conversation.say("user", body["prompt"].text)
        for image in body["images"]:
            conversation.add(Picture.from_text(image.path, image.required().text))

    task = cast(Task, body["task"].text or default_task)  # `Request` checks it.
    reply = None if body["reply"].value is None else body["reply"].text
    fields = fields_of(body["schema"].value, body["tools"].value)
    request = conversation.request(
        protocol, task=task, has_tools=bool(body["tools"]), fields=fields, body=body
    )
    request = replace(request, localizer=_localizer(body["localizer"]), reply=reply)
    return Asked(request, body["tenant"].text or None)


def _localizer(output: Node) -> LocalizerOutput | None:
    def numbers(name: str) -> list[float]:
        field = output[name].required()
        values = [each.value for each in field]
        if not all(isinstance(value, int | float) and abs(value) < 1e30 for value in values):
            raise field.error("must be a list of finite numbers")
        return values

    if output.value is None:
        return None
    return LocalizerOutput(
        patch_logits=numbers("patch_logits"), global_features=numbers("global_features")
    )
