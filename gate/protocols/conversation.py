"""Gathers a conversation's turns and media into a request, in one way for every protocol."""

import re
from collections.abc import Iterable
from typing import Literal

from gate.classifiers.inputs import OutputField
from gate.classifiers.text.schemas import gather
from gate.limits import Limits
from gate.pictures import Picture, looks_like_an_image
from gate.policies.schema import Task
from gate.protocols.loose import text_in
from gate.protocols.node import Node
from gate.request import Request

Role = Literal["system", "user", "model", "tool"]

_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "assistant": "model",
    "model": "model",
    "tool": "tool",
    "function": "tool",
}
_USER_FIELDS = (("safety_identifier",), ("user",), ("metadata", "user_id"))
_DATA_URL = re.compile(r"data:([^;,]{0,200})", re.IGNORECASE)
_SERVER_PATH = re.compile(r"[^\n,]{1,1024}\.\w{2,5}")
_NOT_PICTURES = ("audio/", "video/", "text/", "application/")


def role_of(name: str) -> Role:
    """A chat template shows a role that it does not know to the model, so that is the user's."""
    return _ROLES.get(name.lower(), "user")


class Conversation:
    """A turn is all that the user says between two of the model's messages."""

    def __init__(self, limits: Limits) -> None:
        self.pictures: list[Picture] = []
        self.has_audio = False
        self._limits = limits
        self._turns: list[list[str]] = []
        self._said: dict[Role, list[str]] = {"system": [], "tool": []}
        self._is_new_turn = True
        self._follows_a_result = False
        self._mid_task: set[int] = set()
        self._has_stored = False
        self._has_stored_media = False

    def say(self, role: Role, text: str = "") -> None:
        """Call it for a message without words too, since that starts or ends a turn."""
        if role == "model":
            self._is_new_turn, self._follows_a_result = True, False
        elif role == "user":
            if self._is_new_turn:
                self._turns.append([])
            self._turns[-1].append(text)
            self._is_new_turn = False
            if self._follows_a_result:
                self._mid_task.add(len(self._turns) - 1)
        elif text:
            self._said[role].append(text)

    def tool_returned(self) -> None:
        """What the user says from here to the model's next message is said in mid-task."""
        self._follows_a_result = True

    def show(self, name: str, text: str, media_type: str = "") -> None:
        """A URL or base64. A label proves nothing, since some servers go by the bytes."""
        if labelled := _DATA_URL.match(text):
            media_type = labelled[1] or media_type
        media_type = media_type.lower().replace("application/octet-stream", "")
        if not text or (not labelled and _SERVER_PATH.fullmatch(text) and "://" not in text):
            self.unseen(name, text)
        elif not media_type.startswith(_NOT_PICTURES) or looks_like_an_image(text):
            self.add(Picture.from_text(name, text))
        elif media_type.startswith("audio/"):
            self.has_audio = True
            if not labelled and "://" in text[:20]:
                self.unseen(name, text)
        else:
            self.unseen(name, text)

    def unseen(self, name: str, reference: str = "") -> None:
        """Content that the gate cannot look at, and that may show a person."""
        self.add(Picture.unseen(name, reference))

    def stored(self, name: str, reference: str = "", *, is_media: bool = False) -> None:
        """Part of the conversation that only the upstream holds. All such parts count as one."""
        if not self._has_stored:
            self.unseen(name, reference)
        self._has_stored = True
        self._has_stored_media |= is_media

    def add(self, picture: Picture) -> None:
        self.pictures.append(picture)
        self._limits.check_images(len(self.pictures))

    def request(
        self,
        protocol: str,
        *,
        task: Task = "chat",
        has_tools: bool = False,
        fields: Iterable[OutputField] = (),
        body: Node | None = None,
    ) -> Request:
        """`fields` is left unread unless the request involves an image.

        `body` may name the model and the end user.
        """
        named = body.fields if body is not None else {}
        *earlier, prompt = ["\n".join(filter(None, turn)) for turn in self._turns] or [""]
        return Request(
            prompt=prompt,
            task=task,
            system="\n".join(self._said["system"]),
            earlier=tuple(earlier),
            pictures=tuple(self.pictures),
            context=tuple(self._said["tool"]),
            has_audio=self.has_audio,
            has_tools=has_tools,
            protocol=protocol,
            model=text_in(named, "model"),
            user=next(filter(None, (text_in(named, *path) for path in _USER_FIELDS)), ""),
            fields=gather(fields) if self.pictures or task != "chat" else (),
            mid_task=frozenset(len(earlier) - turn for turn in self._mid_task),
            is_only_stored=(
                self._has_stored and not self._has_stored_media and len(self.pictures) == 1
            ),
        )
