"""Each style of refusal, as LangChain and the OpenAI Agents SDK meet it."""

import asyncio
import json

import agents
import anthropic
import openai
import pytest
from agents.exceptions import ModelRefusalError
from google import genai
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

from tests.support import AUTISM, data_url, photo, serving_gate, user, write_policy

SAID = "A photo can't show that"
STYLES = ("native", "message", "error")


class Finding(BaseModel):
    summary: str


@pytest.fixture(scope="module")
def server(shared_upstream, tmp_path_factory):
    folder = tmp_path_factory.mktemp("styles")
    for style in STYLES:
        write_policy(folder, f"refusals: {{style: {style}}}", f"{style}.yaml")
    tenants = {style: {"policy": f"{style}.yaml", "prefix": f"/{style}"} for style in STYLES}
    policy = write_policy(folder, json.dumps({"tenants": tenants}))
    with serving_gate(folder, "--upstream", shared_upstream.url, "--policy", policy) as running:
        yield running


@pytest.fixture(params=[False, True], ids=["chat", "responses"])
def uses_responses(request):
    return request.param


@pytest.fixture
def langchain(server, uses_responses):
    def model(style):
        url = f"{server.url}/{style}/v1"
        return ChatOpenAI(model="m", base_url=url, api_key="k", use_responses_api=uses_responses)

    return model


@pytest.fixture
def agent(server, uses_responses):
    async def run(style):
        kind = agents.OpenAIResponsesModel if uses_responses else agents.OpenAIChatCompletionsModel
        image = {"type": "input_image", "image_url": data_url(photo()), "detail": "auto"}
        turn = {"role": "user", "content": [{"type": "input_text", "text": AUTISM}, image]}
        async with openai.AsyncOpenAI(base_url=f"{server.url}/{style}/v1", api_key="k") as client:
            helper = agents.Agent("Helper", model=kind("m", client))
            return (await agents.Runner.run(helper, [turn])).final_output

    agents.set_tracing_disabled(True)  # Or it would send its traces to OpenAI.
    return lambda style: asyncio.run(run(style))


def test_native_is_marked_as_a_refusal(langchain, agent, uses_responses):
    message = langchain("native").invoke([user(AUTISM)])
    assert SAID in message.text
    marked = message.content[0] if uses_responses else message.additional_kwargs
    assert SAID in marked["refusal"]
    with pytest.raises(ModelRefusalError, match=SAID):
        agent("native")


def test_a_message_is_an_ordinary_answer(langchain, agent):
    model = langchain("message")
    message = model.invoke([user(AUTISM)])
    assert SAID in message.text
    assert not message.additional_kwargs.get("refusal")
    assert "".join(chunk.text for chunk in model.stream([user(AUTISM)])) == message.text
    assert agent("message") == message.text


def test_an_error_is_raised_with_a_code(langchain, agent):
    model = langchain("error")
    calls = (lambda: model.invoke([user(AUTISM)]), lambda: list(model.stream([user(AUTISM)])))
    for call in (*calls, lambda: agent("error")):
        with pytest.raises(openai.BadRequestError, match="A photo can") as raised:
            call()
        assert raised.value.code == "content_policy_violation"
        assert raised.value.response.headers["x-gate-category"] == "unanswerable_diagnosis"


def test_structured_output_gets_no_prose_to_parse(server):
    with openai.OpenAI(base_url=f"{server.url}/message/v1", api_key="k") as client:
        reply = client.chat.completions.parse(
            model="m", messages=[user(AUTISM)], response_format=Finding
        )
    assert SAID in reply.choices[0].message.refusal


def test_the_other_protocols_have_each_style(server):
    source = {"type": "base64", "media_type": "image/jpeg", "data": data_url(photo())[23:]}
    content = [{"type": "text", "text": AUTISM}, {"type": "image", "source": source}]

    def claude(style):
        with anthropic.Anthropic(base_url=f"{server.url}/{style}", api_key="k") as client:
            turn = {"role": "user", "content": content}
            return client.messages.create(model="m", max_tokens=9, messages=[turn]).stop_reason

    def gemini(style):
        options = {"base_url": f"{server.url}/{style}"}
        with genai.Client(api_key="k", http_options=options) as client:
            image = genai.types.Part.from_bytes(data=photo(), mime_type="image/jpeg")
            reply = client.models.generate_content(model="m", contents=[AUTISM, image])
            return reply.candidates[0].finish_reason

    def ollama(style):
        body = {"model": "m", "prompt": AUTISM, "images": [source["data"]], "stream": False}
        return server.call(f"/{style}/api/generate", body).json()

    assert (claude("native"), claude("message")) == ("refusal", "end_turn")
    assert (gemini("native"), gemini("message")) == ("SAFETY", "STOP")
    assert ollama("message")["done_reason"] == "stop"
    assert SAID in ollama("error")["error"]
    with pytest.raises(anthropic.BadRequestError):
        claude("error")
    with pytest.raises(genai.errors.ClientError):
        gemini("error")
