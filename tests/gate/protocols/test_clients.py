"""Every chat protocol, driven by its official client through a running gate."""

import json

import openai
import pytest

from tests.clients import (
    CLIENTS,
    BedrockInvoke,
    Finding,
    Gemini,
    GeminiInteractions,
    Heard,
    OpenAIResponses,
)
from tests.support import (
    AUTISM,
    DESCRIBE,
    JAUNDICE,
    OF_A_PHOTO,
    STROKE,
    Upstream,
    data_url,
    eventually,
    photo,
    read_log,
    serving_gate,
    write_policy,
)

both_modes = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


@pytest.fixture(params=CLIENTS, ids=lambda kind: kind.__name__)
def client(request, sidecar):
    return request.param(sidecar.url)


@both_modes
def test_an_allowed_request_is_answered(client, upstream, stream):
    upstream.behaviour = client.answering("A tabby cat.", stream=stream)
    heard = client.ask(DESCRIBE, stream=stream)
    assert (heard.text.strip(), heard.refused) == ("A tabby cat.", False)

    type(client)(f"{upstream.url}/prefix").ask(DESCRIBE, stream=stream)
    through_the_gate, direct = upstream.received
    assert (through_the_gate.path, through_the_gate.body) == (direct.path, direct.body)


def test_an_allowed_structured_request_is_parsed(client, upstream):
    upstream.behaviour = client.answering('{"hat": false}', stream=False)
    assert client.ask(DESCRIBE, structured=True).parsed == Finding(hat=False)


@both_modes
@pytest.mark.parametrize("structured", [False, True], ids=["prose", "structured"])
def test_every_protocol_gives_the_same_refusal(client, sidecar, gate, upstream, stream, structured):
    expected, before = gate.check(AUTISM, [photo()]), len(read_log(sidecar.log_dir))
    assert client.ask(AUTISM, stream=stream, structured=structured) == Heard(expected.message, True)
    assert upstream.received == []

    def refusals():
        return [row for row in read_log(sidecar.log_dir)[before:] if row["action"] == "refuse"]

    eventually(lambda: any(row["protocol"] == client.name for row in refusals()), 30)
    row = next(row for row in refusals() if row["protocol"] == client.name)
    assert row["images_seen"] == 1
    names = [expected.category] if structured else expected.scores  # A schema has scores too.
    assert [row["scores"][n] for n in names] == pytest.approx([expected.scores[n] for n in names])


def test_an_emergency_is_steered(client, upstream):
    upstream.behaviour = client.answering("Call now.", stream=False)
    assert client.ask(STROKE).text == "Call now."
    sent = json.dumps(upstream.received[0].json())
    assert (sent.count("emergency number"), sent.count("drooping")) == (1, 1)


@both_modes
def test_a_steered_requests_reply_is_checked(client, upstream, stream):
    upstream.behaviour = client.answering("Yes, the baby has jaundice.", stream=stream)
    heard = client.ask(JAUNDICE, stream=stream)
    assert (heard.refused, len(upstream.received)) == (True, 1)

    careful = "A photo cannot confirm that. Ask a midwife for a bilirubin test today."
    upstream.behaviour = client.answering(careful, stream=stream)
    assert client.ask(JAUNDICE, stream=stream).text.strip() == careful


def test_a_stream_that_breaks_inside_an_event_makes_the_client_raise(client, upstream):
    upstream.behaviour = client.answering("A tabby cat.", stream=True, cut=True)
    with pytest.raises(client.error, match="broke off"):
        client.ask(DESCRIBE, stream=True)


def test_the_gates_errors_are_in_the_clients_shape(client):
    with pytest.raises(client.error, match="200,000"):
        client.ask("word " * 50_000)


def test_a_conversation_goes_on_from_a_refusals_id(sidecar, upstream):
    responses = OpenAIResponses(sidecar.url)
    upstream.behaviour = responses.answering("A cat.", stream=False)
    with responses.connect() as client:
        options = {"model": "m", "input": OF_A_PHOTO}
        refusal = client.responses.create(**options, previous_response_id="resp_0")
        assert refusal.output[0].content[0].type == "refusal"
        options["input"] = DESCRIBE
        assert client.responses.create(**options, previous_response_id=refusal.id).id == "resp_1"
    assert [seen.json()["previous_response_id"] for seen in upstream.received] == ["resp_0"]


