"""Roboflow's Grounding DINO, YOLO-World and SAM 3 routes."""

from dataclasses import dataclass
from typing import Any

from gate.protocols import json_body
from gate.protocols.base import Incoming
from gate.protocols.conversation import Conversation
from gate.protocols.localizer import Localizer, LocalizerCall
from gate.protocols.node import Node


@dataclass
class RoboflowCall(LocalizerCall):
    body: Node

    def routed(self, model: str | None) -> bytes | None:
        kept = {k: v for k, v in self.body.fields.items() if k.casefold() != "api_key"}
        return json_body.dump(kept) if len(kept) < len(self.body.fields) else None


class Roboflow(Localizer):
    name = "roboflow"
    paths = "/((grounding_dino|yolo_world)/infer|sam3/concept_segment)$"

    def read(self, incoming: Incoming) -> RoboflowCall:
        body, conversation = incoming.json(), Conversation(incoming.limits)
        for image in body["image"].each():
            if image["type"].text in ("base64", "url"):
                conversation.show(image.path, image["value"].required().text)
            else:  # A path on the server, or a pickle, which must never be decoded.
                conversation.unseen(image.path)
        if body["image_id"] and not conversation.pictures:
            conversation.unseen("image_id", body["image_id"].text)
        labels = [label.text for label in body["text"].each()]
        labels += [prompt["text"].text for prompt in body["prompts"].each()]
        return RoboflowCall(self._request(labels, conversation), self, body)

    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        return {"message": message, "code": code}
