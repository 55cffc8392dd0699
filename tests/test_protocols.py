import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gate import RequestError
from gate.protocols.check import read_check
from gate.protocols.openai_chat import OpenAIChat
from tests.support import data_url, photo, user

IMAGE = {"type": "image_url", "image_url": {"url": data_url(photo())}}


def read(*messages):
    return OpenAIChat().read(json.dumps({"messages": messages}).encode()).request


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


def test_a_part_that_the_gate_cannot_read_is_rejected():
    with pytest.raises(RequestError, match=r"messages\[0\]\.content\[0\]\.type is 'hologram'"):
        read({"role": "user", "content": [{"type": "hologram"}]})


def test_deep_nesting_is_a_plain_error():
    with pytest.raises(RequestError, match="nested too deeply"):
        OpenAIChat().read(b"[" * 200_000)


KEYS = st.sampled_from(["role", "content", "type", "text", "image_url", "url", "\ud800"])
WORDS = st.sampled_from(
    ["user", "system", "text", "image_url", "data:", "data:;base64,é", "\ud800"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
MESSAGES = st.lists(st.fixed_dictionaries({"role": WORDS, "content": VALUES}), max_size=3)
BODIES = st.fixed_dictionaries(
    {}, optional={"messages": MESSAGES | VALUES, "prompt": VALUES, "images": VALUES, "task": VALUES}
)


@settings(max_examples=300)
@given(st.binary(max_size=30) | BODIES.map(lambda body: json.dumps(body).encode()))
def test_a_reader_raises_only_its_own_error(body):
    with suppress(RequestError):
        assert isinstance(read_check(body).prompt, str)
    with suppress(RequestError):
        steered = OpenAIChat().read(body).steered("Take care.")
        assert "Take care." in OpenAIChat().read(steered).request.system
