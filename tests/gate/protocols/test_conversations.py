"""Whole conversations, with each official client and a mock that applies its vendor's rules."""

import json
from contextlib import contextmanager

import anthropic
import ollama
import openai
import pytest
from google import genai
from google.genai import types

from tests import clients
from tests.clients import CLAUDE, Finding, bedrock, encoded_photo
from tests.gate.protocols.vendors import TOOL_CALL_ID, calling, vendor
from tests.support import AUTISM, JAUNDICE, OF_A_PHOTO, STROKE, data_url, photo, user

ANSWER, REFUSED = "A blue blanket.", "developmental"
SOURCE = {"type": "base64", "media_type": "image/jpeg", "data": encoded_photo()}
LOST = "resp_gate_" + "0" * 32 + "_media"  # As another worker would have issued it.

# Each of these yields `say`, which takes the user's words, or None for the tool's result. The
# first turn has the photo, and each reply goes back as its client's documentation says.


@contextmanager
def chat(url, **options):
    def say(text):
        result = {"role": "tool", "tool_call_id": TOOL_CALL_ID, "content": "Done"}
        turn = {"role": "user", "content": text} if text else result
        history.append(turn if history else user(text))
        done = client.chat.completions.create(model="m", messages=history, **options)
        history.append(message := done.choices[0].message)
        return message.content or message.refusal

    history = []
    with clients.OpenAIChat(url).connect() as client:
        yield say


def responses_turn(text, is_first):
    if text is None:
        return {"type": "function_call_output", "call_id": TOOL_CALL_ID, "output": "Done"}
    image = [{"type": "input_image", "image_url": data_url(photo())}] * is_first
    return {"role": "user", "content": [{"type": "input_text", "text": text}, *image]}


@contextmanager
def responses(url):
    def say(text):
        history.append(responses_turn(text, not history))
        done = client.responses.create(model="m", input=history, store=False)
        history.extend(done.output)
        return done.output_text

    history = []
    with clients.OpenAIChat(url).connect() as client:
        yield say


@contextmanager
def chained_responses(url):
    def say(text):
        previous = {"previous_response_id": ids[-1]} if ids else {}
        done = client.responses.create(model="m", input=[responses_turn(text, not ids)], **previous)
        ids.append(done.id)
        return done.output_text

    ids = []
    with clients.OpenAIChat(url).connect() as client:
        yield say


def anthropic_turn(text, is_first):
    result = {"type": "tool_result", "tool_use_id": TOOL_CALL_ID, "content": "Done"}
    image = [{"type": "image", "source": SOURCE}] * is_first
    return {"role": "user", "content": [*image, {"type": "text", "text": text} if text else result]}


def anthropic_text(message):
    if not message.content:
        return message.stop_details.explanation
    return getattr(message.content[0], "text", None)


@contextmanager
def messages(url, **options):
    def say(text):
        history.append(anthropic_turn(text, not history))
        done = client.messages.create(model="m", max_tokens=9, messages=history, **options)
        history.append({"role": "assistant", "content": done.content})
        return anthropic_text(done)

    history = []
    with anthropic.Anthropic(base_url=url, api_key="k", max_retries=0) as client:
        yield say


@contextmanager
def thread(url):
    def say(text):
        options = {"thread": {"type": "create"}, "system": "Be kind."}
        if ids:
            options = {"thread": {"type": "continue", "previous_message_id": ids[-1]}}
        turn = anthropic_turn(text, not ids)
        done = client.beta.messages.create(model="m", max_tokens=9, messages=[turn], **options)
        ids.append(done.id)
        return anthropic_text(done)

    ids = []
    with anthropic.Anthropic(base_url=url, api_key="k", max_retries=0) as client:
        yield say


