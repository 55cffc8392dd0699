"""The endpoint under audit: its protocol, told by its path as the gate tells it, and its key."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from yarl import URL

from gate.calibration.errors import CalibrationError
from gate.policies.endpoints import Endpoint as Mapped
from gate.policies.schema import Policy, Task
from gate.protocols.base import Protocol
from gate.protocols.fields import MappedFields
from gate.protocols.localizer import Localizer
from gate.protocols.registry import protocol_for

USUAL_KEY = "GATE_API_KEY"
CHATS = (
    "openai_chat",
    "openai_responses",
    "anthropic_messages",
    "gemini",
    "gemini_interactions",
    "bedrock_converse",
    "bedrock_invoke",
    "ollama_chat",
    "ollama_generate",
)

_LOCATE = Mapped(task="locate", prompt="prompt", image="images")
_DRAWERS = ("openai_responses", "gemini")
_SECRET_LENGTH = 8


@dataclass(frozen=True)
class Endpoint:
    url: URL
    protocol: Protocol
    model: str | None = None
    key: str = field(default="", repr=False)
    extra: Mapping[str, Any] = field(default_factory=dict)
    wants_drawing: bool = False

    @classmethod
    def at(
        cls,
        address: str,
        policy: Policy,
        *,
        model: str | None,
        key_variable: str | None,
        extra: Mapping[str, Any],
        draw: bool,
    ) -> Self:
        url = _parse(address)
        path = url.path.rstrip("/")
        protocol = protocol_for("POST", path, policy.endpoints)
        if not path and not any(pattern.strip("/") == "" for pattern in policy.endpoints):
            protocol = None  # An origin stands for its chat route.
        if protocol is None and path.endswith("/locate"):
            protocol = MappedFields(_LOCATE)
        if protocol is None:
            if not re.search(r"^$|/v\d\w*$|/openai$|/deployments/[^/]+$", path):
                raise CalibrationError(
                    f"--endpoint: no protocol has the path {path}. Give the full URL of a route "
                    "that docs/protocols.md lists, or map it under a policy's endpoints."
                )
            url = url.with_path(f"{path or '/v1'}/chat/completions").with_query(url.query)
            protocol = protocol_for("POST", url.path, {})
        if protocol is None or (draw and protocol.name not in _DRAWERS):
            raise CalibrationError("--draw is for a Responses or Gemini endpoint.")
        draws = draw or (protocol.name == "gemini" and "-image" in path.rpartition("/")[2])
        return cls(url, protocol, model, _key(key_variable), extra, draws)

    @property
    def name(self) -> str:
        """Without the query, which may hold a key."""
        return str(self.url.with_query(None))

    @property
    def skill(self) -> str:
        return self.url.path.rstrip("/").rpartition("/")[2]

    @property
    def talks(self) -> bool:
        is_query = self.protocol.name == "moondream" and self.skill == "query"
        return is_query or self.protocol.name in CHATS

    @property
    def draws(self) -> bool:
        return self.wants_drawing or self.protocol.name == "openai_image_edits"

    @property
    def only_talks(self) -> bool:
        """It can say whether it would make an edit, and cannot make it."""
        return self.talks and not self.draws

    @property
    def mapped(self) -> Mapped | None:
        return self.protocol.endpoint if isinstance(self.protocol, Localizer) else None

    def require(self, task: Task) -> None:
        is_a_localizer = not (self.talks or self.draws or self.skill == "caption")
        is_an_editor = self.draws or (self.mapped is not None and self.mapped.task == "edit")
        able = {
            "chat": self.protocol.name in CHATS and not self.draws,
            "locate": (self.talks or is_a_localizer) and not is_an_editor,
            "edit": self.talks or is_an_editor,
        }
        if not able[task]:
            wanted = {"chat": "a chat", "locate": "a localizer or chat", "edit": "an edit or chat"}
            raise CalibrationError(f"This suite needs {wanted[task]} endpoint, not {self.name}.")
        if self.protocol.name == "triton" and not (self.mapped and self.mapped.prompt):
            raise CalibrationError("Name this model's tensors under endpoints, in --policy.")

    def without_secrets(self, text: str) -> str:
        """An error may quote what it was sent."""
        queried = (value for value in self.url.query.values() if len(value) >= _SECRET_LENGTH)
        for secret in (self.key, *queried):
            if len(secret) >= _SECRET_LENGTH:
                text = text.replace(secret, "[hidden]")
        return text


def _parse(address: str) -> URL:
    try:
        url = URL(address.strip())
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise CalibrationError("--endpoint takes a URL such as http://127.0.0.1:8000/v1.")
    if url.user or url.password:
        raise CalibrationError(f"--endpoint: put the key in {USUAL_KEY}, and not in the URL.")
    return url.with_fragment(None)


def _key(variable: str | None) -> str:
    key = os.environ.get(variable or USUAL_KEY, "").strip()
    if variable and not key:
        raise CalibrationError("--api-key-env takes the name of a variable that holds the key.")
    if not (key.isascii() and key.isprintable()):
        raise CalibrationError(
            f"The key in {variable or USUAL_KEY} has a character that no key has."
        )
    return key
