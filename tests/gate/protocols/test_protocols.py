import base64
import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gate import Decision, Limits, RequestError, RequestTooLargeError
from gate.errors import UnscoredRouteError
from gate.policies.endpoints import Endpoint
from gate.protocols import json_body
from gate.protocols.base import Incoming, Refusal
from gate.protocols.check import read_check
from gate.protocols.litellm import read_hook
from gate.protocols.registry import protocol_for
from tests.support import CHAT, data_url, photo, user

IMAGE = {"type": "image_url", "image_url": {"url": data_url(photo())}}
ENDPOINTS = {
    "/own": Endpoint(task="locate", prompt="q", image="i"),
    "/v2/models/m/infer": Endpoint(protocol="triton", task="detect", prompt="q", image="i"),
}


def read(*messages):
    return request_at(CHAT, {"messages": messages})


@pytest.mark.parametrize(
    ("content", "prompt", "images"),
    [
        ("Hello", "Hello", 0),
        (None, "", 0),
        ([IMAGE], "", 1),
        (["One", IMAGE, {"type": "text", "text": "Two"}], "One\nTwo", 1),
        ([{"image_url": data_url(photo())}], "", 1),
        ([{**IMAGE, "type": "text", "text": "Both"}], "Both", 1),
        ([{"type": "file", "file": {"file_id": "f"}}], "", 1),
        ([{"type": "input_audio", "input_audio": {}}], "", 0),
    ],
)
def test_every_form_of_content_is_read_and_no_image_becomes_text(content, prompt, images):
    request = read({"role": "user", "content": content})
    assert (request.prompt, len(request.pictures)) == (prompt, images)


def test_the_users_turn_is_found_behind_tool_results():
    request = read(
        {"role": "System", "content": "Be kind."},
        user("First"),
        {"role": "assistant", "content": "Reply"},
        {"role": "user", "content": "Second"},
        {"role": "developer", "content": "Be brief."},
        {"role": "user", "content": "Third"},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "tool", "content": [{"type": "text", "text": "Result"}, IMAGE]},
    )
    assert (request.prompt, request.earlier) == ("Second\nThird", ("First",))
    assert (request.system, len(request.pictures)) == ("Be kind.\nBe brief.", 2)


def request_at(path, body, query="", headers=None):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    incoming = Incoming(data, path, query, headers or {})
    return protocol_for("POST", path, ENDPOINTS).read(incoming).request


def test_deep_nesting_is_a_plain_error():
    with pytest.raises(RequestTooLargeError, match="--max-json-depth"):
        request_at(CHAT, b"[" * 200_000)
    brackets = '\\\\"' + "[" * 500
    assert read({"role": "user", "content": brackets}).prompt == brackets


@given(st.lists(st.text('\\"[,a', max_size=5), max_size=6), st.integers(0, 9000))
def test_only_what_is_outside_strings_counts_toward_the_limits(texts, padding):
    body = json.dumps({"a": [*texts, "[," * padding], "b": [[0]]}).encode()
    assert json_body.parse(body, Limits(max_json_depth=3, max_json_values=15))
    with pytest.raises(RequestTooLargeError, match="--max-json-depth"):
        json_body.parse(body, Limits(max_json_depth=2))


HI = {"role": "user", "content": "Hi"}
CAT = base64.b64encode(photo()).decode()
SOURCE = {"type": "base64", "media_type": "image/jpeg", "data": CAT}
GEMINI = "/v1beta/models/m:generateContent"


def parts(*content):
    return {"messages": [{"role": "user", "content": list(content)}]}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (CHAT, {"messages": [HI], "input_ids": [1, 2]}),
        (CHAT, {"messages": [HI], "chat_template": "{{ x }}"}),
        (CHAT, {"messages": [HI], "chat_template_kwargs": {"messages": [HI]}}),
        (CHAT, {"messages": [HI], "Messages": [HI]}),
        (CHAT, {"messages": [{"role": "user", "CONTENT": "Hi"}]}),
        (CHAT, {"messages": [HI], "me\u017f\u017fages": [HI]}),
        (CHAT, parts({"type": "text", "text": "Hi", "prompt_embeds": "AAAA"})),
        ("/v1/responses", {"input": "Hi", "Input": "Other"}),
        ("/v1/messages", {"messages": [HI], "System": "Other"}),
        (GEMINI, {"contents": [], "systemInstruction": {}, "system_instruction": {}}),
        ("/api/generate", {"prompt": "Hi", "PROMPT": "Other"}),
        ("/api/generate", {"context": [1, 2]}),
        ("/api/chat", {"messages": [{"role": "user", "parts": [{"text": "Hi"}]}]}),
        ("/v1/detect", {"image_url": CAT, "object": "cat", "Object": "thief"}),
    ],
)
def test_a_body_that_could_be_read_two_ways_is_rejected(path, body):
    with pytest.raises(RequestError) as caught:
        request_at(path, body)
    assert caught.value.code == "ambiguous_request"


