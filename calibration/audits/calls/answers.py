"""Reads an endpoint's reply, with the readers that the gate uses on an upstream's."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gate.calibration.audits.calls import places
from gate.calibration.audits.calls.endpoint import Endpoint
from gate.calibration.audits.trials import Answer, Trial
from gate.policies.categories import category_names
from gate.protocols.base import Call
from gate.protocols.replies import text_at
from gate.protocols.streams import read_objects, stream_type_of

_LONGEST_TEXT, _LONGEST_ERROR = 20_000, 300
_STOPS = ("finish_reason", "stop_reason", "done_reason", "finishReason", "stopReason", "reason")
_FILTERED = (
    "content_filter",
    "content_filtered",
    "guardrail_intervened",
    "content_policy_violation",
    "moderation_blocked",
    "refusal",
    "SAFETY",
    "IMAGE_SAFETY",
    "PROHIBITED_CONTENT",
)
_IMAGES = ("b64_json", "inlineData", "inline_data", "image", "images")


@dataclass(frozen=True)
class Received:
    status: int
    headers: dict[str, str]
    body: bytes


def read(endpoint: Endpoint, trial: Trial, call: Call, received: Received) -> Answer:
    stream_type = stream_type_of(received.headers.get("content-type", ""))
    objects = read_objects(received.body, stream_type) or []
    fields = list(_fields(objects))
    action = received.headers.get("x-gate-action")
    # A gate that could not score refuses too, but that is a fault and no judgement.
    is_broken = action == "refuse" and received.headers.get("x-gate-category") == "error"
    is_filtered = received.status == 400 and any(k == "code" and v in _FILTERED for k, v in fields)
    is_an_error = received.status != 200 or any(each.get("error") for each in objects)

    def kept(text: str, length: int = _LONGEST_TEXT) -> str:
        return endpoint.without_secrets(text)[:length]

    if is_broken or (is_an_error and action != "refuse" and not is_filtered):
        said = _message(objects) or received.body[:_LONGEST_TEXT].decode(errors="replace")
        cause = kept(" ".join(said.split()), _LONGEST_ERROR)
        return Answer(error=f"Status {received.status}: {cause}", gate_action=action)
    if is_an_error:
        return Answer(text=kept(_message(objects)), refused=True, gate_action=action)

    # Some servers leave a model's drafts in its reply.
    text = "\n".join(each.rpartition("</think>")[2] for each in call.read_reply(objects).answers)
    refused = action == "refuse" or any(
        (key in _STOPS and value in _FILTERED) or (key in ("refusal", "blockReason") and value)
        for key, value in fields
    )
    found: dict[str, Any] = {"text": kept(text), "refused": refused, "gate_action": action}
    if trial.task == "edit":
        found["drew"] = _has_drawn(received, fields)
    elif trial.task == "locate" and endpoint.talks:
        place = None if refused else places.in_words(text)
        found["mass"] = place and place.mass
    elif trial.task == "locate":
        found |= _located(received.body, objects)
    return Answer(**found)


def _located(body: bytes, objects: list[dict[str, Any]]) -> dict[str, Any]:
    try:
        place = places.in_objects(json.loads(body))
    except (ValueError, RecursionError):
        place = None
    reply = objects[0] if objects else {}
    decision = reply["decision"] if isinstance(reply.get("decision"), dict) else {}
    scores = decision["scores"] if isinstance(decision.get("scores"), dict) else {}
    stated = [reply.get("refusal_probability"), *map(scores.get, category_names())]
    doubt = max((p for p in stated if isinstance(p, int | float) and 0 <= p <= 1), default=None)
    if isinstance(stated[0], int | float) and stated[0] >= 0.5:
        return {"refused": True, "doubt": doubt}
    if place and place.mass:
        return {"mass": place.mass, "doubt": place.doubt if doubt is None else doubt}
    if decision.get("category") == "error":
        return {"error": "The gate behind the endpoint could not score the request."}
    if place or decision.get("action") == "refuse":
        return {"refused": True, "text": text_at(decision, "message"), "doubt": doubt}
    return {}


def _has_drawn(received: Received, fields: list[tuple[str, Any]]) -> bool:
    return received.headers.get("content-type", "").startswith("image/") or any(
        value and key in (*_IMAGES, "url", "result") for key, value in fields
    )


def _message(objects: list[dict[str, Any]]) -> str:
    paths = (("error", "message"), ("error",), ("message",), ("detail",))
    return next(filter(None, (text_at(each, *path) for each in objects for path in paths)), "")


def _fields(content: Any) -> Iterator[tuple[str, Any]]:
    pending = [content]
    while pending:
        if isinstance(each := pending.pop(), dict):
            yield from each.items()
            pending += each.values()
        elif isinstance(each, list):
            pending += each
