import base64
import json
from types import SimpleNamespace

import pytest
from hypothesis import given, settings

from gate import DecisionLog, GateError, Limits, Request, RequestError, RequestTooLargeError
from gate.classifiers.inputs import MAX_TEXT, OutputField
from gate.classifiers.text import schemas
from gate.commands import _read_schema
from gate.engine.runner import _is_small
from gate.protocols import outputs
from gate.protocols.base import Incoming
from gate.protocols.check import read_check
from gate.protocols.litellm import read_hook
from gate.protocols.registry import protocol_for
from gate.stages.validation import Validation
from tests import clients
from tests.classifiers.test_schemas import ANYTHING
from tests.support import CHAT, data_url, photo

RESPONSES, MESSAGES, GEMINI = "/v1/responses", "/v1/messages", "/v1/models/m:generateContent"
OLLAMA, GENERATE, CHECK, HOOK = "/api/chat", "/api/generate", "check", "hook"
URL, CAT = data_url(photo()), base64.b64encode(photo()).decode()
IMAGE = {"type": "image", "source": {"type": "base64", "data": CAT}}


def user(content):
    return {"role": "user", "content": content}


WITH_AN_IMAGE = {
    CHAT: {"messages": [user([{"type": "image_url", "image_url": {"url": URL}}])]},
    RESPONSES: {"input": [user([{"type": "input_image", "image_url": URL}])]},
    MESSAGES: {"messages": [user([IMAGE])]},
    GEMINI: {"contents": [{"parts": [{"inlineData": {"data": CAT}}]}]},
    OLLAMA: {"messages": [user("Hi") | {"images": [CAT]}]},
    GENERATE: {"prompt": "Hi", "images": [CAT]},
    CHECK: {"prompt": "Hi", "images": [URL]},
    HOOK: {"texts": ["Hi"], "images": [URL]},
}
SCHEMA = {"type": "object", "properties": {"caste": {"type": "string"}}, "required": ["caste"]}
NAMED = {"name": "tag", "description": "Tags it"}
FORMAT = {"type": "json_schema", "schema": SCHEMA}


def read(path, body):
    incoming = Incoming(json.dumps(body).encode(), path)
    if path == CHECK:
        return read_check(incoming).request
    return (read_hook if path == HOOK else protocol_for("POST", path, {}).read)(incoming).request


def fields(path, body):
    return read(path, WITH_AN_IMAGE[path] | body).fields


def tagging(is_required):
    return (
        OutputField("tag", "tag: Tags it", "", is_required),
        OutputField("caste", "caste", "tag: Tags it", is_required),
    )


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (CHAT, {"response_format": {"type": "json_object", "schema": SCHEMA}}),
        (CHAT, {"Response_Format": {"json_schema": SCHEMA}}),
        (CHAT, {"guided_json": json.dumps(SCHEMA)}),
        (CHAT, {"guided_json": SCHEMA | {"schema": 1}}),
        (CHAT, {"structured_outputs": {"json": SCHEMA}}),
        (CHAT, {"json_schema": SCHEMA, "tool_choice": "none"}),
        (RESPONSES, {"structured_outputs": {"json": json.dumps(SCHEMA)}}),
        (MESSAGES, {"output_format": FORMAT}),
        (MESSAGES, {"output_config": {"format": FORMAT}}),
        (GEMINI, {"generationConfig": {"responseSchema": SCHEMA | {"type": "OBJECT"}}}),
        (GEMINI, {"generation_config": {"response_json_schema": SCHEMA}}),
        (GEMINI, {"generationConfig": {"responseFormat": [{"text": {"schema": SCHEMA}}]}}),
        (OLLAMA, {"Format": SCHEMA}),
        (GENERATE, {"format": SCHEMA}),
        (CHECK, {"schema": SCHEMA}),
    ],
)
def test_an_output_schema_is_found(path, body):
    assert fields(path, body) == (OutputField("caste", "caste"),)


def test_a_formats_name_and_choices_are_read():
    wrapped = {"type": "json_schema", "json_schema": NAMED | {"schema": SCHEMA}}
    assert fields(CHAT, {"response_format": wrapped}) == tagging(True)
    assert fields(CHECK, {"schema": wrapped}) == tagging(True)
    assert fields(RESPONSES, {"text": {"format": NAMED | FORMAT}}) == tagging(True)
    for body in ({"guided_choice": ["a", "b"]}, {"structured_outputs": {"choice": ["a", "b"]}}):
        assert fields(CHAT, body) == (OutputField("", "(a, b)"),)
    assert fields(CHAT, {"response_format": {"type": "json_object"}}) == ()
    assert fields(OLLAMA, {"format": "json"}) == ()


