"""Walks the request types of the installed official SDKs.

A new version of one fails here if it brings a type that the gate neither reads nor is listed below
as carrying nothing to score.
"""

import json
from typing import Literal, get_args, get_origin

import botocore.session
import pydantic
import pytest
from anthropic.types import ContentBlockParam
from anthropic.types.beta import BetaContentBlockParam
from google.genai import interactions, types
from openai.types.beta import BetaResponseInputItemParam
from openai.types.chat import ChatCompletionMessageParam
from openai.types.responses import ResponseInputItemParam
from typing_extensions import TypeAliasType, get_type_hints, is_typeddict

from gate.protocols.base import Incoming
from gate.protocols.registry import protocol_for
from tests.support import CHAT, data_url, photo

WORDS = "some words"
MEDIA = data_url(photo())
MEDIA_FIELDS = ("url", "image_url", "uri", "data", "bytes")
# The fields in which one content holds others. The rest hold settings, citations and such.
HOLDERS = ("content", "output", "outputs", "result", "results", "source", "summary")


def names(text):
    return frozenset(text.split())


# What the model said or did, settings, and results that hold neither media nor a transcript.
NOTHING_TO_SCORE = {
    CHAT: names("refusal"),
    "/v1/responses": names("""
        reasoning summary_text reasoning_text program function_call custom_tool_call computer_call
        tool_search_call shell_call local_shell_call apply_patch_call clock_call multi_agent_call
        video_metadata_call video_read_call mcp_list_tools mcp_approval_request output_text refusal
        mcp_approval_response tool_search_output additional_tools compaction_trigger
        configuration_update current_time_reminder reasoning_deadline
    """),
    "/v1/messages": names("""
        tool_use server_tool_use mcp_tool_use redacted_thinking fallback tool_reference
        tool_addition tool_removal mcp_tool_listing browser_state web_search_result
        web_search_tool_result advisor_redacted_result tool_search_tool_result
        tool_search_tool_search_result text_editor_code_execution_create_result
        text_editor_code_execution_str_replace_result web_search_tool_result_error
        web_fetch_tool_result_error advisor_tool_result_error code_execution_tool_result_error
        bash_code_execution_tool_result_error text_editor_code_execution_tool_result_error
        tool_search_tool_result_error
    """),
    "/v1beta/interactions": names("""
        thought model_output function_call mcp_server_tool_call code_execution_call url_context_call
        google_search_call google_maps_call file_search_call retrieval_call tool_search_call
        processing_call file_search_result retrieval_result
    """),
    "/v1beta/models/m:generateContent": names("""
        functionCall executableCode toolCall thought thoughtSignature mediaResolution
        mediaProcessing partMetadata videoMetadata speechMetadata documentMetadata
        spreadsheetMetadata audioMetadata imageMetadata
    """),
    "/model/m/converse": names("""
        toolUse reasoningContent reasoningText redactedContent cachePoint toolAddition toolRemoval
    """),
}


def members(hint):
    """The alternatives of a type, out of whatever wraps them."""
    if isinstance(hint, TypeAliasType):
        yield from members(hint.__value__)
    elif get_origin(hint) is Literal or get_origin(hint) is None or get_origin(hint) is dict:
        yield from [hint] * (hint is not type(None))
    elif getattr(get_origin(hint), "__name__", "") in (
        "list",
        "Iterable",
        "Sequence",
        "SequenceNotStr",
    ):
        yield from ([each] for each in members(get_args(hint)[0]))
    else:
        is_annotated = getattr(get_origin(hint), "__name__", "") == "Annotated"
        for inner in get_args(hint)[: 1 if is_annotated else None]:
            yield from members(inner)


def fields_of(kind):
    if is_typeddict(kind):
        return get_type_hints(kind)
    if isinstance(kind, type) and issubclass(kind, pydantic.BaseModel):
        kind.model_rebuild()
        return {field.alias or name: field.annotation for name, field in kind.model_fields.items()}
    return None


