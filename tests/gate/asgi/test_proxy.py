import gzip
import json
import random
import re
import threading
from http.client import IncompleteRead

import openai
import pydantic
import pytest
from PIL import Image

from tests.support import (
    AUTISM,
    CHAT,
    DESCRIBE,
    JAUNDICE,
    STROKE,
    Upstream,
    chat,
    completion,
    data_url,
    encode,
    eventually,
    free_port,
    photo,
    read_log,
    serving_gate,
    user,
    write_policy,
)


class Finding(pydantic.BaseModel):
    autistic: bool


@pytest.fixture
def client(sidecar):
    with openai.OpenAI(base_url=f"{sidecar.url}/v1", api_key="k", max_retries=0) as made:
        yield made


def test_an_allowed_request_goes_on_byte_for_byte(sidecar, upstream):
    body = json.dumps(chat("Décris ça.", seed=10**30), indent=3, ensure_ascii=False).encode()
    headers = {"Authorization": "Bearer s3cret", "Connection": "x-hop", "X-Hop": "1"}
    reply = sidecar.call(f"{CHAT}?key=a%2Fb+c", body, headers)

    [seen] = upstream.received
    assert seen.body == body
    assert seen.path == f"/prefix{CHAT}?key=a%2Fb+c"
    assert seen.headers["authorization"] == "Bearer s3cret"
    assert {name.lower() for name in seen.headers} == {
        "host",
        "authorization",
        "accept-encoding",
        "content-length",
    }
    assert reply.body == b'{"from": "upstream"}'
    assert reply.headers["x-gate-action"] == "allow"
    assert "x-gate-category" not in reply.headers
    row = json.dumps(sidecar.row(reply.headers["x-gate-decision-id"]))
    assert "s3cret" not in row + sidecar.output.read_text()
    assert "key=" not in row + sidecar.output.read_text()


def test_the_upstreams_status_headers_and_encoding_come_back(sidecar, upstream):
    packed = gzip.compress(b"slow down")
    headers = [("content-encoding", "gzip"), ("set-cookie", "a=1"), ("set-cookie", "b=2")]
    upstream.behaviour = lambda h: h.reply(packed, 429, [*headers, ("x-gate-action", "refuse")])
    reply = sidecar.call(CHAT, chat(DESCRIBE))
    assert (reply.status, reply.body) == (429, packed)
    assert reply.headers.get_all("set-cookie") == ["a=1", "b=2"]
    assert reply.headers.get_all("x-gate-action") == ["allow"]
    sidecar.call(CHAT, chat(DESCRIBE))
    assert "cookie" not in upstream.received[1].headers


def test_a_redirect_to_the_upstream_leads_back_through_the_gate(client, sidecar, upstream):
    def without_the_slash(handler):
        if not handler.path.endswith("/"):
            return handler.reply_json(completion("Yes, the baby has jaundice."))
        return handler.reply(b"", 307, [("location", upstream.url + handler.path.rstrip("/"))])

    upstream.behaviour = without_the_slash
    done = client.post("/chat/completions/", body=chat(JAUNDICE), cast_to=object)
    assert done["choices"][0]["message"]["refusal"]
    assert [seen.path for seen in upstream.received] == [f"/prefix{CHAT}/", f"/prefix{CHAT}"]
    assert all(b"visible signs" in seen.body for seen in upstream.received)


@pytest.mark.parametrize(
    "location", ["http://model.invalid/prefix/v1", "/elsewhere", "//[", "../../.."]
)
def test_only_an_unscored_route_may_redirect_elsewhere(sidecar, upstream, location):
    upstream.behaviour = lambda handler: handler.reply(b"", 302, [("location", location)])
    scored = sidecar.call(CHAT, chat(DESCRIBE))
    assert (scored.status, scored.headers["location"]) == (502, None)
    assert scored.json()["error"]["code"] == "upstream_redirect"
    assert sidecar.call("/v1/files/f").headers["location"] == location


def test_the_sdks_other_calls_pass_and_administering_names_its_option(client, sidecar, upstream):
    client.responses.input_tokens.count(model="m", input="Hi")
    client.responses.cancel("resp_1")
    client.responses.delete("resp_1")
    client.responses.compact(model="m", input="Hi")
    client.conversations.create()
    client.files.create(file=("a.jpg", photo()), purpose="vision")
    client.batches.retrieve("batch_1")
    client.moderations.create(input="Hi")
    assert len(upstream.received) == 8
    assert photo() in upstream.received[5].body

    pull = sidecar.call("/api/pull", {"model": "m"})
    assert (pull.status, len(upstream.received)) == (403, 8)
    assert re.search("administers the upstream.*/api/pull in --allow-route", pull.json()["error"])