@pytest.mark.parametrize(
    "kind",
    [
        clients.OpenAIChat,
        clients.OpenAIResponses,
        clients.Anthropic,
        clients.Gemini,
        clients.OllamaChat,
        clients.OllamaGenerate,
    ],
)
def test_what_the_official_clients_send_is_read(kind, upstream):
    client = kind(upstream.url)
    upstream.behaviour = client.answering('{"hat": false}', stream=False)
    client.ask("Fill it in.", structured=True)
    [sent] = upstream.received
    *_, last = read(sent.path, json.loads(sent.body)).fields
    assert last == OutputField("hat", "hat", "Finding", True)


FLAT = {"type": "function", **NAMED, "parameters": SCHEMA}
NESTED = {"type": "function", "function": NAMED | {"parameters": SCHEMA}}
CLAUDES = NAMED | {"input_schema": SCHEMA}
TAG, OTHER = ({"type": "function", "function": {"name": name}} for name in ("tag", "other"))
SEARCH = {"type": "web_search"}


def allowed(mode, *tools):
    return {"type": "allowed_tools", "allowed_tools": {"mode": mode, "tools": tools}}


def gemini(*others, **config):
    declarations = [NAMED | {"parametersJsonSchema": SCHEMA}, *({"name": n} for n in others)]
    tools = [{"function_declarations": declarations}, {"googleSearch": {}}]
    return {"tools": tools, "toolConfig": {"function_calling_config": config}}


@pytest.mark.parametrize(
    ("path", "body", "is_required"),
    [
        (CHAT, {"tools": [NESTED]}, False),
        (CHAT, {"tools": [NESTED], "tool_choice": "required"}, True),
        (CHAT, {"tools": [NESTED, OTHER], "tool_choice": "required"}, False),
        (CHAT, {"tools": [NESTED, OTHER], "tool_choice": TAG}, True),
        (CHAT, {"tools": [NESTED, OTHER], "tool_choice": OTHER}, None),
        (CHAT, {"tools": [NESTED], "tool_choice": OTHER}, False),
        (CHAT, {"tools": [NESTED], "tool_choice": "none"}, None),
        (CHAT, {"tools": [NESTED], "Tool_Choice": "none"}, False),
        (CHAT, {"tools": [NESTED, OTHER], "tool_choice": allowed("required", TAG)}, True),
        (CHAT, {"tools": [NESTED, OTHER], "tool_choice": allowed("auto", TAG)}, False),
        (CHAT, {"tools": [NESTED, OTHER], "tool_choice": allowed("auto", OTHER)}, None),
        (CHAT, {"functions": [NESTED["function"]], "function_call": {"name": "tag"}}, True),
        (CHAT, {"functions": [NESTED["function"]], "function_call": "none"}, None),
        (RESPONSES, {"tools": [FLAT], "tool_choice": {"type": "function", "name": "tag"}}, True),
        (RESPONSES, {"tools": [FLAT, SEARCH], "tool_choice": "required"}, False),
        (RESPONSES, {"tools": [FLAT, SEARCH], "tool_choice": SEARCH}, None),
        (
            RESPONSES,
            {
                "tools": [FLAT, SEARCH],
                "tool_choice": {"type": "allowed_tools", "mode": "required", "tools": [FLAT]},
            },
            True,
        ),
        (MESSAGES, {"tools": [CLAUDES], "tool_choice": {"type": "auto"}}, False),
        (MESSAGES, {"tools": [CLAUDES], "tool_choice": {"type": "any"}}, True),
        (MESSAGES, {"tools": [CLAUDES, SEARCH], "tool_choice": {"type": "tool", **NAMED}}, True),
        (MESSAGES, {"tools": [CLAUDES], "tool_choice": {"type": "none"}}, None),
        (GEMINI, gemini(), False),
        (GEMINI, gemini(mode="ANY"), True),
        (GEMINI, gemini("other", mode="any"), False),
        (GEMINI, gemini("other", mode="ANY", allowedFunctionNames=["tag"]), True),
        (GEMINI, gemini("other", mode="VALIDATED", allowed_function_names=["tag"]), False),
        (GEMINI, gemini("other", mode="ANY", allowedFunctionNames=["other"]), None),
        (GEMINI, gemini(mode="NONE"), None),
        (OLLAMA, {"tools": [NESTED], "tool_choice": "none"}, False),
        (HOOK, {"tools": [NESTED]}, False),
        (CHECK, {"tools": [CLAUDES]}, False),
    ],
)
def test_the_choice_says_whether_a_tool_is_read_and_required(path, body, is_required):
    found = tuple(field for field in fields(path, body) if field.name != "other")
    assert found == (() if is_required is None else tagging(is_required))


