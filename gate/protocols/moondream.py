"""Moondream's detect, point, segment, query and caption."""

from collections.abc import Iterator

from gate.policies.schema import Task
from gate.protocols import json_body
from gate.protocols.base import Call, Incoming, Refusal, Reply, with_guidance
from gate.protocols.conversation import Conversation
from gate.protocols.localizer import Localizer, LocalizerCall
from gate.protocols.node import Node
from gate.protocols.replies import HOLD, Object, Piece, text_at
from gate.request import Request


class QueryCall(Call):
    """`field` is the one that holds the reply's words."""

    def __init__(self, request: Request, body: Node, field: str) -> None:
        self.request = request
        self.streams = body["stream"].flag
        self._body = body
        self._field = field

    def refusal(self, refusal: Refusal) -> Reply:
        if self.streams:
            return self.stream([{"chunk": refusal.text}, {"completed": True}])
        request_id = f"gate-{refusal.decision.id}"
        return Reply.json({self._field: refusal.message, "request_id": request_id})

    def steered(self, guidance: str) -> bytes | None:
        if not self.request.prompt:
            return None
        question = with_guidance(guidance, self.request.prompt)
        return json_body.dump(self._body.changed("question", question))

    def pieces(self, content: Object) -> Iterator[Piece]:
        yield Piece("text", text_at(content, self._field) + text_at(content, "chunk"))
        yield Piece("reasoning", text_at(content, "reasoning", "text"), "reasoning")
        if content.get("completed"):
            yield HOLD


class Moondream(Localizer):
    name = "moondream"
    paths = "/v1/(detect|point|segment|query|caption)$"
    key_headers = ("x-moondream-auth",)

    def read(self, incoming: Incoming) -> Call:
        body, conversation = incoming.json(), Conversation(incoming.limits)
        skill = incoming.path.rstrip("/").rpartition("/")[2]
        if (image := body["image_url"]) or skill != "query":
            conversation.show(image.path, image.required().text)
        if skill in ("query", "caption"):
            conversation.say("user", body["question"].required().text if skill == "query" else "")
            field = "answer" if skill == "query" else "caption"
            return QueryCall(conversation.request(self.name), body, field)
        # Detect and point can answer with an empty list. Segment always gives a mask.
        task: Task = "locate" if skill == "segment" else "detect"
        return LocalizerCall(
            self._request([body["object"].required().text], conversation, task), self
        )