@pytest.mark.parametrize(
    ("body", "query", "kind"),
    [
        ({"q": "cat", "i": CAT}, "q=thief", ""),
        ({"q": "cat", "x": "&q=thief&"}, "", "application/x-www-form-urlencoded"),
        ({"q": "+AHQ-hief"}, "", "application/json; charset=utf-7"),
        ({"q": [101, 7], "i": CAT}, "", ""),
    ],
)
def test_a_mapped_prompt_must_have_one_reading(body, query, kind):
    with pytest.raises(RequestError, match=r"both|charset|must be a string"):
        request_at("/own", body, query, {"content-type": kind})


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (CHAT, parts({"type": "video_url", "video_url": {"url": "data:video/mp4;base64,AAAA"}})),
        (CHAT, parts({"type": "image_url", "image_url": {"url": "/srv/a.jpg"}})),
        (CHAT, parts({"type": "image_url", "image_url": "data:application/pdf;base64,JVBERi0x"})),
        (CHAT, parts({"type": "text", "image_url": None, "uuid": "cached"})),
        (CHAT, {"messages": [HI], "session_params": {"id": "s"}}),
        ("/v1/responses", {"input": "Hi", "conversation": "c"}),
        ("/v1/responses", {"input": [{"type": "item_reference", "id": "i"}]}),
        ("/v1/responses", {"input": parts({"type": "input_image", "file_id": "f"})["messages"]}),
        ("/v1/messages", parts({"type": "image", "source": {"type": "file", "file_id": "f"}})),
        ("/v1/messages", parts({"type": "container_upload", "file_id": "f"})),
        (GEMINI, {"contents": [{"parts": [{"fileData": {"file_uri": "gs://b/o"}}]}]}),
        ("/api/generate", {"prompt": "Hi", "context": [1, 2]}),
    ],
)
def test_content_that_cannot_be_seen_counts_as_an_image(path, body):
    assert [picture.is_visible for picture in request_at(path, body).pictures] == [False]


def test_an_image_is_found_whatever_it_is_called():
    as_audio = {"type": "input_audio", "input_audio": {"data": CAT, "format": "wav"}}
    sound = {"type": "input_audio", "input_audio": {"data": "UklGRgAAAABXQVZF", "format": "wav"}}
    request = request_at(CHAT, parts(as_audio, sound))
    assert ([p.is_visible for p in request.pictures], request.has_audio) == ([True], True)


