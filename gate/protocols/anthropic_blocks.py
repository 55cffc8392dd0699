"""Reads the content blocks and server tools of a request to Anthropic's Messages."""

from gate.protocols.conversation import Conversation, Role, role_of
from gate.protocols.node import Node

_NOTHING_TO_READ = frozenset(
    {
        *("tool_use", "server_tool_use", "mcp_tool_use", "redacted_thinking", "fallback"),
        *("tool_reference", "tool_addition", "tool_removal", "mcp_tool_listing", "browser_state"),
        *("web_search_result", "tool_search_tool_search_result", "advisor_redacted_result"),
        "text_editor_code_execution_create_result",
        "text_editor_code_execution_str_replace_result",
    }
)
# Their `content` is text or more blocks.
_RESULTS = frozenset(
    {
        *("tool_result", "mcp_tool_result", "search_result", "advisor_tool_result"),
        *("web_search_tool_result", "web_fetch_tool_result", "web_fetch_result"),
        *("code_execution_tool_result", "code_execution_result", "encrypted_code_execution_result"),
        *("bash_code_execution_tool_result", "bash_code_execution_result"),
        *("text_editor_code_execution_tool_result", "tool_search_tool_result"),
    }
)
_FILES = ("code_execution_output", "bash_code_execution_output")


def read_conversation(body: Node, conversation: Conversation) -> None:
    _read_blocks(body["system"], "system", conversation)
    for message in body["messages"].required():
        role = role_of(message["role"].required().text)
        if role == "model":
            conversation.say(role)
        elif role == "tool" or _has_a_result(message["content"]):
            conversation.tool_returned()
        _read_blocks(message["content"], role, conversation)
    if body["container"]:
        conversation.stored("container")
    for tool in body["tools"].each():
        if isinstance(tool.value, dict) and str(tool.value.get("type")).startswith("web_fetch"):
            conversation.reads_links(tool.path)


def _has_a_result(content: Node) -> bool:
    return not content.is_text and any(
        block["type"].text.endswith("tool_result") for block in content
    )


def _read_blocks(content: Node, role: Role, conversation: Conversation) -> None:
    """A user's message that holds only tool results is no turn of the user's."""
    if content.is_text:
        conversation.say(role, content.text)
        return
    for block in content.each():
        kind = block["type"].required().text
        if kind in ("text", "thinking"):
            conversation.say(role, block[kind].text)
        elif kind in ("image", "document"):
            if role == "user":
                conversation.say(role)
            _read_source(block, conversation)
        elif kind in _RESULTS:
            conversation.say("tool", block["stdout"].text)
            _read_blocks(block["content"], "tool", conversation)
        elif kind == "advisor_result":
            conversation.say("tool", block["text"].text)
        elif kind == "text_editor_code_execution_view_result":
            if block["file_type"].text == "text":
                conversation.say("tool", block["content"].text)
            else:
                conversation.unseen(block.path)
        elif kind in _FILES:
            conversation.unseen(block.path, block["file_id"].text)
        elif kind in ("container_upload", "compaction"):
            conversation.stored(block.path, is_media=kind == "container_upload")
        elif kind not in _NOTHING_TO_READ and kind.removesuffix("_error") not in _RESULTS:
            conversation.unknown(block, kind, role)


def _read_source(block: Node, conversation: Conversation) -> None:
    source = block["source"].required()
    kind = source["type"].text
    if block["type"].text == "document":
        for key in ("title", "context"):
            conversation.say("tool", block[key].text)
    if kind == "text":
        conversation.say("tool", source["data"].text)
    elif kind == "content":
        _read_blocks(source["content"], "tool", conversation)
    elif kind == "base64":
        conversation.show(block.path, source["data"].required().text, source["media_type"].text)
    elif kind == "url" and block["type"].text == "image":
        conversation.show(block.path, source["url"].required().text)
    elif kind in ("url", "file"):
        conversation.unseen(block.path, source["url"].text or source["file_id"].text)
    else:
        conversation.unknown(source, kind, "tool")