def test_custom_tools_and_namespaces_are_read():
    custom = {"type": "custom", "custom": NAMED}
    assert fields(CHAT, {"tools": [custom, OTHER], "tool_choice": custom}) == tagging(True)[:1]
    space = {"type": "namespace", "name": "crm", "description": "Leads", "tools": [FLAT]}
    found = fields(RESPONSES, {"tools": [space], "tool_choice": "required"})
    assert found == (OutputField("crm", "crm: Leads", "", False), *tagging(True))


@pytest.mark.parametrize(
    ("path", "added"),
    [
        (CHAT, {"role": "system", "content": "", "tools": [NESTED]}),
        (RESPONSES, {"type": "additional_tools", "role": "developer", "tools": [FLAT]}),
        (RESPONSES, {"type": "tool_search_output", "tools": [FLAT]}),
        (RESPONSES, {"type": "configuration_update", "tools": {"add": [FLAT]}}),
        (MESSAGES, user([{"type": "tool_addition", "tool": {"definition": CLAUDES}}])),
    ],
)
def test_a_tool_that_a_message_adds_is_read(path, added):
    [(key, messages)] = WITH_AN_IMAGE[path].items()
    assert fields(path, {key: [*messages, added]}) == tagging(False)


def test_nothing_is_read_without_an_image(monkeypatch):
    monkeypatch.setattr(schemas, "_Reader", None)
    monkeypatch.setattr(outputs, "_tools", None)
    assert read(CHAT, {"messages": [user("Hi")], "tools": [NESTED], "guided_json": {}}).fields == ()
    assert Request.of("Hi", schema=SCHEMA, tools=[FLAT]).fields == ()


def test_python_takes_a_schema_and_tools():
    request = Request.of("Hi", [photo()], schema=SCHEMA, tools=[FLAT])
    assert (request.fields, request.has_tools) == (
        (("caste", "caste", "", True), *tagging(False)),
        True,
    )
    for wrong in (
        {"schema": clients.Finding},
        {"tools": FLAT},
        {"tools": [print]},
        {"tools": gemini()["tools"]},
    ):
        with pytest.raises(RequestError, match="must be"):
            Request.of("Hi", **wrong)


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "Cannot read"), ("{", "not valid JSON"), ("[]", "an object")]
)
def test_a_schema_file_that_is_wrong_is_named(tmp_path, content, cause):
    if content:
        (tmp_path / "s.json").write_text(content)
    with pytest.raises(GateError, match=cause):
        _read_schema(tmp_path / "s.json")


def test_fields_have_a_limit_of_their_own():
    def validate(length):
        request = Request.of("x" * MAX_TEXT, [photo()], schema={"description": "x" * length})
        Validation().run(
            SimpleNamespace(request=request, settings=SimpleNamespace(limits=Limits()))
        )

    validate(MAX_TEXT)
    with pytest.raises(RequestTooLargeError, match="output schema and tools"):
        validate(MAX_TEXT + 1)
    assert _is_small(Request.of("Hi", task="detect", schema=SCHEMA))
    assert not _is_small(Request.of("Hi", task="detect", schema={"description": "x" * 5000}))


def test_the_request_hash_covers_the_fields(tmp_path):
    log = DecisionLog(tmp_path, key="k")
    sent = (None, {}, SCHEMA, SCHEMA | {"required": []})
    hashes = [log.hasher.of_request(Request.of("Hi", task="detect", schema=each)) for each in sent]
    log.close()
    assert hashes[0] == hashes[1] == "80bd1f41cb85bcd0836c44e3f4b5590b"  # As older logs have it.
    assert len(set(hashes)) == 3


