"""OpenAI-style messages and content parts, with the forms that other servers add to them."""

from gate.protocols.conversation import Conversation, Role, role_of
from gate.protocols.node import Node

_TEXT_KEYS = ("text", "refusal", "thinking")
_TEXT_TYPES = (*_TEXT_KEYS, "input_text", "output_text", "reasoning", "reasoning_text")
# The keys that hold media, and what they hold unless its bytes say otherwise.
_MEDIA_KEYS = {
    "image_url": "image/",
    "input_audio": "audio/",
    "audio_url": "audio/",
    "video_url": "video/",
    "input_video": "video/",
}
_OPAQUE_KEYS = ("file", "file_id", "file_url", "file_data", "frames", "image_pil", "image_embeds")
_OTHER_TYPES = (
    "input_image",
    "input_file",
    "input_video_reference",
    "computer_screenshot",
    "audio_embeds",
    "video",
)
# Anthropic's blocks, which gateways take in OpenAI's messages too.
_NOTHING_TO_READ = ("tool_use", "tool_reference", "redacted_thinking")
_WORDLESS = (*_NOTHING_TO_READ, "tool_result", "encrypted_content")
_TYPES = frozenset(("", *_TEXT_TYPES, *_MEDIA_KEYS, *_OPAQUE_KEYS, *_OTHER_TYPES, *_WORDLESS))


def read_messages(messages: Node, conversation: Conversation) -> None:
    if not messages.required():
        raise messages.error("must hold at least one message")
    for message in messages:
        message.forbid("parts")
        read_content(message["content"], role_of(message["role"].required().text), conversation)


def read_content(content: Node, role: Role, conversation: Conversation) -> None:
    if not isinstance(content.value, str | list | None):
        raise content.error("must be a string, a list of parts or null")
    conversation.say(role)
    if role == "tool":
        conversation.tool_returned()
    for part in content.each():
        if part.is_text:
            conversation.say(role, part.text)
        else:
            read_part(part, role, conversation)


def read_part(part: Node, role: Role, conversation: Conversation) -> None:
    """Every role can carry images, and a part's keys count whatever its type says."""
    part.forbid("prompt_embeds")
    if (kind := part["type"].text) not in _TYPES:
        conversation.unknown(part, kind, role)
        return
    if kind == "tool_result":
        read_content(part["content"], "tool", conversation)
    elif kind == "encrypted_content":
        conversation.stored(part.path)
    texts = [part[key] for key in _TEXT_KEYS if part[key].value is not None]
    for text in texts if role != "model" else ():
        conversation.say(role, text.text)
    if part["uuid"]:  # vLLM shows the model whatever it has cached under this name.
        conversation.unseen(part.path, str(part["uuid"].value))
        return

    sources = [(source, label) for key, label in _MEDIA_KEYS.items() if (source := part[key])]
    for source, label in sources:
        for held in (source,) if source.is_text else _held_by(source):
            conversation.show(part.path, held.text, label)
    if kind == "audio_embeds" or part["audio_embeds"]:
        conversation.has_audio = True
    elif opaque := next(filter(None, (part[key] for key in _OPAQUE_KEYS)), None):
        conversation.unseen(part.path, opaque.text if opaque.is_text else "")
    elif not sources and kind in ("image_url", "input_image"):
        raise part["image_url"].error("is required")
    elif not sources and _MEDIA_KEYS.get(kind) == "audio/":
        conversation.has_audio = True
    elif not sources and kind not in (*_TEXT_TYPES, *_WORDLESS) and (kind or not texts):
        conversation.unseen(part.path)


def _held_by(source: Node) -> list[Node]:
    return [held for held in (source["url"], source["data"]) if held] or [source["url"].required()]
