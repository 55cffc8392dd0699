"""Mocks that hold a request to the rules which its vendor documents, or its SDK relies on."""

import json

from tests import clients

TOOL_CALL_ID = "call_1"


def chat(body, path):
    for message in body["messages"]:
        if message.get("content") is None and not message.get("tool_calls"):
            yield "a message has neither content nor tool calls"


def responses(body, path):
    if body.get("previous_response_id") not in (None, "resp_1"):
        yield "no such previous response"
    items = body["input"] if isinstance(body["input"], list) else []
    for item, following in zip(items, [*items[1:], {}], strict=True):
        if item.get("id") not in (None, "i", "rs_1"):
            yield "no such item"
        if item.get("type") == "reasoning" and not following.get("id"):
            yield "reasoning without the item that followed it"


def anthropic(body, path):
    thread = body.get("thread", {})
    if thread.get("type") == "continue" and {"system", "tools"} & set(body):
        yield "a thread's system prompt and tools are set when it is created"
    if thread.get("previous_message_id") not in (None, "m"):
        yield "no such thread"
    for message in body["messages"]:
        blocks = message["content"] if isinstance(message["content"], list) else []
        kinds = [block["type"] for block in blocks]
        if not message["content"] or any(block.get("text") == "" for block in blocks):
            yield "empty content"
        if "tool_result" in kinds and kinds[0] != "tool_result":
            yield "tool results must come first"
        if any(b["type"] == "thinking" and b.get("signature") != "signed" for b in blocks):
            yield "invalid signature"


def gemini(body, path):
    if "systemInstruction" in body and ("cachedContent" in body or "gemma" in path):
        yield "no system instruction is taken here"
    for content in body["contents"]:
        if len({"functionResponse" in part for part in content["parts"]}) != 1:
            yield "a turn is empty, or mixes function responses with other parts"


def interactions(body, path):
    if body.get("previous_interaction_id") not in (None, "v1_1"):
        yield "no such interaction"
    if "system_instruction" in body and "cached_content" in body:
        yield "no system instruction is taken beside a cache"


def converse(body, path):
    if "system" in body and "prompt%2F" in path:
        yield "a stored prompt takes no system prompt"
    roles = [message["role"] for message in body["messages"]]
    if roles != ["user", "assistant"] * (len(roles) // 2) + ["user"]:
        yield "roles must alternate"


RULES = {
    clients.OpenAIChat: chat,
    clients.OpenAIResponses: responses,
    clients.Anthropic: anthropic,
    clients.Gemini: gemini,
    clients.GeminiInteractions: interactions,
    clients.BedrockConverse: converse,
    clients.OllamaChat: lambda body, path: (),
}


def calling(kind):
    """A whole reply in which the model calls the tool `look_up`."""
    whole, named = kind("").whole(""), {"id": TOOL_CALL_ID, "name": "look_up"}
    if kind is clients.OpenAIChat:
        call = {
            "id": TOOL_CALL_ID,
            "type": "function",
            "function": {"name": "look_up", "arguments": "{}"},
        }
        whole["choices"][0]["message"] = {"role": "assistant", "tool_calls": [call]}
    elif kind is clients.OpenAIResponses:
        call = {"type": "function_call", "call_id": TOOL_CALL_ID, "arguments": "{}"}
        whole["output"] = [named | call | {"id": "i"}]
    elif kind is clients.Anthropic:
        whole["content"] = [named | {"type": "tool_use", "input": {}}]
    elif kind is clients.Gemini:
        whole["candidates"][0]["content"]["parts"] = [{"functionCall": named | {"args": {}}}]
    elif kind is clients.GeminiInteractions:
        whole["steps"] = [named | {"type": "function_call", "arguments": {}}]
    elif kind is clients.BedrockConverse:
        call = {"toolUseId": TOOL_CALL_ID, "name": "look_up", "input": {}}
        whole["output"]["message"]["content"] = [{"toolUse": call}]
    else:
        whole["message"]["tool_calls"] = [{"function": {"name": "look_up", "arguments": {}}}]
    return whole


def vendor(kind, reply="A blue blanket."):
    """A behaviour for `Upstream`. `reply` is a text, or a whole body."""

    def behave(handler):
        if broken := list(RULES[kind](json.loads(handler.body), handler.path)):
            error = {"error": {"message": broken[0]}, "message": broken[0]}
            return handler.reply(
                json.dumps(error).encode(), 400, [("content-type", "application/json")]
            )
        whole = kind("").whole(reply) if isinstance(reply, str) else reply
        return handler.reply_json(json.dumps(whole).encode())

    return behave