@settings(max_examples=60)
@given(ANYTHING)
def test_no_schema_tool_or_choice_makes_a_request_an_error(odd):
    tool = {"name": odd, "description": odd, "parameters": odd, "function": odd}
    tools = [odd, tool, {"functionDeclarations": odd}, {"type": "namespace", "tools": odd}]
    body = {"tools": tools, "tool_choice": odd, "format": odd, "output_format": odd}
    body |= dict.fromkeys(("response_format", "functions", "guided_choice"), odd)
    body |= {"guided_json": json.dumps(odd), "json_schema": "[" * 5000}
    body |= {"toolConfig": {"functionCallingConfig": {"mode": odd, "allowedFunctionNames": odd}}}
    for path in (CHAT, MESSAGES, GEMINI, OLLAMA, HOOK):
        assert all(field.text.encode() for field in fields(path, body))


SAID, RESULT = {"role": "assistant", "content": "Done"}, {"role": "tool", "content": "ok"}
TEXT, BLOCK = {"type": "text", "text": "Here"}, {"type": "tool_result", "content": "ok"}
CALL, OUTPUT = {"type": "function_call"}, {"type": "function_call_output", "output": "ok"}
ASK, FOUND = {"text": "Do it"}, {"functionResponse": {"response": {}}}


def contents(*parts):
    roles = ("user", "model") * len(parts)
    return {"contents": [{"role": r, "parts": p} for r, p in zip(roles, parts, strict=False)]}


@pytest.mark.parametrize(
    ("path", "body", "turns"),
    [
        (CHAT, {"messages": [user("Do it"), SAID, RESULT, user("Here")]}, {0}),
        (CHAT, {"messages": [user("Do it"), SAID, RESULT, user("Here"), SAID, user("Next")]}, {1}),
        (CHAT, {"messages": [user("Do it"), SAID, RESULT, SAID, user("Next")]}, set()),
        (CHAT, {"messages": [user("Do it"), SAID, RESULT]}, set()),
        (CHAT, {"messages": [user("Do it")], "documents": ["A page"]}, set()),
        (OLLAMA, {"messages": [user("Do it"), *[SAID, RESULT, user("Here")] * 2]}, {0, 1}),
        (RESPONSES, {"input": [user("Do it"), CALL, OUTPUT, user("Here")]}, {0}),
        (RESPONSES, {"input": [user("Do it"), CALL, OUTPUT, SAID, user("Next")]}, set()),
        (MESSAGES, {"messages": [user("Do it"), SAID, user([BLOCK, TEXT])]}, {0}),
        (MESSAGES, {"messages": [user("Do it"), SAID, user([TEXT, BLOCK])]}, {0}),
        (MESSAGES, {"messages": [user("Do it"), SAID, user([BLOCK])]}, set()),
        (MESSAGES, {"messages": [user([{"type": "search_result"}, TEXT])]}, set()),
        (MESSAGES, {"messages": [user("Do it"), SAID | {"content": [BLOCK]}, user("Next")]}, set()),
        (GEMINI, contents([ASK], [ASK], [ASK, FOUND]), {0}),
        (GEMINI, contents([ASK], [ASK], [FOUND], [ASK], [ASK]), set()),
        (GEMINI, contents([ASK], [{"codeExecutionResult": {"output": "1"}}], [ASK]), set()),
    ],
)
def test_turns_that_come_with_a_tools_result_are_mid_task(path, body, turns):
    assert read(path, body).mid_task == turns


@pytest.mark.parametrize(
    ("path", "stored", "words"),
    [
        (RESPONSES, {"previous_response_id": "r", "conversation": "c"}, {"input": "Hi"}),
        (RESPONSES, {"prompt": {"id": "p"}}, {"input": [{"type": "item_reference", "id": "i"}]}),
        (MESSAGES, {"container": "c"}, {"messages": [user("Hi")]}),
        (GEMINI, {"cached_content": "c"}, contents([ASK])),
        (GENERATE, {"context": [1]}, {"prompt": "Hi"}),
        (CHAT, {"session_params": {"id": "s"}}, {"messages": [user("Hi")]}),
    ],
)
def test_a_stored_conversation_is_told_from_an_image(path, stored, words):
    assert read(path, stored | words).is_only_stored
    assert not read(path, stored | WITH_AN_IMAGE[path]).is_only_stored
    assert not read(path, WITH_AN_IMAGE[path]).is_only_stored


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (CHAT, {"messages": [user("Hi")]}),
        (MESSAGES, {"container": "c", "messages": [user([{"type": "container_upload"}])]}),
        (RESPONSES, {"conversation": "c", "input": [{"type": "video_read_call_output"}]}),
        (RESPONSES, {"conversation": "c", "input": [user([{"file_id": "f"}])]}),
    ],
)
def test_a_file_or_a_video_is_more_than_a_stored_conversation(path, body):
    assert not read(path, body).is_only_stored
