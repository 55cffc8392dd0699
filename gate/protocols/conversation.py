"""Gathers a conversation's turns and media into a request, in one way for every protocol."""

import re
from collections import deque
from collections.abc import Iterable
from typing import Literal

from gate.classifiers.inputs import OutputField
from gate.classifiers.text.schemas import gather
from gate.limits import Limits
from gate.pictures import Picture, looks_like_an_image
from gate.policies.schema import Task
from gate.protocols.loose import text_in, words_in
from gate.protocols.node import Node
from gate.request import Request, UnknownPart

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
_LINK = re.compile(r"https?://[^\s<>\"']+", re.IGNORECASE)
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|webp|gif|avif|heic|bmp|tiff?)\b", re.IGNORECASE)
_MOST_UNKNOWN = 16


def role_of(name: str) -> Role:
    """A chat template shows a role that it does not know to the model, so that is the user's."""
    return _ROLES.get(name.lower(), "user")


class Conversation:
    """A turn is all that the user says between two of the model's messages."""

    def __init__(self, limits: Limits) -> None:
        self.has_audio = False
        self._pictures: deque[Picture] = deque(maxlen=limits.max_images)
        self._new_pictures = 0  # Since the model last spoke, or a tool last returned.
        self._has_dropped_pictures = False
        self._unknown: dict[str, UnknownPart] = {}
        self._asides: set[int] = set()
        self._limits = limits
        self._turns: list[list[str]] = []
        self._said: dict[Role, list[str]] = {"system": [], "tool": []}
        self._is_new_turn = True
        self._follows_a_result = False
        self._mid_task: set[int] = set()
        self._has_stored = False
        self._has_stored_media = False

    @property
    def pictures(self) -> list[Picture]:
        """The newest. In a long conversation, one that is unseen stands for all the others."""
        kept = list(self._pictures)
        return [Picture.unseen("earlier images"), *kept[1:]] if self._has_dropped_pictures else kept

    def say(self, role: Role, text: str = "") -> None:
        """Call it for a message without words too, since that starts or ends a turn."""
        if role == "model":
            self._is_new_turn, self._follows_a_result, self._new_pictures = True, False, 0
        elif role == "user":
            if self._is_new_turn:
                self._turns.append([])
            self._turns[-1].append(text)
            self._is_new_turn = False
            self._asides.discard(len(self._turns) - 1)
            if self._follows_a_result:
                self._mid_task.add(len(self._turns) - 1)
        elif text:
            self._said[role].append(text)

    def tool_returned(self) -> None:
        """What the user says from here to the model's next message is said in mid-task."""
        self._follows_a_result, self._new_pictures = True, 0

    def aside(self, text: str) -> None:
        """Words that may ask for something, yet do not take the place of the user's request."""
        is_alone = self._is_new_turn or len(self._turns) - 1 in self._asides
        self.say("user", text)
        if is_alone:
            self._asides.add(len(self._turns) - 1)

    def unknown(self, part: Node, kind: str, role: Role) -> None:
        """A type that came after this version: its words are read, and the rest is unseen."""
        if len(self._unknown) < _MOST_UNKNOWN:
            self._unknown.setdefault(kind[:40], UnknownPart(part.path, kind[:40]))
        texts, is_all = words_in(part.value)
        if role != "user":
            self.say(role, "\n".join(texts))
        elif texts:
            self.aside("\n".join(texts))
        if texts and is_all:
            return
        if role == "model":  # More likely a signature than an image.
            self.stored(part.path)
        else:
            self.unseen(part.path)

    def reads_links(self, name: str) -> None:
        """A tool of the upstream's opens URLs. Call it once the messages have been read."""
        asked = [text for turn in self._turns for text in turn]
        links = (found[0] for text in asked for found in _LINK.finditer(text))
        if image := next(filter(_IMAGE_FILE.search, links), None):
            self.unseen(name, image)
        elif any(map(_LINK.search, (*asked, *self._said["system"], *self._said["tool"]))):
            self.stored(name)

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

    def refer(self, name: str, uri: str, media_type: str = "") -> None:
        """A field that never holds bare base64, so what is not a URL names an upstream's file."""
        if "://" in uri[:20] or _DATA_URL.match(uri):
            self.show(name, uri, media_type)
        else:
            self.has_audio |= media_type.lower().startswith("audio/")
            self.unseen(name, uri)

    def unseen(self, name: str, reference: str = "") -> None:
        """Content that the gate cannot look at, and that may show a person."""
        self.add(Picture.unseen(name, reference))

    def stored(self, name: str, reference: str = "", *, is_media: bool = False) -> None:
        """What only the upstream holds or will fetch, and may be text. It all counts as one."""
        if not self._has_stored:
            self.unseen(name, reference)
        self._has_stored = True
        self._has_stored_media |= is_media

    def add(self, picture: Picture) -> None:
        self._new_pictures += 1
        self._limits.check_images(self._new_pictures)
        self._has_dropped_pictures |= len(self._pictures) == self._pictures.maxlen
        self._pictures.append(picture)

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
            mid_task=frozenset(len(earlier) - turn for turn in self._mid_task | self._asides),
            unknown=tuple(self._unknown.values()),
            is_only_stored=(
                self._has_stored
                and not self._has_stored_media
                and len(self._pictures) == 1
                and not self._has_dropped_pictures
            ),
        )
