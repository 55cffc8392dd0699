"""LiteLLM's generic guardrail hook."""

from dataclasses import dataclass, replace

from gate.classifiers.inputs import MAX_TEXT
from gate.decision import Decision
from gate.pictures import Picture
from gate.policies.schema import Policy, Task
from gate.protocols.base import Incoming, with_guidance
from gate.protocols.conversation import Conversation
from gate.protocols.loose import items, text_in
from gate.protocols.messages import read_messages
from gate.protocols.node import Node
from gate.protocols.outputs import of_tools
from gate.request import Request

NAME = "litellm"
PASSED: dict[str, object] = {"action": "NONE"}

_ENVELOPE = 4096  # Bytes that a body may have besides its texts, without holding an image.
_ESCAPED = 6  # The most bytes that JSON takes for a character.


@dataclass(frozen=True)
class Hook:
    request: Request
    texts: list[str]
    key_digest: str = ""  # The SHA-256 of the virtual key that LiteLLM's own caller used.
    takes_guidance: bool = True  # If not, the texts may be ones to embed, speak or draw.

    def request_under(self, policy: Policy) -> Request:
        """A judge is not asked beside an unseen image, and a mere guess must not silence it."""
        is_a_guess = self.request.is_only_stored
        return replace(self.request, pictures=()) if is_a_guess and policy.judge else self.request

    def answer(self, decision: Decision) -> dict[str, object]:
        """The hook can change a text but not add one, so the user's turn takes the guidance."""
        if decision.refused:
            return blocked(decision.message or "")
        own = [
            i for i, text in enumerate(self.texts) if text and self.request.prompt.endswith(text)
        ]
        if decision.action != "steer" or not (own and self.takes_guidance):
            return PASSED
        texts = list(self.texts)
        texts[own[-1]] = with_guidance(texts[own[-1]], decision.message or "")
        return {"action": "GUARDRAIL_INTERVENED", "texts": texts}


def blocked(reason: str) -> dict[str, object]:
    return {"action": "BLOCKED", "blocked_reason": reason}


def read_hook(incoming: Incoming) -> Hook | None:
    """None for a model's reply, which LiteLLM sends without the request that it answers."""
    body, conversation = incoming.json(), Conversation(incoming.limits)
    if body["input_type"].text == "response":
        return None
    texts = [each.text for each in body["texts"]]
    if body["structured_messages"]:
        read_messages(body["structured_messages"], conversation)
    else:
        for text in texts:
            conversation.say("user", text)
    if not any(map(_has_source, conversation.pictures)):
        for image in body["images"]:
            conversation.show(image.path, image.text)
    task, takes_guidance = _infer_what_is_withheld(body, texts, conversation)
    tools = body["tools"]  # The hook is shown neither the tool choice nor the output schema.
    fields = of_tools(items([tools.value]))
    request = replace(
        conversation.request(NAME, task=task, has_tools=bool(tools), fields=fields, body=body),
        user=text_in(body.fields, "request_data", "user_api_key_end_user_id"),
        request_id=text_in(body.fields, "litellm_call_id"),
    )
    key_digest = text_in(body.fields, "request_data", "user_api_key_hash")
    return Hook(request, texts, key_digest, takes_guidance)


def _infer_what_is_withheld(
    body: Node, texts: list[str], conversation: Conversation
) -> tuple[Task, bool]:
    """LiteLLM names no route, and leaves out some images. Its caller's headers are the only clue.

    Returns the task, and whether the texts are surely for a model that takes guidance.
    """
    headers = {name.lower(): str(value) for name, value in body["request_headers"].fields.items()}
    messages, length = body["structured_messages"], sum(map(len, texts))
    if conversation.pictures or not texts or not (messages or headers):  # Or there is no clue.
        return "chat", True
    if not messages and headers.get("content-type", "").startswith("multipart/"):
        conversation.unseen("image")
        return "edit", True
    if messages:
        # Only a client that sends the history itself is sure not to continue a stored response.
        has_history = any(each["role"].text == "assistant" for each in messages)
        if ("anthropic-version" in headers or not has_history) and length <= MAX_TEXT:
            conversation.stored("structured_messages")
        return "chat", True
    if "x-stainless-lang" in headers:  # OpenAI's SDK, so not Gemini: embeddings, speech or such.
        return "chat", False
    size = headers.get("content-length", "")[:12]
    if size.isdecimal() and int(size) > _ENVELOPE + _ESCAPED * length + len(
        str(body["tools"].value)
    ):
        conversation.unseen("contents")
        return "chat", True
    if length <= MAX_TEXT:
        conversation.stored("contents")
    return "chat", any(name.startswith("x-goog-") for name in headers)


def _has_source(picture: Picture) -> bool:
    return picture.is_visible or bool(picture.url)