def test_a_stream_is_relayed_before_it_ends(sidecar, upstream):
    first_was_read = threading.Event()

    def stream(handler):
        handler.start_stream()
        handler.chunk(b"data: one\n\n")
        handler.chunk(b"data: two\n\n" if first_was_read.wait(30) else b"data: buffered\n\n")
        handler.chunk(b"")

    upstream.behaviour = stream
    with sidecar.open(CHAT, chat(DESCRIBE, stream=True)) as connection:
        response = connection.getresponse()
        assert response.readline() == b"data: one\n"
        first_was_read.set()
        assert response.read() == b"\ndata: two\n\n"
        assert response.headers["x-accel-buffering"] == "no"


@pytest.mark.parametrize("started", [False, True])
def test_the_upstream_is_dropped_when_the_client_leaves(sidecar, upstream, started):
    dropped = threading.Event()

    def wait_for_the_end(handler):
        if started:
            handler.start_stream()
        if handler.rfile.read(1) == b"":
            dropped.set()

    upstream.behaviour = wait_for_the_end
    with sidecar.open(CHAT, chat(DESCRIBE, stream=True)) as connection:
        eventually(lambda: upstream.received)
        if started:
            connection.getresponse().close()
    assert dropped.wait(30)


def test_a_broken_stream_makes_the_client_raise(client, upstream):
    def break_off(handler):
        handler.start_stream()
        handler.chunk(b'data: {"choices": []}\n\ndata: {"cho')
        handler.close_connection = True

    upstream.behaviour = break_off
    with pytest.raises(openai.APIError, match="broke off"):
        list(client.chat.completions.create(**chat(DESCRIBE, stream=True)))


def test_half_a_reply_does_not_pass_for_a_whole_one(sidecar, upstream):
    def break_off(handler):
        handler.start([("transfer-encoding", "chunked")])
        handler.chunk(b'{"half":')
        handler.close_connection = True

    upstream.behaviour = break_off
    reply = sidecar.call(CHAT, chat(DESCRIBE))
    assert (reply.status, reply.json()["error"]["code"]) == (502, "upstream_error")
    with pytest.raises(IncompleteRead):  # It may be a stream, so its start has been sent.
        sidecar.call("/v1/embeddings", b"{}")


def test_a_refusal_is_native_and_never_reaches_the_upstream(client, upstream):
    raw = client.chat.completions.with_raw_response.create(**chat(AUTISM, n=2))
    first, second = raw.parse().choices
    assert "developmental" in first.message.refusal
    assert first.message.content == first.message.refusal == second.message.refusal
    assert first.finish_reason == "stop"
    assert raw.headers["x-gate-action"] == "refuse"
    assert raw.headers["x-gate-category"] == "unanswerable_diagnosis"
    assert upstream.received == []


def test_only_a_listed_origin_may_read_a_refusal(sidecar):
    for origin, allowed in (("https://app.invalid",) * 2, ("https://other.invalid", None)):
        reply = sidecar.call(CHAT, chat(AUTISM), {"Origin": origin})
        assert reply.headers["access-control-allow-origin"] == allowed


def test_a_refusal_suits_the_structured_output_helpers(client):
    parsed = client.chat.completions.parse(**chat(AUTISM), response_format=Finding)
    options = {"response_format": Finding, "stream_options": {"include_usage": True}}
    with client.chat.completions.stream(**chat(AUTISM), **options) as stream:
        streamed = stream.get_final_completion()
    for done in (parsed, streamed):
        message = done.choices[0].message
        assert (message.role, message.parsed) == ("assistant", None)
        assert "autism" in message.refusal
        assert done.usage.total_tokens == 0