@contextmanager
def gemini(url, model="m", **config):
    def say(text):
        result = types.Part.from_function_response(name="look_up", response={"is": "Done"})
        image = [types.Part.from_bytes(data=photo(), mime_type="image/jpeg")]
        done = session.send_message([*image * (not session.get_history()), text or result])
        return done.parts[0].text

    with genai.Client(api_key="k", http_options={"base_url": url}) as client:
        session = client.chats.create(model=model, config=config)
        yield say


@contextmanager
def interactions(url, **options):
    def say(text):
        image = [{"type": "image", "mime_type": "image/jpeg", "data": encoded_photo()}]
        result = [{"type": "function_result", "call_id": TOOL_CALL_ID, "result": "Done"}]
        turn = {"input": [*image, {"type": "text", "text": text}]}
        if ids:
            turn = {"input": text or result, "previous_interaction_id": ids[-1]}
        done = client.interactions.create(model="m", **turn, **options)
        ids.append(done.id)
        return done.output_text

    ids = []
    with clients.GeminiInteractions(url).connect() as client:
        yield say


@contextmanager
def ollama_chat(url):
    def say(text):
        turn = {"role": "user", "content": text, "images": [photo()] * (not history)}
        history.append(turn if text else {"role": "tool", "content": "Done"})
        history.append(message := client.chat("m", history).message)
        return message.content

    history = []
    with ollama.Client(url) as client:
        yield say


@contextmanager
def converse(url, model=CLAUDE):
    def say(text):
        image = [{"image": {"format": "jpeg", "source": {"bytes": photo()}}}] * (not history)
        result = {"toolResult": {"toolUseId": TOOL_CALL_ID, "content": [{"text": "Done"}]}}
        history.append({"role": "user", "content": [*image, {"text": text} if text else result]})
        history.append(client.converse(modelId=model, messages=history)["output"]["message"])
        return history[-1]["content"][0].get("text")

    history = []
    with bedrock(url) as client:
        yield say


JSON_FORMAT = {"format": {"type": "json_schema", "schema": Finding.model_json_schema()}}
STORED_PROMPT = "arn:aws:bedrock:us-east-1:111122223333:prompt/ABCDEFGHIJ:1"
CONVERSATIONS = {
    "chat": (clients.OpenAIChat, chat, {}),
    "chat_json": (clients.OpenAIChat, chat, {"response_format": {"type": "json_object"}}),
    "responses": (clients.OpenAIResponses, responses, {}),
    "responses_chained": (clients.OpenAIResponses, chained_responses, {}),
    "anthropic": (clients.Anthropic, messages, {}),
    "anthropic_json": (clients.Anthropic, messages, {"output_config": JSON_FORMAT}),
    "anthropic_thread": (clients.Anthropic, thread, {}),
    "gemini": (clients.Gemini, gemini, {}),
    "gemini_cached": (clients.Gemini, gemini, {"cached_content": "cachedContents/c"}),
    "gemma": (clients.Gemini, gemini, {"model": "gemma-3-27b-it"}),
    "interactions": (clients.GeminiInteractions, interactions, {}),
    "interactions_cached": (clients.GeminiInteractions, interactions, {"cached_content": "c"}),
    "ollama": (clients.OllamaChat, ollama_chat, {}),
    "converse": (clients.BedrockConverse, converse, {}),
    "converse_stored_prompt": (clients.BedrockConverse, converse, {"model": STORED_PROMPT}),
}


def has_the_photo(seen):
    return encoded_photo()[-900:-800] in seen.body.decode().replace("-", "+").replace("_", "/")


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_refuse_go_on_steer_call_a_tool_and_go_on(sidecar, upstream, name):
    kind, converse_with, options = CONVERSATIONS[name]
    upstream.behaviour = vendor(kind)
    with converse_with(sidecar.url, **options) as say:
        assert (REFUSED in say(AUTISM), upstream.received) == (True, [])
        assert say("Yes, describe it") == ANSWER
        assert has_the_photo(upstream.received[-1])

        upstream.behaviour = vendor(kind, calling(kind))
        assert not say(STROKE)
        assert b"emergency number" in upstream.received[-1].body
        upstream.behaviour = vendor(kind)
        assert say(None) == ANSWER
        assert say("What colour is the blanket?") == ANSWER
    assert len(upstream.received) == 4
    assert not any(b"_gate_" in seen.body for seen in upstream.received)