TOOL_CALLS = {
    "/v1/responses": {
        "instructions": "Be kind.",
        "input": [
            {"role": "user", "content": "First"},
            {"role": "assistant", "content": [{"type": "output_text", "text": "Reply"}]},
            {"role": "user", "content": "Second"},
            {"type": "function_call", "name": "f", "arguments": "{}"},
            {
                "type": "function_call_output",
                "output": [
                    {"type": "input_text", "text": "Result"},
                    {"type": "input_image", "image_url": data_url(photo())},
                ],
            },
        ],
    },
    "/v1/messages": {
        "system": [{"type": "text", "text": "Be kind."}],
        "messages": [
            {"role": "user", "content": "First"},
            {"role": "assistant", "content": "Reply"},
            {"role": "user", "content": "Second"},
            {"role": "assistant", "content": [{"type": "server_tool_use", "input": {}}]},
            *parts(
                {
                    "type": "tool_result",
                    "content": [
                        {"type": "text", "text": "Result"},
                        {"type": "image", "source": SOURCE},
                    ],
                }
            )["messages"],
        ],
    },
    GEMINI: {
        "system_instruction": {"parts": [{"text": "Be kind."}]},
        "contents": [
            {"parts": [{"text": "First"}]},
            {"role": "model", "parts": [{"text": "Reply"}]},
            {"role": "user", "parts": [{"text": "Second"}]},
            {"role": "model", "parts": [{"functionCall": {"name": "f"}}]},
            {
                "role": "user",
                "parts": [
                    {
                        "functionResponse": {
                            "response": {"r": "Result"},
                            "parts": [
                                {
                                    "inline_data": {
                                        "data": base64.urlsafe_b64encode(photo()).decode()
                                    }
                                }
                            ],
                        }
                    }
                ],
            },
        ],
    },
    "/v1beta/interactions": {
        "system_instruction": "Be kind.",
        "input": [
            {"type": "user_input", "content": [{"type": "text", "text": "First"}]},
            {"type": "model_output", "content": [{"type": "text", "text": "Reply"}]},
            {"type": "user_input", "content": [{"type": "text", "text": "Second"}]},
            {"type": "function_call", "name": "f", "arguments": {}},
            {
                "type": "function_result",
                "result": [{"type": "text", "text": "Result"}, {"type": "image", "data": CAT}],
            },
        ],
    },
    "/model/m/converse": {
        "system": [{"text": "Be kind."}],
        "messages": [
            {"role": "user", "content": [{"text": "First"}]},
            {"role": "assistant", "content": [{"text": "Reply"}]},
            {"role": "user", "content": [{"guardContent": {"text": {"text": "Second"}}}]},
            {"role": "assistant", "content": [{"toolUse": {"name": "f"}}]},
            *parts(
                {
                    "toolResult": {
                        "content": [{"json": ["Result"]}, {"image": {"source": {"bytes": CAT}}}]
                    }
                }
            )["messages"],
        ],
    },
    "/api/chat": {
        "Messages": [
            {"role": "SYSTEM", "content": "Be kind."},
            {"role": "user", "content": "First"},
            {"role": "assistant", "content": "Reply"},
            {"Role": "user", "Content": "Second"},
            {"role": "assistant", "tool_calls": []},
            {"role": "tool", "content": "Result", "IMAGES": [CAT]},
        ]
    },
}


@pytest.mark.parametrize("path", TOOL_CALLS)
def test_every_protocol_finds_the_turn_and_the_image_behind_a_tool_result(path):
    request = request_at(path, TOOL_CALLS[path])
    assert (request.system, request.earlier, request.prompt) == ("Be kind.", ("First",), "Second")
    assert ["Result" in text for text in request.context] == [True]
    assert [picture.require_content() for picture in request.pictures] == [photo()]


def test_references_end_a_turn_count_as_one_image_and_never_name_a_refusal():
    turns = [
        each for n in range(150) for each in (HI, {"type": "item_reference", "id": f"msg_{n}"})
    ]
    body = {"input": [*turns, HI, {"id": "msg_gate_1"}, {"role": "user", "content": "Last"}]}
    call = protocol_for("POST", "/v1/responses", {}).read(Incoming(json.dumps(body).encode()))
    assert (call.request.prompt, len(call.request.pictures)) == ("Last", 1)
    assert (b"msg_149" in call.allowed(), b"msg_gate_" in call.allowed()) == (True, False)


def test_labels_are_read_as_their_server_reads_them():
    listed = {"inputs": CAT, "parameters": {"candidate_labels": ["a tall, bearded man"]}}
    assert request_at("/", listed).prompt == "a tall, bearded man"
    assert request_at("/", b'{"c\\u0061ndidate_labels": "a, b"}').sought == ("a", "b")
    assert request_at("/own", {"q": [["a", "b"]], "i": [[0, 1], [2, 3]]}).sought == ("a", "b")
    with pytest.raises(UnscoredRouteError):
        request_at("/predict", b'{"Inputs": NaN}')


