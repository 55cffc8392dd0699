"""LiteLLM's generic guardrail hook."""

from dataclasses import dataclass, replace

from gate.decision import Decision
from gate.pictures import Picture
from gate.protocols.base import Incoming, with_guidance
from gate.protocols.conversation import Conversation
from gate.protocols.loose import items, text_in
from gate.protocols.messages import read_messages
from gate.protocols.outputs import of_tools
from gate.request import Request

NAME = "litellm"
PASSED: dict[str, object] = {"action": "NONE"}


@dataclass(frozen=True)
class Hook:
    request: Request
    texts: list[str]
    key_digest: str = ""  # The SHA-256 of the virtual key that LiteLLM's own caller used.

    def answer(self, decision: Decision) -> dict[str, object]:
        """The hook can change a text but not add one, so the user's turn takes the guidance."""
        if decision.refused:
            return blocked(decision.message or "")
        own = [
            i for i, text in enumerate(self.texts) if text and self.request.prompt.endswith(text)
        ]
        if decision.action != "steer" or not own:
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
    tools = body["tools"]  # The hook is shown neither the tool choice nor the output schema.
    fields = of_tools(items([tools.value]))
    request = replace(
        conversation.request(NAME, has_tools=bool(tools), fields=fields, body=body),
        user=text_in(body.fields, "request_data", "user_api_key_end_user_id"),
        request_id=text_in(body.fields, "litellm_call_id"),
    )
    return Hook(request, texts, text_in(body.fields, "request_data", "user_api_key_hash"))


def _has_source(picture: Picture) -> bool:
    return picture.is_visible or bool(picture.url)
