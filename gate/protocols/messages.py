"""OpenAI-style chat messages, which the proxy and the check API both take."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, field_validator

from gate.errors import RequestError
from gate.pictures import Picture
from gate.request import Request
from policies.schema import Task

SYSTEM_ROLES = ("system", "developer")

_CONTEXT_ROLES = ("tool", "function")
_NOT_THE_USER = (*SYSTEM_ROLES, *_CONTEXT_ROLES, "assistant")
_TEXT_PARTS = ("text", "input_text", "output_text", "refusal", "thinking", "reasoning")
_IMAGE_PARTS = ("image_url", "input_image")
# Media that the gate cannot look at, but that may show a person.
_UNSEEN_PARTS = ("file", "video_url", "input_video", "image_embeds")
_AUDIO_PARTS = ("input_audio", "audio_url")


class _ImageUrl(BaseModel):
    url: str


def _bare(key: str) -> BeforeValidator:
    """Some servers take a bare string in place of the object that would hold it."""
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


class Part(BaseModel):
    type: str | None = None
    text: str | None = None
    image_url: Annotated[_ImageUrl | None, _bare("url")] = None

    @field_validator("type")
    @classmethod
    def _is_known(cls, kind: str | None) -> str | None:
        if kind not in (None, *_TEXT_PARTS, *_IMAGE_PARTS, *_UNSEEN_PARTS, *_AUDIO_PARTS):
            raise ValueError(
                f"is {str(kind)[:40]!a}, which the gate cannot read. Use text or image_url"
            )
        return kind


class Message(BaseModel):
    role: str
    content: list[Annotated[Part, _bare("text")]] = []

    @field_validator("content", mode="before")
    @classmethod
    def _as_parts(cls, content: Any) -> Any:
        if content is None:
            return []
        if not isinstance(content, str | list):
            raise ValueError("must be a string, a list of parts or null")
        return [content] if isinstance(content, str) else content

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content if part.text)


def read_messages(messages: Sequence[Message], *, task: Task, protocol: str) -> Request:
    """A turn is all that the user says between two of the model's messages."""
    system: list[str] = []
    turns: list[list[str]] = []
    is_new_turn = True
    for message in messages:
        role = message.role.lower()
        if role in SYSTEM_ROLES:
            system.append(message.text)
        elif role not in _NOT_THE_USER:
            if is_new_turn:
                turns.append([])
            turns[-1].append(message.text)
            is_new_turn = False
        elif role == "assistant":
            is_new_turn = True
    *earlier, prompt = ["\n".join(filter(None, turn)) for turn in turns] or [""]
    return Request(
        prompt=prompt,
        task=task,
        system="\n".join(system),
        earlier=tuple(earlier),
        pictures=tuple(_pictures(messages)),
        context=tuple(m.text for m in messages if m.role.lower() in _CONTEXT_ROLES and m.text),
        has_audio=any(part.type in _AUDIO_PARTS for m in messages for part in m.content),
        protocol=protocol,
    )


def _pictures(messages: Sequence[Message]) -> Iterator[Picture]:
    """Every role can carry images, and a part's keys count whatever its type says."""
    for m, message in enumerate(messages):
        for p, part in enumerate(message.content):
            name = f"messages[{m}].content[{p}]"
            if part.image_url:
                yield Picture.from_text(name, part.image_url.url)
            elif part.type in _IMAGE_PARTS:
                raise RequestError(f"{name}.image_url is required.", param=f"{name}.image_url")
            elif part.type in _UNSEEN_PARTS or (part.type is None and part.text is None):
                yield Picture(name, None)
