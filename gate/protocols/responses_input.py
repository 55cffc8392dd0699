"""Reads the input items and hosted tools of a request to OpenAI's Responses."""

from gate.protocols.conversation import Conversation, Role, role_of
from gate.protocols.loose import at, items_at, text_in
from gate.protocols.messages import read_content, read_part
from gate.protocols.node import Node
from gate.protocols.replies import all_words

REFUSAL_ITEM = "msg_gate_"

_MODELS_OWN = frozenset(
    {
        *("reasoning", "program", "function_call", "custom_tool_call", "computer_call"),
        *("file_search_call", "web_search_call", "tool_search_call", "code_interpreter_call"),
        *("image_generation_call", "shell_call", "local_shell_call", "apply_patch_call"),
        *("mcp_call", "mcp_list_tools", "mcp_approval_request", "clock_call", "multi_agent_call"),
        *("video_metadata_call", "video_read_call"),
    }
)
_WITH_PARTS = ("function_call_output", "custom_tool_call_output", "multi_agent_call_output")
_VIDEOS = ("video_metadata_call_output", "video_read_call_output")
_FROM_A_TOOL = frozenset(
    {
        *(*_WITH_PARTS, *_VIDEOS, "computer_call_output", "program_output", "clock_call_output"),
        *("shell_call_output", "local_shell_call_output", "apply_patch_call_output"),
        *("tool_search_output", "mcp_approval_response"),
    }
)
_SETTINGS = (
    "additional_tools",
    "compaction_trigger",
    "configuration_update",
    "current_time_reminder",
    "reasoning_deadline",
)
_STORED = ("item_reference", "compaction")


def read_item(item: Node, conversation: Conversation) -> None:
    if item.is_text:
        conversation.say("user", item.text)
        return
    kind, role = item["type"].text, item["role"].text
    if kind == "message" or (role and (not kind or item["content"])):
        read_content(item["content"], role_of(item["role"].required().text), conversation)
    elif kind in _STORED or (item["id"] and not kind):
        conversation.say("model")  # Clients send their own messages whole.
        if not item["id"].text.startswith(REFUSAL_ITEM):
            conversation.stored(item.path, item["id"].text)
    elif kind == "agent_message":  # Another agent may set a task, or report on one.
        conversation.tool_returned()
        read_content(item["content"], "user", conversation)
    elif kind in _FROM_A_TOOL:
        _read_result(item, kind, conversation)
    elif kind in _MODELS_OWN:
        _read_call(item, kind, conversation)
    elif kind not in _SETTINGS:
        conversation.unknown(item, kind, _likely_role(kind, role))


def read_tool(tool: Node, conversation: Conversation) -> None:
    """What a hosted tool may show the model."""
    if "image" in items_at(tool.value, "search_content_types"):
        conversation.stored(tool.path)
    for holder in at(tool.value, "container") + at(tool.value, "environment"):
        if items_at(holder, "file_ids"):
            conversation.stored(tool.path, is_media=True)
        elif text_in(holder, "container_id") or text_in(tool.value, "container"):
            conversation.stored(tool.path)


def _read_result(item: Node, kind: str, conversation: Conversation) -> None:
    conversation.tool_returned()
    output = item["output"]
    if kind == "computer_call_output":
        read_part(output, "tool", conversation)
    elif kind in _VIDEOS:
        conversation.stored(item.path, is_media=True)
    elif kind in _WITH_PARTS or output.is_text:
        read_content(output, "tool", conversation)
    else:
        conversation.say("tool", all_words([output.value, item["result"].value]))


def _read_call(item: Node, kind: str, conversation: Conversation) -> None:
    """A call of a hosted tool holds its results too."""
    conversation.say("model")
    if kind == "image_generation_call":
        conversation.show(item.path, item["result"].text)
    elif kind == "mcp_call":
        conversation.say("tool", all_words(item["output"].value))
    for result in (*item["outputs"].each(), *item["results"].each()):
        if text_in(result.value, "type") in ("image", "image_result"):
            conversation.refer(result.path, result["image_url"].text or result["url"].text)
        else:
            conversation.say("tool", all_words(result.value))


def _likely_role(kind: str, role: str) -> Role:
    if kind.endswith(("_output", "_result")):
        return "tool"
    return "model" if kind.endswith("_call") else role_of(role)