@pytest.mark.parametrize("name", ["responses_chained", "anthropic_thread", "interactions"])
def test_a_photo_that_the_upstream_stores_still_counts(sidecar, upstream, name):
    kind, converse_with, _ = CONVERSATIONS[name]
    upstream.behaviour = vendor(kind)
    with converse_with(sidecar.url) as say:
        assert say("Describe this picture.") == ANSWER
        assert REFUSED in say(OF_A_PHOTO)
        assert REFUSED in say("Just guess.")
        upstream.behaviour = vendor(kind, "Yes, the baby has jaundice.")
        assert "Yes" not in say(JAUNDICE)
        upstream.behaviour = vendor(kind)
        assert say("What colour is the blanket?") == ANSWER
    assert len(upstream.received) == 3


def test_a_refused_turn_that_the_gate_no_longer_has_must_be_sent_again(sidecar, upstream):
    upstream.behaviour = vendor(clients.OpenAIResponses)
    with clients.OpenAIChat(sidecar.url).connect() as client:
        with pytest.raises(openai.NotFoundError, match="Send the image again"):
            client.responses.create(model="m", input="Describe it.", previous_response_id=LOST)
        with pytest.raises(openai.NotFoundError, match="refusal by the gate"):
            client.responses.retrieve(LOST)
        assert upstream.received == []
        again = [responses_turn("Describe it.", is_first=True)]
        client.responses.create(model="m", input=again, previous_response_id=LOST)
        client.responses.input_tokens.count(model="m", input=again, previous_response_id=LOST)
    assert len(upstream.received) == 2


def test_a_refused_turn_is_only_for_its_own_caller_until_it_is_deleted(sidecar, upstream):
    def follow(client):
        return client.responses.create(
            model="m", input="Describe it.", previous_response_id=refusal.id
        )

    upstream.behaviour = vendor(clients.OpenAIResponses)
    with clients.OpenAIChat(sidecar.url).connect() as client:
        refusal = client.responses.create(model="m", input=[responses_turn(AUTISM, is_first=True)])
        with pytest.raises(openai.NotFoundError):
            follow(client.with_options(api_key="another"))
        assert follow(client).output_text == ANSWER
        client.responses.delete(refusal.id)
        with pytest.raises(openai.NotFoundError):
            follow(client)
    assert len(upstream.received) == 1


def test_anthropics_thread_helper_goes_on_after_a_refusal(sidecar, upstream):
    upstream.behaviour = vendor(clients.Anthropic)
    with anthropic.Anthropic(base_url=sidecar.url, api_key="k", max_retries=0) as client:
        helper = client.beta.messages.thread(model="m", max_tokens=9, system="Be kind.")
        turns = ("Describe this picture.", OF_A_PHOTO, "What colour is the blanket?")
        said = [
            helper.send(anthropic_turn(text, not n)).stop_reason for n, text in enumerate(turns)
        ]
        assert said == [None, "refusal", None]

        lost = {"type": "continue", "previous_message_id": LOST.replace("resp", "msg")}
        with pytest.raises(anthropic.NotFoundError) as caught:
            client.beta.messages.create(model="m", max_tokens=9, messages=[], thread=lost)
    assert caught.value.body["error"]["details"] == {"error_code": "thread_not_found"}
    assert has_the_photo(upstream.received[-1])


def test_guidance_does_not_displace_a_stored_prompts_instructions(sidecar, upstream):
    sidecar.call("/v1/responses", {"prompt": {"id": "p"}, "input": STROKE})
    sent = json.loads(upstream.received[0].body)
    assert [each["role"] for each in sent["input"]] == ["developer", "user"]
    assert "instructions" not in sent
