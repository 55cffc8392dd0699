"""Replies count against `--max-buffered-bytes`, as requests do."""

import asyncio
import json

import pytest
from starlette.responses import Response, StreamingResponse

from gate import GateMiddleware, Limits
from tests.support import CHAT, chunk_event, completion, hosting, write_policy

HELLO = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}


async def application(scope, receive, send):
    """The model's name is the size of its reply."""
    body = json.loads((await receive())["body"])
    text = "x" * int(body["model"])

    async def events():
        yield chunk_event("One")
        await asyncio.sleep(0.3)
        yield chunk_event("Two")
        await asyncio.sleep(0.3)
        yield chunk_event(text)

    if body.get("stream"):
        return await StreamingResponse(events(), media_type="text/event-stream")(
            scope, receive, send
        )
    return await Response(completion(text), media_type="application/json")(scope, receive, send)


def small(gate, tmp_path, check, mode="enforce"):
    replies = {"check": check, "hold_seconds": 0.05, "keep_alive_seconds": 600}
    limited = gate.with_policy(write_policy(tmp_path, json.dumps({"replies": replies})))
    limited.check("Hello", reply="One")  # So that no stream waits for the reply head to load.
    limited.mode, limited.limits = mode, Limits(max_body_bytes=1000, max_buffered_bytes=5000)
    return hosting(GateMiddleware(application, limited), lifespan="off")


def test_a_reply_with_no_room_to_be_checked_is_an_error_and_frees_its_room(gate, tmp_path):
    with small(gate, tmp_path, "all") as server:
        large = server.call(CHAT, HELLO | {"model": "6000"})
        assert (large.status, large.headers["retry-after"]) == (503, "1")
        assert "--max-buffered-bytes" in large.json()["error"]["message"]

        stream = server.call(CHAT, HELLO | {"model": "6000", "stream": True})
        assert stream.body.startswith(chunk_event("One"))
        assert b"--max-buffered-bytes" in stream.body
        assert b"xxx" not in stream.body

        for _ in range(5):
            assert server.call(CHAT, HELLO | {"model": "2000"}).body == completion("x" * 2000)


@pytest.mark.parametrize(("check", "mode"), [("none", "enforce"), ("all", "shadow")])
def test_a_reply_that_need_not_wait_is_relayed_all_the_same(gate, tmp_path, check, mode):
    with small(gate, tmp_path, check, mode) as server:
        assert server.call(CHAT, HELLO | {"model": "6000"}).body == completion("x" * 6000)
        stream = server.call(CHAT, HELLO | {"model": "6000", "stream": True})
        assert stream.body == b"".join(map(chunk_event, ("One", "Two", "x" * 6000)))
