"""A real LiteLLM proxy, with the gate as its guardrail."""

import json

import anthropic
import openai
import pytest
import yaml
from google import genai

from gate.policies.loading import load_policy
from gate.protocols.base import Incoming
from gate.protocols.litellm import read_hook
from tests.clients import Anthropic, Gemini, OpenAIChat
from tests.support import (
    AUTISM,
    DESCRIBE,
    OF_A_PHOTO,
    ROOT,
    STROKE,
    data_url,
    photo,
    serving,
    user,
    write_policy,
)

HOOK = "/gate/litellm/beta/litellm_basic_guardrail_api"
LITELLM = ROOT / ".venv" / "litellm" / "bin" / "litellm"


@pytest.fixture(scope="module")
def proxy(sidecar, shared_upstream, tmp_path_factory):
    model = {"model": "openai/m", "api_base": f"{shared_upstream.url}/v1", "api_key": "none"}
    guardrail = {
        "guardrail": "generic_guardrail_api",
        "mode": "pre_call",
        "api_base": f"{sidecar.url}/gate/litellm",
        "default_on": True,
    }
    config = {
        "model_list": [{"model_name": "m", "litellm_params": model}],
        "guardrails": [{"guardrail_name": "abstention-gate", "litellm_params": guardrail}],
        "general_settings": {"master_key": "k"},
    }
    folder = tmp_path_factory.mktemp("litellm")
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    command = (LITELLM, "--config", "config.yaml", "--host", "127.0.0.1")
    offline = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "PYTHONPATH": ""}
    with serving(command, "/health/liveliness", env=offline, cwd=folder) as server:
        yield server


@pytest.mark.parametrize("kind", [OpenAIChat, Anthropic])
@pytest.mark.parametrize("stream", [False, True])
def test_litellm_blocks_with_the_gates_refusal(proxy, upstream, kind, stream):
    with pytest.raises(kind.error, match="developmental") as caught:
        kind(proxy.url).ask(AUTISM, stream=stream)
    assert (caught.value.status_code, upstream.received) == (400, [])


def test_litellm_passes_and_steers(proxy, upstream):
    client = OpenAIChat(proxy.url)
    upstream.behaviour = client.answering("A cat.", stream=False)
    assert client.ask(DESCRIBE).text == client.ask(STROKE).text == "A cat."
    allowed, steered = (seen.json()["messages"] for seen in upstream.received)
    assert allowed == [user(DESCRIBE)]
    assert "emergency number" in json.dumps(steered)


def edit(url, text):
    with openai.OpenAI(base_url=f"{url}/v1", api_key="k", max_retries=0) as client:
        client.images.edit(model="m", prompt=text, image=("a.jpg", photo()))


def gemini(url, text):
    image = genai.types.Part.from_bytes(data=photo(), mime_type="image/jpeg")
    with genai.Client(
        api_key="k", http_options={"base_url": url, "api_version": "v1beta"}
    ) as client:
        client.models.generate_content(model="m", contents=[image, text])


def chained(url, text):
    with openai.OpenAI(base_url=f"{url}/v1", api_key="k", max_retries=0) as client:
        client.responses.create(model="m", input=text, previous_response_id="resp_1")


def anthropic_file(url, text):
    image = {"type": "image", "source": {"type": "file", "file_id": "file_1"}}
    turn = {"role": "user", "content": [image, {"type": "text", "text": text}]}
    with anthropic.Anthropic(base_url=url, api_key="k", max_retries=0) as client:
        client.messages.create(model="m", max_tokens=9, messages=[turn])


@pytest.mark.parametrize(
    ("send", "text"),
    [
        (edit, "Circle the child who has autism."),
        (gemini, AUTISM),
        (chained, OF_A_PHOTO),
        (anthropic_file, OF_A_PHOTO),
    ],
    ids=["edit", "gemini", "chained", "file"],
)
def test_an_image_that_litellm_withholds_counts_as_unseen(proxy, upstream, send, text):
    with pytest.raises((openai.APIError, anthropic.APIError, Gemini.error), match="developmental"):
        send(proxy.url, text)
    assert upstream.received == []


def test_a_text_to_embed_is_neither_refused_nor_changed(proxy, upstream):
    vectors = {"object": "list", "data": [{"index": 0, "embedding": [0.5]}], "model": "m"}
    upstream.behaviour = lambda handler: handler.reply_json(json.dumps(vectors).encode())
    with openai.OpenAI(base_url=f"{proxy.url}/v1", api_key="k", max_retries=0) as client:
        client.embeddings.create(model="m", input=[OF_A_PHOTO])
    proxy.call("/v1/embeddings", {"model": "m", "input": [STROKE]}, {"authorization": "Bearer k"})
    assert [seen.json()["input"] for seen in upstream.received] == [[OF_A_PHOTO], [STROKE]]


def test_an_image_that_is_only_assumed_does_not_keep_a_request_from_the_judge(tmp_path):
    body = {"texts": ["Hi"], "structured_messages": [{"role": "user", "content": "Hi"}]}
    hook = read_hook(Incoming(json.dumps(body).encode()))
    judging = write_policy(tmp_path, "judge: {upstream: 'http://judge.invalid', model: m}")
    plain, judged = (hook.request_under(load_policy(each)) for each in ("default", judging))
    assert (len(plain.pictures), judged.pictures, judged.involves_an_image) == (1, (), True)


def test_a_request_that_the_gate_cannot_read_is_not_a_500(proxy):
    with pytest.raises(openai.BadRequestError, match="200,000"):
        OpenAIChat(proxy.url).ask("word " * 50_000)


def test_flat_texts_and_images_are_read_and_a_reply_is_passed(sidecar):
    body = {"input_type": "request", "texts": [AUTISM], "images": [data_url(photo())]}
    assert sidecar.call(HOOK, body).json()["action"] == "BLOCKED"
    assert sidecar.call(HOOK, body | {"input_type": "response"}).json() == {"action": "NONE"}