def samples(hint, name="", depth=0):
    """Values of a type, with the names of the types in each. Every holder gets every content."""
    for kind in members(hint):
        if isinstance(kind, list):
            yield from ((found, [value]) for found, value in samples_of(kind[0], name, depth))
        else:
            yield from samples_of(kind, name, depth)


def samples_of(kind, name, depth):
    if get_origin(kind) is Literal:
        yield (), "user" if name == "role" and "user" in get_args(kind) else get_args(kind)[0]
    elif kind is str:
        yield (), MEDIA if name in MEDIA_FIELDS else WORDS
    elif get_origin(kind) is dict or kind is dict:
        yield (), {"text": WORDS}
    elif depth < 6 and (fields := fields_of(kind)) and not kind.__name__.startswith("Unknown"):
        first = {key: next(samples(hint, key, depth + 1), None) for key, hint in fields.items()}
        value = {key: found[1] for key, found in first.items() if found}
        if value.get("type") == "image_generation_call":
            yield (value["type"],), value | {"result": MEDIA}
            return
        own = (value["type"],) if "type" in value else ()
        yield own, value
        for key in (key for key in HOLDERS if key in fields):
            for found, inner in samples(fields[key], key, depth + 1):
                yield (*own, *found), value | {key: inner}


def boto_samples(shape, name=""):
    if shape.type_name == "list":
        yield from ((found, [value]) for found, value in boto_samples(shape.member, name))
    elif getattr(shape, "is_document_type", False):
        yield (), {"text": WORDS}
    elif shape.type_name == "structure" and shape.is_tagged_union:
        for key, member in shape.members.items():
            yield from (((key, *found), {key: value}) for found, value in boto_samples(member, key))
    elif shape.type_name == "structure":
        each = {key: list(boto_samples(member, key)) for key, member in shape.members.items()}
        value = {key: found[0][1] for key, found in each.items() if found}
        yield (), value
        for key in (key for key in HOLDERS if key in each):
            yield from ((found, value | {key: inner}) for found, inner in each[key])
    elif shape.type_name in ("string", "blob"):
        yield (), (getattr(shape, "enum", None) or [MEDIA[23:] if name == "bytes" else WORDS])[-1]


def user(block):
    return {"messages": [{"role": "user", "content": [block]}]}


def every_sample(path):
    if path == CHAT:
        return ((found, {"messages": [v]}) for found, v in samples(ChatCompletionMessageParam))
    if path == "/v1/responses":
        items = samples(ResponseInputItemParam | BetaResponseInputItemParam)
        return ((found, {"input": [item]}) for found, item in items)
    if path == "/v1/messages":
        return ((found, user(v)) for found, v in samples(ContentBlockParam | BetaContentBlockParam))
    if path == "/v1beta/interactions":
        steps = (*samples(interactions.Step), *samples(interactions.Content))
        return ((found, {"input": [step]}) for found, step in steps)
    if path == "/model/m/converse":
        model = botocore.session.Session().get_service_model("bedrock-runtime")
        return ((found, user(v)) for found, v in boto_samples(model.shape_for("ContentBlock")))
    return (
        ((key,), {"contents": [{"parts": [{key: next(samples(hint, key), ((), 1))[1]}]}]})
        for key, hint in fields_of(types.Part).items()
    )


def read(path, body):
    incoming = Incoming(json.dumps(body).encode(), path)
    return protocol_for("POST", path, {}).read(incoming).request


@pytest.mark.parametrize("path", NOTHING_TO_SCORE)
def test_each_type_is_read_or_listed_as_carrying_nothing_to_score(path):
    defined, is_read, unknown = set(), set(), set()
    for found, body in every_sample(path):
        request = read(path, body)
        defined.update(found)
        unknown.update(part.type for part in request.unknown)
        texts = request.prompt, request.system, *request.context
        if request.pictures or request.has_audio or any(texts):
            is_read.update(found)
    assert len(is_read) > 3
    assert unknown == set()
    assert defined - is_read - NOTHING_TO_SCORE[path] == set()
    assert NOTHING_TO_SCORE[path] - defined == set()