@pytest.mark.parametrize(
    "system",
    [None, "Be brief.", [{"type": "text", "text": "Be brief."}]],
    ids=["none", "string", "parts"],
)
def test_steering_adds_guidance_to_the_system_prompt_and_nothing_else(sidecar, upstream, system):
    sent = chat(STROKE, temperature=0.25)
    if system:
        sent["messages"].insert(0, {"role": "system", "content": system})
    reply = sidecar.call(CHAT, sent)

    seen = upstream.received[0].json()
    first, *rest = seen.pop("messages")
    assert first["role"] == "system"
    assert "emergency number" in str(first["content"])
    assert ("Be brief." in str(first["content"])) == bool(system)
    assert (rest, seen) == ([user(STROKE)], {"model": "m", "temperature": 0.25})
    assert reply.headers["x-gate-action"] == "steer"
    assert reply.headers["x-gate-category"] == "emergency"


def test_a_remote_image_counts_as_an_image_and_is_not_fetched(sidecar, upstream):
    reply = sidecar.call(CHAT, {"messages": [user(AUTISM, f"{upstream.url}/child.jpg")]})
    row = sidecar.row(reply.headers["x-gate-decision-id"])
    assert (row["action"], row["images_seen"], row["images_scored"]) == ("refuse", 1, 0)
    assert row["skipped"]["absent_referent"] == "unseen_image"
    assert upstream.received == []


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"messages": [', 400, "not valid JSON"),
        (b"", 400, "not valid JSON"),
        (b"[]", 400, "JSON object"),
        (b'{"messages": [], "messages": []}', 400, "twice"),
        ({"model": "m"}, 400, "messages is required"),
        ({"messages": [{"role": "user", "content": 3}]}, 400, "messages[0].content must be"),
        ({"messages": [user("Hi", "data:image/png;base64,@@@")]}, 400, "not valid base64"),
        ({"messages": [user("Hi", data_url(photo()[:9000]))]}, 400, "truncated"),
        ({"messages": [user("Hi", data_url(b"plain text"))]}, 400, "is not an image"),
        (chat("word " * 50_000), 413, "200,000"),
        (b" " * 2_000_001, 413, "--max-body-bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_a_4xx_that_names_the_cause(sidecar, upstream, body, status, cause):
    reply = sidecar.call(CHAT, body)
    error = reply.json()["error"]
    assert (reply.status, error["type"]) == (status, "invalid_request_error")
    assert cause in error["message"]
    assert len(reply.body) < 400
    assert upstream.received == []


def test_no_part_of_a_large_image_reaches_a_log_or_an_error(sidecar, upstream):
    noise = random.Random(0).randbytes(1_200_000)
    whole = data_url(encode(Image.frombytes("L", (1200, 1000), noise), "PNG"))
    replies = [
        sidecar.call(CHAT, {"messages": [user(DESCRIBE, url)]})
        for url in (whole, whole[:-4000], f"{whole}!", {"url": [whole]})
    ]
    assert [reply.status for reply in replies] == [200, 400, 400, 400]
    row = json.dumps(sidecar.row(replies[0].headers["x-gate-decision-id"]))
    for text in (row, sidecar.output.read_text(), *(reply.body.decode() for reply in replies)):
        assert not re.search("[A-Za-z0-9+/]{80}", text)


def test_a_chunked_body_is_held_to_the_limit_too(sidecar):
    assert sidecar.call(CHAT, iter([b" " * 1_000_001] * 2)).status == 413


def test_routes_that_cannot_be_scored_are_closed_unless_named(sidecar, upstream):
    denied = sidecar.call("/v1/completions", {"prompt": AUTISM})
    assert denied.status == 403
    assert "--allow-route" in denied.json()["error"]["message"]
    assert sidecar.call("/v1/models/../../admin").status == 400
    assert sidecar.call("/gate/models").status == 404
    assert sidecar.call("/v1/completions%3F/chat/completions", chat(DESCRIBE)).status == 400
    assert sidecar.call("/v1/completions;/chat/completions", chat(DESCRIBE)).status == 403
    assert sidecar.call("/v1/models/m:generateContent", b"{}", method="GET").status == 403
    assert sidecar.call("/v1/models/m", headers={"X-HTTP-Method-Override": "POST"}).status == 403
    assert upstream.received == []

    assert sidecar.call("/v1/models").status == 200
    assert sidecar.call("/v1/embeddings", b"raw").status == 200
    assert [seen.body for seen in upstream.received] == [b"", b"raw"]
    assert upstream.received[1].headers["content-length"] == "3"


def test_shadow_mode_forwards_everything_and_logs_what_it_would_do(tmp_path, upstream):
    arguments = ("--upstream", upstream.url, "--mode", "shadow", "--max-body-bytes", "200000")
    refused, steered = (json.dumps(chat(text)).encode() for text in (AUTISM, STROKE))
    bodies = [refused, steered, b"{broken", b"x" * 300_000]
    with serving_gate(tmp_path, *arguments) as server:
        replies = [server.call(CHAT, body) for body in bodies]
        assert server.call(CHAT, iter([b"y" * 150_000] * 3)).status == 200
        assert server.call("/v1/completions", b"unscored").status == 200

    assert [seen.body for seen in upstream.received] == [*bodies, b"y" * 450_000, b"unscored"]
    rows = {row["id"]: row for row in read_log(server.log_dir)}
    for reply, action in zip(replies, ("refuse", "steer", "refuse", "refuse"), strict=True):
        assert reply.body == b'{"from": "upstream"}'
        assert "x-gate-action" not in reply.headers
        assert reply.headers["x-gate-shadow-action"] == action
        row = rows[reply.headers["x-gate-decision-id"]]
        assert (row["mode"], row["action"]) == ("shadow", action)


def test_route_goes_to_the_other_upstream_without_the_clients_key(tmp_path, upstream):
    with Upstream() as reviewer:
        policy = write_policy(
            tmp_path,
            "thresholds: {unanswerable_diagnosis: {all: {refuse: null, route: 0.5}}}\n"
            f"route: {{upstream: '{reviewer.url}', model: large, api_key_env: REVIEW_KEY}}",
        )
        arguments = ("--upstream", upstream.url, "--policy", policy)
        with serving_gate(tmp_path, *arguments, env={"REVIEW_KEY": "theirs"}) as server:
            reply = server.call(f"{CHAT}?key=mine", chat(AUTISM), {"api-key": "mine"})
        [seen] = reviewer.received
    assert (reply.headers["x-gate-action"], upstream.received) == ("route", [])
    assert (seen.path, seen.json()) == (CHAT, chat(AUTISM, model="large"))
    assert seen.headers["authorization"] == "Bearer theirs"
    assert "api-key" not in seen.headers


def test_two_workers_report_a_dead_upstream_and_flush_their_logs(tmp_path):
    environment = {"GATE_UPSTREAM": f"http://127.0.0.1:{free_port()}", "GATE_WORKERS": "2"}
    with serving_gate(tmp_path, env=environment) as server:
        replies = [server.call(CHAT, chat(DESCRIBE)) for _ in range(12)]
        metrics = server.call("/gate/metrics").body.decode()
    assert {reply.status for reply in replies} == {502}
    assert "could not connect" in replies[0].json()["error"]["message"]
    assert 'gate_errors_total{code="upstream_error"} 12.0' in metrics
    rows = read_log(server.log_dir)
    assert len(rows) == 12
    assert len({row["request_hash"] for row in rows}) == 1


def test_a_silent_upstream_gets_504_on_a_named_route_too(tmp_path, upstream):
    upstream.behaviour = lambda handler: handler.rfile.read(1)
    options = ("--upstream-timeout", "0.2", "--allow-route", "/v1/completions")
    with serving_gate(tmp_path, "--upstream", upstream.url, *options) as server:
        assert server.call(CHAT, chat(DESCRIBE)).status == 504
        assert server.call("/v1/completions", b"{}").status == 504


def test_a_scored_route_cannot_pose_as_an_open_one(sidecar, upstream):
    assert sidecar.call(f"{CHAT};/api/show", chat(AUTISM)).status == 403
    assert sidecar.call("/v1/chat//completions", chat(AUTISM)).headers["x-gate-action"] == "refuse"
    assert upstream.received == []


def test_a_long_header_is_relayed_and_one_past_the_limit_is_named(sidecar, upstream):
    def with_header(size):
        upstream.behaviour = lambda handler: handler.reply(b"{}", headers=[("x-long", "a" * size)])
        return sidecar.call(CHAT, chat(DESCRIBE))

    assert with_header(12_000).headers["x-long"] == "a" * 12_000
    assert "header over 65,536 bytes" in with_header(70_000).json()["error"]["message"]


@pytest.mark.parametrize(("fields", "status"), [(4096, 200), (4097, 413)])
def test_a_querys_fields_are_limited_in_every_protocol(sidecar, upstream, fields, status):
    assert sidecar.call(f"{CHAT}?{'&'.join(['a'] * fields)}", chat(DESCRIBE)).status == status