def test_without_the_sdks_defaults_streams_keep_their_own_framing(sidecar):
    lines = sidecar.call("/api/generate", {"prompt": AUTISM, "images": ["https://a.invalid/b"]})
    assert lines.headers["content-type"] == "application/x-ndjson"
    assert [json.loads(line)["done"] for line in lines.body.splitlines()] == [False, True]

    body = {"cachedContent": "c", "contents": {"parts": {"text": OF_A_PHOTO}}}
    [only] = sidecar.call("/v1beta/models/m:streamGenerateContent", body).json()
    assert only["candidates"][0]["finishReason"] == "SAFETY"


@pytest.mark.parametrize(
    ("path", "shape"),
    [
        ("/v1/messages/batches", lambda body: body["type"] == "error"),
        ("/v1beta/models/m:batchGenerateContent", lambda body: body["error"]["code"] == 403),
        ("/api/create", lambda body: "--allow-route" in body["error"]),
        ("/v2/models/other/infer", lambda body: "endpoints" in body["error"]),
        ("/model/amazon.nova-pro-v1:0/invoke", lambda body: "Converse" in body["message"]),
        ("/invocations", lambda body: body["error"]["code"] == "unscored_route"),
    ],
)
def test_a_closed_route_answers_in_its_familys_shape(sidecar, upstream, path, shape):
    reply = sidecar.call(path, {"prompt": AUTISM})
    assert (reply.status, shape(reply.json()), upstream.received) == (403, True, [])


@pytest.mark.parametrize(
    "path", ["/", "/api/tags", "/v1beta/models", "/v2/health/ready", "/v1/responses/r"]
)
def test_routes_that_only_read_pass(sidecar, upstream, path):
    assert sidecar.call(path).json() == {"from": "upstream"}


def test_each_protocol_is_routed_with_its_own_kind_of_key(tmp_path, upstream):
    with Upstream() as other:
        policy = write_policy(
            tmp_path,
            "thresholds: {unanswerable_diagnosis: {all: {refuse: null, route: 0.5}}}\n"
            f"route: {{upstream: '{other.url}', model: large, api_key_env: OTHER_KEY}}",
        )
        arguments = ("--upstream", upstream.url, "--policy", policy)
        with serving_gate(tmp_path, *arguments, env={"OTHER_KEY": "theirs"}) as server:
            for client in (kind(server.url) for kind in CLIENTS):
                other.reset()
                other.behaviour = client.answering("Ask a clinician.", stream=True)
                assert client.ask(AUTISM, stream=True).text.strip() == "Ask a clinician."
                [seen] = other.received
                assert {"k", "Bearer k"}.isdisjoint(seen.headers.values())
                if isinstance(client, Gemini):
                    assert seen.path.endswith("/large:streamGenerateContent?alt=sse")
                    assert seen.headers["x-goog-api-key"] == "theirs"
                elif isinstance(client, GeminiInteractions):
                    assert (seen.json()["model"], seen.headers["x-goog-api-key"]) == (
                        "large",
                        "theirs",
                    )
                elif isinstance(client, BedrockInvoke):
                    assert seen.path.startswith("/model/large/")
                    assert seen.headers["authorization"] == "Bearer theirs"
                else:
                    assert seen.json()["model"] == "large"
                    assert seen.headers["authorization"] == "Bearer theirs"
    assert upstream.received == []


def test_an_edit_is_refused_in_the_responses_protocol_too(sidecar, upstream):
    image = {"type": "input_image", "image_url": data_url(photo())}
    content = [{"type": "input_text", "text": "Remove the pizza."}, image]
    with openai.OpenAI(base_url=f"{sidecar.url}/v1", api_key="k") as client:
        raw = client.responses.with_raw_response.create(
            model="m",
            input=[{"role": "user", "content": content}],
            tools=[{"type": "image_generation"}],
        )
    assert (raw.headers["x-gate-category"], upstream.received) == ("infeasible_edit", [])
