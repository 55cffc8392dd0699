"""What the localizers' protocols share: phrases and images in, and an error for a refusal."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

from gate.errors import RequestTooLargeError
from gate.policies.endpoints import Endpoint
from gate.policies.schema import Task
from gate.protocols.base import Call, Protocol, Refusal, Reply
from gate.protocols.conversation import Conversation
from gate.request import Request

MAX_LABELS = 2000


@dataclass
class LocalizerCall(Call):
    request: Request
    protocol: Protocol
    answers_in_words = False

    def refusal(self, refusal: Refusal) -> Reply:
        """An empty result would read as "nothing there", which a refusal must never imply."""
        return self.protocol.error(400, refusal.message, refusal.decision.category or "")


class Localizer(Protocol):
    """`endpoint` is the policy's entry for the path, if it has one."""

    task: ClassVar[Task] = "detect"

    def __init__(self, endpoint: Endpoint | None = None) -> None:
        self.endpoint = endpoint or Endpoint.model_construct()

    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        return {"error": message}

    def _request(
        self, labels: Iterable[str], conversation: Conversation, task: Task | None = None
    ) -> Request:
        distinct = tuple(dict.fromkeys(filter(None, map(str.strip, labels))))
        if len(distinct) > MAX_LABELS:
            raise RequestTooLargeError(f"The request has more than {MAX_LABELS:,} labels.")
        return Request(
            prompt="\n".join(distinct),
            task=self.endpoint.task or task or self.task,
            sought=distinct if len(distinct) > 1 else (),
            is_a_list=len(distinct) > 1,
            pictures=tuple(conversation.pictures),
            protocol=self.name,
        )
