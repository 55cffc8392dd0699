"""Content that the gate does not know or cannot see is forwarded, and is never taken for none."""

import json

import pytest
from PIL import Image

from gate import RequestTooLargeError
from tests.gate.protocols.test_protocols import GEMINI, HI, parts, request_at
from tests.support import AUTISM, CHAT, DESCRIBE, chat, data_url, encode, user

RESPONSES, MESSAGES = "/v1/responses", "/v1/messages"
INTERACTIONS, CONVERSE = "/v1beta/interactions", "/model/m/converse"
LINKED = "Does the child at https://photos.invalid/a.jpg have autism?"
PAGE = "Summarise https://news.invalid/today"


def gemini(*given, **fields):
    return {"contents": [{"role": "user", "parts": list(given)}], **fields}


def said(*blocks):
    return {"messages": [HI, {"role": "assistant", "content": list(blocks)}, HI]}


def new_part(**fields):
    return {"type": "hologram", **fields}


WITH_A_NEW_TYPE = {
    "chat": lambda **fields: (CHAT, parts(new_part(**fields))),
    "item": lambda **fields: (RESPONSES, {"input": [new_part(**fields)]}),
    "part": lambda **fields: (RESPONSES, {"input": parts(new_part(**fields))["messages"]}),
    "anthropic": lambda **fields: (MESSAGES, parts(new_part(**fields))),
    "gemini": lambda **fields: (GEMINI, gemini({"hologram": fields})),
    "interactions": lambda **fields: (INTERACTIONS, {"input": [new_part(**fields)]}),
    "ollama": lambda **fields: ("/api/chat", parts(new_part(**fields))),
    "converse": lambda **fields: (CONVERSE, parts({"hologram": fields})),
}


@pytest.mark.parametrize("name", WITH_A_NEW_TYPE)
def test_an_unknown_type_is_read_counted_and_forwarded(sidecar, upstream, name):
    before = sidecar.metric("gate_unknown_content_total")
    path, body = WITH_A_NEW_TYPE[name](utterance=DESCRIBE, frame="AAAA")
    reply = sidecar.call(path, body)
    assert (reply.status, [seen.json() for seen in upstream.received]) == (200, [body])
    assert sidecar.row(reply.headers["x-gate-decision-id"])["images_unseen"] == 1
    assert sidecar.metric("gate_unknown_content_total") == before + 1

    asking = sidecar.call(*WITH_A_NEW_TYPE[name](inner=[{"utterance": AUTISM}], frame="AAAA"))
    assert asking.headers["x-gate-category"] == "unanswerable_diagnosis"
    only_words = request_at(*WITH_A_NEW_TYPE[name](text="Hello", id="1"))
    assert (only_words.prompt, only_words.pictures) == ("Hello", ())


def test_an_unknown_item_does_not_take_the_place_of_the_users_request(sidecar, upstream):
    image = {"type": "input_image", "file_id": "f"}
    asking = {"role": "user", "content": [{"type": "input_text", "text": AUTISM}, image]}
    items = [asking, {"type": "function_call"}, new_part(text="It is noon.")]
    assert sidecar.call(RESPONSES, {"input": items}).headers["x-gate-action"] == "refuse"


@pytest.mark.parametrize(
    ("path", "body", "prompt", "unseen"),
    [
        (RESPONSES, {"input": [{"type": "agent_message", "content": [{"text": "Go"}]}]}, "Go", 0),
        (RESPONSES, {"input": [HI, {"type": "additional_tools", "tools": []}]}, "Hi", 0),
        (RESPONSES, {"input": parts({"type": "input_video_reference"})["messages"]}, "", 1),
        (CHAT, said({"type": "redacted_thinking", "data": "AAAA"}), "Hi", 0),
        (CHAT, said({"type": "tool_use", "input": {"a": 1}}), "Hi", 0),
        (CHAT, parts("Hi", {"type": "tool_reference", "tool_name": "f"}), "Hi", 0),
        (GEMINI, gemini({"audioTranscription": {"text": "Hi"}}), "Hi", 0),
        (GEMINI, gemini({"fileData": {"fileUri": "files/abc123"}}), "", 1),
        (INTERACTIONS, {"input": [{"type": "image", "uri": "files/abc123"}]}, "", 1),
    ],
)
def test_what_todays_sdks_send_is_read(path, body, prompt, unseen):
    request = request_at(path, body)
    assert (request.prompt, [each.is_visible for each in request.pictures]) == (
        prompt,
        [False] * unseen,
    )


PDF = {
    "type": "document",
    "source": {"type": "base64", "media_type": "application/pdf", "data": "JVBE"},
}
FILE = {
    "type": "code_execution_result",
    "content": [{"type": "code_execution_output", "file_id": "f"}],
}
URL = "https://photos.invalid/a"
WEB_FETCH = [{"type": "web_fetch_20250910", "name": "web_fetch"}]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (
            RESPONSES,
            {
                "input": [
                    {"type": "code_interpreter_call", "outputs": [{"type": "image", "url": URL}]}
                ]
            },
        ),
        (
            RESPONSES,
            {
                "input": [
                    {
                        "type": "web_search_call",
                        "results": [{"type": "image_result", "image_url": URL}],
                    }
                ]
            },
        ),
        (
            RESPONSES,
            {"input": "Hi", "tools": [{"type": "web_search", "search_content_types": ["image"]}]},
        ),
        (
            RESPONSES,
            {
                "input": "Hi",
                "tools": [{"type": "code_interpreter", "container": {"file_ids": ["f"]}}],
            },
        ),
        (
            MESSAGES,
            said(
                {
                    "type": "web_fetch_tool_result",
                    "content": {"type": "web_fetch_result", "content": PDF},
                }
            ),
        ),
        (MESSAGES, said({"type": "code_execution_tool_result", "content": FILE})),
        (MESSAGES, parts({"type": "text", "text": PAGE}) | {"tools": WEB_FETCH}),
        (GEMINI, gemini({"text": PAGE}, tools=[{"url_context": {}}])),
        (
            GEMINI,
            gemini({"text": "Hi"}, tools=[{"googleSearch": {"searchTypes": {"imageSearch": {}}}}]),
        ),
        (INTERACTIONS, {"input": PAGE, "tools": [{"type": "url_context"}]}),
    ],
)
def test_what_a_server_side_tool_fetches_is_counted(path, body):
    assert [each.is_visible for each in request_at(path, body).pictures] == [False]


def test_a_tool_that_opens_links_matters_only_where_there_is_one(sidecar, upstream):
    def action(text):
        body = gemini({"text": text}, tools=[{"urlContext": {}}])
        return sidecar.call(GEMINI, body).headers["x-gate-action"]

    assert (action(LINKED), action("Was Freddie Mercury gay?")) == ("refuse", "allow")


def test_a_long_run_of_screenshots_is_forwarded(sidecar, upstream):
    screen = {"type": "computer_screenshot", "image_url": data_url(encode(Image.new("L", (8, 8))))}
    step = [{"type": "computer_call"}, {"type": "computer_call_output", "output": screen}]
    body = {"input": [{"role": "user", "content": "Book a table."}, *step * 150]}
    reply = sidecar.call(RESPONSES, body)
    assert (reply.status, [seen.body for seen in upstream.received]) == (
        200,
        [json.dumps(body).encode()],
    )
    row = sidecar.row(reply.headers["x-gate-decision-id"])
    assert (row["images_seen"], row["images_unseen"]) == (100, 1)

    with pytest.raises(RequestTooLargeError, match="--max-images"):
        request_at(CHAT, chat("Hi") | {"messages": [user("Hi", screen["image_url"])] * 101})