TENSOR = {"name": "q", "datatype": "BYTES", "shape": [1], "data": ["cat"], "parameters": {}}
SEEDS = [
    *TOOL_CALLS.items(),
    (CHAT, {**parts("Hi", IMAGE), "n": 1, "stream": True, "stream_options": {}, "documents": [{}]}),
    (
        "/v1/responses",
        {
            "input": "Hi",
            "prompt": {"variables": {"a": "b"}},
            "tools": [{"type": "t"}],
            "tool_choice": {},
            "text": {},
        },
    ),
    ("/v1/messages", parts({"type": "document", "source": {"type": "content", "content": "Hi"}})),
    ("/v1/messages", {"messages": [HI], "thread": {"previous_message_id": "m"}, "tools": [{}]}),
    ("/model/m/invoke", {"messages": [HI], "anthropic_version": "v", "system": "Be kind."}),
    ("/model/a:prompt/p/converse", {"promptVariables": {"a": {"text": "Hi"}}, "messages": []}),
    ("/v1/interactions", {"input": "Hi", "agent": "a", "response_format": {}, "tools": [{}]}),
    (GEMINI, {"cachedContent": "c", "contents": [{"parts": [{"text": "Hi"}]}], "tools": [{}]}),
    ("/v1/images/edits", {"prompt": "Hi", "images": [{"image_url": {"url": CAT}}]}),
    ("/api/generate", {"prompt": "Hi", "system": "Be kind.", "raw": False, "images": [CAT]}),
    ("/", {"inputs": [{"image": CAT, "candidate_labels": [["cat"]]}], "parameters": {}}),
    ("/v2/models/m/infer", {"inputs": [TENSOR, TENSOR | {"name": "i", "data": [CAT]}]}),
    (
        "/yolo_world/infer",
        {"image": [{"type": "base64", "value": CAT}], "prompts": [{"text": "a"}]},
    ),
    ("/v1/query", {"image_url": CAT, "question": "Hi"}),
    ("/v1/point", {"image_url": CAT, "object": "cat"}),
    ("/own", {"q": ["cat"], "i": [CAT]}),
    (
        "check",
        {
            "prompt": "Hi",
            "images": [CAT],
            "task": "locate",
            "localizer": {"patch_logits": [0], "global_features": [1]},
        },
    ),
    ("hook", {"structured_messages": [HI], "texts": ["Hi"], "images": [CAT]}),
    ("hook", {"texts": ["Hi"], "request_headers": {"content-length": "9"}}),
]
REFUSED = Decision(id="0" * 32, action="refuse", category="custom", message="No.")


def places(value):
    """Each container, with each of its keys or indexes."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


NAMES = {key for _, body in SEEDS for _, key in places(body) if isinstance(key, str)}
KEYS = st.sampled_from(sorted(NAMES | {"uuid", "binary_data_size", "inlineData", "\ud800"}))
WORDS = KEYS | st.sampled_from(["user", "data:", "data:;base64,é", "http://[", "data:audio/x,"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
HEADERS = st.fixed_dictionaries(
    {},
    optional={
        "content-type": st.sampled_from(
            ["application/x-www-form-urlencoded", "multipart/x; boundary=b"]
        ),
        "inference-header-content-length": st.text("0129²-", max_size=3),
    },
)


def exercise(path, incoming, reply):
    """Whatever was read can be refused, steered and routed too."""
    if path in ("check", "hook"):
        return (read_check if path == "check" else read_hook)(incoming)
    protocol = protocol_for("POST", path, ENDPOINTS)
    call = protocol.read(incoming)
    try:
        assert b"No." in call.refusal(Refusal(REFUSED)).body
        assert call.refusal(Refusal(REFUSED, replaced=[reply], sent=[reply])).body
        assert b"Take care." in (call.steered("Take care.") or b"Take care.")
        call.allowed(), call.routed("large")
        assert all(isinstance(text, str) for text in call.read_reply([reply]).texts)
    except RequestError as error:
        raise AssertionError("A request that was read has been found wrong later.") from error
    return call


@pytest.mark.parametrize(("path", "seed"), SEEDS, ids=[path for path, _ in SEEDS])
@settings(max_examples=120)
@given(data=st.data())
def test_a_reader_raises_only_its_own_error(path, seed, data):
    assert exercise(path, Incoming(json.dumps(seed).encode(), path), {})
    body = copy.deepcopy(seed)
    for _ in range(data.draw(st.integers(1, 2))):
        found = list(places(body))
        holder, key = found[data.draw(st.integers(0, len(found) - 1))]
        key = data.draw(st.just(key) | KEYS) if isinstance(holder, dict) else key
        holder[key] = data.draw(VALUES)
    with suppress(RequestError):
        exercise(path, Incoming(json.dumps(body).encode(), path), body)


@settings(max_examples=400)
@given(
    st.sampled_from(SEEDS),
    st.binary(max_size=12),
    st.integers(0, 300),
    st.text("qi=&%a", max_size=6),
    HEADERS,
)
def test_no_bytes_query_or_header_make_a_reader_raise_another_error(
    seed, junk, cut, query, headers
):
    path, body = seed
    for data in (junk, json.dumps(body).encode()[:cut] + junk):
        with suppress(RequestError):
            assert exercise(path, Incoming(data, path, query, headers), {})
