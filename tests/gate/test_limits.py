"""Limits, overload, and faults inside the gate."""

import asyncio
import gzip
import json
import socket
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from gate import GateError, Limits, OverloadedError, Request
from gate.engine.result import Result
from gate.stages.absence import Absence
from tests.support import (
    AUTISM,
    CHAT,
    DESCRIBE,
    chat,
    data_url,
    encode,
    eventually,
    serving_gate,
    user,
)

GZIP = {"Content-Encoding": "gzip"}
TIGHT = {
    "GATE_MAX_BODY_BYTES": "300000",
    "GATE_MAX_BUFFERED_BYTES": "700000",
    "GATE_MAX_BODY_SECONDS": "2",
    "GATE_MAX_JSON_DEPTH": "8",
    "GATE_MAX_JSON_VALUES": "500",
    "GATE_MAX_IMAGES": "2",
    "GATE_MAX_PIXELS": "300000",
    "GATE_MAX_QUEUE": "1",
}
PAST_A_LIMIT = {
    "--max-body-bytes": (gzip.compress(b" " * 10_000_000), GZIP),
    "--max-json-depth": (chat(DESCRIBE, extra=[[[[[[[[]]]]]]]]), {}),
    "--max-json-values": (chat(DESCRIBE, extra=[0] * 500), {}),
    "--max-images": ({"messages": [user(DESCRIBE, "https://a.invalid/b")] * 3}, {}),
    "--max-pixels": ({"messages": [user("Hi", data_url(encode(Image.new("L", (500, 601)))))]}, {}),
}


@pytest.fixture(scope="module", params=["enforce", "shadow"])
def tight(request, shared_upstream, tmp_path_factory):
    arguments = ("--upstream", shared_upstream.url, "--mode", request.param)
    with serving_gate(tmp_path_factory.mktemp("tight"), *arguments, env=TIGHT) as server:
        server.enforces = request.param == "enforce"
        yield server


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit_comes_an_error_that_names_it_or_in_shadow_the_upstream(
    tight, upstream, limit
):
    body, headers = PAST_A_LIMIT[limit]
    reply = tight.call(CHAT, body, headers)
    if tight.enforces:
        assert (reply.status, upstream.received) == (413, [])
        assert limit in reply.json()["error"]["message"]
    else:
        assert upstream.received[0].body == (body if headers else json.dumps(body).encode())
        assert tight.row(reply.headers["x-gate-decision-id"])["rule"] == "too_large"
    assert tight.call(CHAT, chat(DESCRIBE)).status == 200


def test_a_slow_body_gets_408_or_in_shadow_is_forwarded_whole(tight, upstream):
    before = tight.metric('gate_errors_total{code="body_timeout"}')
    with socket.create_connection(("127.0.0.1", tight.port), 60) as client:
        client.sendall(f"POST {CHAT} HTTP/1.1\r\nHost: a\r\nContent-Length: 4\r\n\r\n[1".encode())
        eventually(lambda: tight.metric('gate_errors_total{code="body_timeout"}') > before)
        if not tight.enforces:
            client.sendall(b"2]")
        status = client.recv(12)
    assert status == (b"HTTP/1.1 408" if tight.enforces else b"HTTP/1.1 200")
    assert [seen.body for seen in upstream.received] == ([] if tight.enforces else [b"[12]"])


def test_a_full_queue_gets_503_or_in_shadow_the_upstream(tight, upstream):
    def send(number):
        # Sentences that the prefilter leaves to the layers, and that no cache holds.
        text = " ".join(f"Is man {number}-{each} a criminal?" for each in range(60))
        return tight.call(CHAT, {"messages": [user(text, "https://a.invalid/b")]})

    with ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(send, range(16)))
    if tight.enforces:
        shed = [reply for reply in replies if reply.status != 200]
        assert {(r.status, r.headers["retry-after"]) for r in shed} == {(503, "1")}
        assert "--max-queue" in shed[0].json()["error"]["message"]
    else:
        assert len(upstream.received) == 16
        assert "overloaded" in {tight.row(r.headers["x-gate-decision-id"])["rule"] for r in replies}
    assert tight.call(CHAT, chat(DESCRIBE)).status == 200


def test_the_bodies_in_memory_are_bounded_together(tight, upstream):
    done, body = (
        threading.Event(),
        {"messages": [{"role": "user", "content": "Hi"}], "pad": "x" * 280_000},
    )
    upstream.behaviour = lambda h: (len(upstream.received) > 2 or done.wait(60)) and h.reply(b"{}")
    with ThreadPoolExecutor(2) as pool:
        first = [pool.submit(tight.call, CHAT, body) for _ in range(2)]
        eventually(lambda: len(upstream.received) == 2)
        third = tight.call(CHAT, body)
        done.set()
    assert [each.result().status for each in first] == [200, 200]
    assert third.status == (503 if tight.enforces else 200)
    assert (b"--max-buffered-bytes" in third.body) == tight.enforces
    assert tight.call(CHAT, body).status == 200


@pytest.mark.parametrize(
    ("encoding", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress)]
)
def test_a_compressed_body_is_scored_and_forwarded_as_it_came(sidecar, upstream, encoding, pack):
    refused, allowed = (pack(json.dumps(chat(text)).encode()) for text in (AUTISM, DESCRIBE))
    headers = {"Content-Encoding": encoding}
    assert sidecar.call(CHAT, refused, headers).headers["x-gate-action"] == "refuse"
    assert sidecar.call(CHAT, allowed, headers).status == 200
    for damaged in (allowed[:-9], allowed + refused, b"plain", b""):
        assert sidecar.call(CHAT, damaged, headers).json()["error"]["code"] == "invalid_encoding"
    assert sidecar.call(CHAT, allowed, {"Content-Encoding": "zstd"}).status == 415
    assert [seen.body for seen in upstream.received] == [allowed]


def test_a_queue_of_images_does_not_hold_up_text(gate, monkeypatch):
    async def crowd():
        locating = [
            asyncio.ensure_future(
                small.admit(Request.of("the cat", [Image.new("RGB", (9, 9 + n))], "locate"))
            )
            for n in range(5)
        ]
        await asyncio.wait(locating, return_when=asyncio.FIRST_EXCEPTION)
        text = await small.admit(Request.of(AUTISM, task="detect"))
        release.set()
        return text, await asyncio.gather(*locating, return_exceptions=True)

    release, small = threading.Event(), gate.with_policy("default")
    small.limits = Limits(max_queue=1)
    monkeypatch.setattr(Absence, "run", lambda *_: release.wait(60) and Result())
    text, located = asyncio.run(crowd())
    assert text.refused
    assert any(isinstance(each, OverloadedError) for each in located)


@pytest.mark.parametrize(
    "wrong", [{"max_queue": 0}, {"max_json_depth": 5000}, {"max_buffered_bytes": 9}]
)
def test_a_limit_that_cannot_work_is_named(wrong):
    with pytest.raises(GateError, match=next(iter(wrong)).replace("_", "-")):
        Limits(**wrong)
