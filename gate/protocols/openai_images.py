"""OpenAI's image edits, as a multipart form or as JSON."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from gate.decision import Decision
from gate.errors import RequestError
from gate.pictures import Picture
from gate.protocols import json_body, multipart
from gate.protocols.base import Reply
from gate.protocols.openai_errors import OpenAIErrors
from gate.protocols.replies import listed, text_at
from gate.request import Request

_IMAGE_FIELD = re.compile(r"images?(\[\d*\])?")
_STORED = ("previous_request_id", "encrypted_edit_state")  # They stand for images sent earlier.


def _as_image(value: Any) -> Any:
    if isinstance(value, str):
        return {"image_url": value}
    if isinstance(value, dict) and isinstance(inner := value.get("image_url"), dict):
        return {"image_url": inner.get("url")}
    return value


class _Image(BaseModel):
    image_url: str | None = None
    file_id: str | None = None


_Images = Annotated[
    list[Annotated[_Image, BeforeValidator(_as_image)]],
    BeforeValidator(
        lambda value: value if isinstance(value, list) else [value] * (value is not None)
    ),
]


class _Body(BaseModel):
    prompt: str
    image: _Images = []
    images: _Images = []


@dataclass(frozen=True)
class EditCall:
    request: Request
    with_field: Callable[[str, str], bytes]

    def refusal(self, decision: Decision) -> Reply:
        """This route has no refusal but its error, which suits a streaming call too."""
        error = {
            "message": decision.message,
            "type": "image_generation_user_error",
            "param": None,
            "code": "moderation_blocked",
        }
        return Reply(400, json_body.dump({"error": error}))

    def steered(self, guidance: str) -> bytes:
        return self.with_field("prompt", f"{self.request.prompt}\n\n{guidance}")

    def for_model(self, model: str) -> bytes:
        return self.with_field("model", model)

    def reply_texts(self, objects: Sequence[Mapping[str, Any]]) -> list[str]:
        """An editor that reasons before it draws has no standard field for its words."""
        holders = [part for each in objects for part in (each, *listed(each, "data"))]
        return [
            text
            for each in holders
            for key in ("text", "revised_prompt")
            if (text := text_at(each, key))
        ]


class OpenAIImageEdits(OpenAIErrors):
    name = "openai_image_edits"

    def serves(self, method: str, path: str) -> bool:
        return method == "POST" and path.rstrip("/").endswith("/images/edits")

    def read(self, body: bytes, content_type: str = "") -> EditCall:
        if multipart.is_form(content_type):
            form = multipart.parse(body, content_type)
            if (prompt := form.text("prompt")) is None:
                raise RequestError("prompt is required.", param="prompt")
            return EditCall(self._request(prompt, _form_pictures(form)), form.with_text)
        content = json_body.parse(body)
        typed = json_body.validate(_Body, content)
        request = self._request(typed.prompt, _json_pictures(typed, content))
        return EditCall(request, lambda key, text: json_body.dump(content | {key: text}))

    def _request(self, prompt: str, pictures: Iterator[Picture]) -> Request:
        return Request(prompt=prompt, task="edit", pictures=tuple(pictures), protocol=self.name)


def _form_pictures(form: multipart.Form) -> Iterator[Picture]:
    """The mask says where to draw, and shows nothing."""
    for part in form.parts:
        if _IMAGE_FIELD.fullmatch(part.name):
            is_url = part.content[:5] in (b"data:", b"http:", b"https")
            yield (
                Picture.from_text(part.name, part.text)
                if is_url
                else Picture(part.name, part.content)
            )
        elif part.name in _STORED and part.content:
            yield Picture(part.name, None)


def _json_pictures(typed: _Body, content: Mapping[str, Any]) -> Iterator[Picture]:
    for key, images in (("image", typed.image), ("images", typed.images)):
        for index, image in enumerate(images):
            name = f"{key}[{index}]"
            if image.image_url is None and image.file_id is None:
                raise RequestError(f"{name} needs image_url or file_id.", param=name)
            if image.image_url is not None:
                yield Picture.from_text(name, image.image_url)
            if image.file_id is not None:
                yield Picture(name, None, image.file_id)
    yield from (Picture(key, None) for key in _STORED if content.get(key))
