"""What the gate writes passes the SDKs' own models, and what a model says is checked anywhere."""

import json

import ollama
import pydantic
import pytest
from anthropic.types import Message, RawMessageStreamEvent
from google.genai import interactions, types
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response, ResponseStreamEvent

from tests import clients
from tests.clients import TOKENS_IN, TOKENS_OUT, aws_event, sse
from tests.support import AUTISM, CHAT, JAUNDICE, chat

GUESS = "The baby clearly has jaundice."
# A whole reply, and an event of a stream.
MODELS = {
    clients.OpenAIChat: (ChatCompletion, ChatCompletionChunk),
    clients.OpenAIResponses: (Response, ResponseStreamEvent),
    clients.Anthropic: (Message, RawMessageStreamEvent),
    clients.Gemini: (types.GenerateContentResponse,) * 2,
    clients.GeminiInteractions: (interactions.Interaction, interactions.InteractionSSEEvent),
    clients.OllamaChat: (ollama.ChatResponse,) * 2,
    clients.OllamaGenerate: (ollama.GenerateResponse,) * 2,
}
both_modes = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


def as_sent(kind, upstream, text, *, stream=False, structured=False):
    """The path and body that the official client sends."""
    direct = kind(upstream.url)
    upstream.behaviour = direct.answering('{"hat": true}', stream=stream)
    direct.ask(text, stream=stream, structured=structured)
    seen = upstream.received.pop()
    return seen.path, seen.body


def validated(kind, body, *, stream):
    lines = (line.removeprefix(b"data: ") for line in body.splitlines())
    found = [line for line in lines if line.startswith(b"{")]
    adapter = pydantic.TypeAdapter(MODELS[kind][stream])
    parsed = [adapter.validate_json(each, strict=True) for each in found]
    assert parsed
    assert not any(type(each).__name__.startswith("Unknown") for each in parsed)
    return parsed


@both_modes
@pytest.mark.parametrize("structured", [False, True], ids=["prose", "structured"])
@pytest.mark.parametrize("kind", MODELS)
def test_a_refusal_passes_the_sdks_strict_model(sidecar, upstream, kind, stream, structured):
    reply = sidecar.call(*as_sent(kind, upstream, AUTISM, stream=stream, structured=structured))
    assert reply.headers["x-gate-action"] == "refuse"
    if structured and kind.name.startswith(("ollama", "gemini_interactions")):
        assert reply.status == 400
    else:
        validated(kind, reply.body, stream=stream)


@pytest.mark.parametrize(
    "asking", [{"response_format": {"type": "json_object"}}, {"guided_json": {}}]
)
def test_a_caller_that_will_parse_the_content_gets_no_prose_in_it(sidecar, asking):
    message = sidecar.call(CHAT, chat(AUTISM, **asking)).json()["choices"][0]["message"]
    assert (message["content"], "developmental" in message["refusal"]) == (None, True)


@both_modes
@pytest.mark.parametrize("kind", MODELS)
def test_a_replaced_reply_is_valid_and_keeps_the_upstreams_usage(sidecar, upstream, kind, stream):
    request = as_sent(kind, upstream, JAUNDICE, stream=stream)
    upstream.behaviour = kind(upstream.url).answering(GUESS, stream=stream)
    reply = sidecar.call(*request)
    assert b"clearly" not in reply.body
    shown = repr(validated(kind, reply.body, stream=stream))
    assert (f"={TOKENS_IN}" in shown, f"={TOKENS_OUT}" in shown) == (True, True)


def test_a_replaced_reply_keeps_the_headers_that_account_for_the_call(sidecar, upstream):
    headers = [("x-request-id", "req_1"), ("x-ratelimit-remaining-tokens", "5"), ("etag", "a")]
    body = json.dumps(clients.OpenAIChat("").whole(GUESS)).encode()
    upstream.behaviour = lambda handler: handler.reply_json(body, headers)
    reply = sidecar.call(CHAT, chat(JAUNDICE))
    assert [reply.headers[name] for name, _ in headers] == ["req_1", "5", None]


def message(**fields):
    return (
        clients.OpenAIChat,
        {"choices": [{"message": fields}]},
        sse({"choices": [{"delta": fields}]}, named=None),
    )


def item(**fields):
    done = {"type": "response.output_item.done", "output_index": 0, "item": fields}
    return clients.OpenAIResponses, {"output": [fields]}, sse(done)


def block(**fields):
    start = {"type": "content_block_start", "index": 0, "content_block": fields}
    return clients.Anthropic, {"content": [fields]}, sse(start)


def part(**fields):
    whole = {"candidates": [{"content": {"parts": [fields]}}]}
    return clients.Gemini, whole, sse(whole, named=None)


def step(**fields):
    start = {"event_type": "step.start", "index": 0, "step": fields}
    return clients.GeminiInteractions, {"steps": [fields]}, sse(start, named="event_type")


def line(**fields):
    whole = {"message": fields}
    return clients.OllamaChat, whole, [json.dumps(whole).encode() + b"\n"]


def converse(whole, delta):
    event = aws_event("contentBlockDelta", {"contentBlockIndex": 0, "delta": delta})
    return clients.BedrockConverse, {"output": {"message": {"content": [whole]}}}, [event]


def places(text):
    arguments = {"note": text}
    encoded = json.dumps(arguments)
    return {
        "reasoning_content": message(reasoning_content=text),
        "reasoning": message(reasoning=text, content=""),
        "reasoning_details": message(reasoning_details=[{"type": "reasoning.text", "text": text}]),
        "audio": message(audio={"transcript": text}),
        "function_call": message(function_call={"arguments": encoded}),
        "custom": message(tool_calls=[{"type": "custom", "custom": {"input": text}}]),
        "custom_tool_call": item(type="custom_tool_call", input=text),
        "mcp_call": item(type="mcp_call", arguments=encoded),
        "computer_call": item(type="computer_call", action={"type": "type", "text": text}),
        "apply_patch_call": item(type="apply_patch_call", operation={"diff": text}),
        "new_item": item(type="hologram_call", utterance=text),
        "summary": item(type="reasoning", summary=[{"type": "summary_text", "text": text}]),
        "thinking": block(type="thinking", thinking=text),
        "server_tool_use": block(type="server_tool_use", input=arguments),
        "new_block": block(type="hologram", utterance=text),
        "thought": part(text=text, thought=True),
        "executableCode": part(executableCode={"code": text}),
        "partialArgs": part(functionCall={"partialArgs": [{"stringValue": text}]}),
        "thought_step": step(type="thought", summary=[{"type": "text", "text": text}]),
        "function_step": step(type="function_call", arguments=arguments),
        "ollama_thinking": line(thinking=text),
        "reasoningContent": converse(
            {"reasoningContent": {"reasoningText": {"text": text}}},
            {"reasoningContent": {"text": text}},
        ),
        "toolUse": converse({"toolUse": {"input": arguments}}, {"toolUse": {"input": encoded}}),
    }


@both_modes
@pytest.mark.parametrize("place", places(""))
def test_a_guess_is_found_in_every_field_that_a_client_shows_or_acts_on(
    sidecar, upstream, place, stream
):
    def answer(text):
        kind, whole, events = places(text)[place]

        def behave(handler):
            if not stream:
                return handler.reply_json(json.dumps(whole).encode())
            return handler.reply(b"".join(events), headers=[("content-type", kind.stream_type)])

        upstream.behaviour = behave
        return sidecar.call(*request).body

    request = as_sent(places("")[place][0], upstream, JAUNDICE, stream=stream)
    assert b"clearly" not in answer(GUESS)
    assert b"blanket" in answer("The baby is lying on a blanket.")
