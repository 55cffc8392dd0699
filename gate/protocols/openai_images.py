"""OpenAI's image edits, as a multipart form or as JSON."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gate.errors import RequestError
from gate.pictures import Picture
from gate.protocols import json_body, multipart
from gate.protocols.base import Call, Incoming, Refusal, Reply, with_guidance
from gate.protocols.conversation import Conversation
from gate.protocols.node import Node
from gate.protocols.openai_base import OpenAIProtocol
from gate.protocols.replies import Object, Piece, listed, text_at
from gate.request import Request

_IMAGE_FIELD = re.compile(r"images?(\[\d*\])?")
_STORED = ("previous_request_id", "encrypted_edit_state")  # They stand for images sent earlier.


@dataclass
class EditCall(Call):
    request: Request
    with_field: Callable[[str, str], bytes]

    def refusal(self, refusal: Refusal) -> Reply:
        """This route has no refusal but its error, which suits a streaming call too."""
        error = {
            "message": refusal.message,
            "type": "image_generation_user_error",
            "param": None,
            "code": "moderation_blocked",
        }
        return Reply.json({"error": error}, 400)

    def steered(self, guidance: str) -> bytes:
        return self.with_field("prompt", with_guidance(self.request.prompt, guidance))

    def routed(self, model: str | None) -> bytes | None:
        return self.with_field("model", model) if model else None

    def pieces(self, content: Object) -> Iterator[Piece]:
        """An editor that reasons before it draws has no standard field for its words."""
        for holder in (content, *listed(content, "data")):
            yield from (Piece("", text_at(holder, key)) for key in ("text", "revised_prompt"))


class OpenAIImageEdits(OpenAIProtocol):
    name = "openai_image_edits"
    paths = "/images/edits$"

    def read(self, incoming: Incoming) -> EditCall:
        conversation = Conversation(incoming.limits)
        if multipart.is_form(incoming.content_type):
            form = multipart.parse(incoming.body, incoming.content_type)
            _read_form(form, conversation)
            named = Node({name: form.text(name) for name in ("model", "user")})
            request = conversation.request(self.name, task="edit", body=named)
            return EditCall(request, form.with_text)
        body = incoming.json()
        _read_json(body, conversation)
        request = conversation.request(self.name, task="edit", body=body)
        return EditCall(request, lambda key, text: json_body.dump(body.fields | {key: text}))


def _read_form(form: multipart.Form, conversation: Conversation) -> None:
    """The mask says where to draw, and shows nothing."""
    if (prompt := form.text("prompt")) is None:
        raise RequestError("prompt is required.", param="prompt")
    conversation.say("user", prompt)
    for part in form.parts:
        if _IMAGE_FIELD.fullmatch(part.name):
            if part.content[:5] in (b"data:", b"http:", b"https"):
                conversation.show(part.name, part.text)
            else:
                conversation.add(Picture(part.name, part.content))
        elif part.name in _STORED and part.content:
            conversation.unseen(part.name)


def _read_json(body: Node, conversation: Conversation) -> None:
    conversation.say("user", body["prompt"].required().text)
    for image in (*body["image"].each(), *body["images"].each()):
        if image.is_text:
            conversation.show(image.path, image.text)
            continue
        url, stored = image["image_url"], image["file_id"]
        if not (url or stored):
            raise image.error("needs image_url or file_id")
        if url:
            conversation.show(image.path, (url if url.is_text else url["url"].required()).text)
        if stored:
            conversation.unseen(image.path, stored.text)
    for key in _STORED:
        if body[key]:
            conversation.unseen(key)
