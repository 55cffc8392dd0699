"""`GateMiddleware` inside an application that uvicorn serves."""

import asyncio
import gzip
import json
from contextlib import suppress

import pytest
from fastapi import BackgroundTasks, FastAPI, Request, Response
from fastapi.responses import StreamingResponse

from gate import GateMiddleware
from tests.clients import OpenAIChat
from tests.support import (
    AUTISM,
    CHAT,
    DESCRIBE,
    STROKE,
    chat,
    chunk_event,
    completion,
    eventually,
    hosting,
    photo,
)


def application(seen):
    app = FastAPI()

    async def endless():
        try:
            yield chunk_event("One")
            await asyncio.Event().wait()
        finally:
            seen.append("stopped")

    async def afterwards():
        await asyncio.sleep(0.1)
        seen.append("afterwards")

    @app.post(CHAT)
    async def answer(request: Request, tasks: BackgroundTasks):
        body = await request.json()
        seen.append(body)
        if body["model"] == "broken":
            raise ValueError("the application's own fault")
        if body["model"] == "endless":
            return StreamingResponse(endless(), media_type="text/event-stream")
        if body["model"] == "busy":
            tasks.add_task(afterwards)
        if body.get("stream"):
            events = [chunk_event("Yes, it is jaundice."), b"data: [DONE]\n\n"]
            return StreamingResponse(iter(events), media_type="text/event-stream")
        return Response(completion("Yes, it is jaundice."), media_type="application/json")

    @app.post("/login")
    async def login(request: Request):
        return {"size": len(await request.body())}

    return app


@pytest.fixture(scope="module")
def hosted(gate):
    seen = []
    app = application(seen)
    app.add_middleware(GateMiddleware, gate=gate, allow_routes="/log*")
    with hosting(app) as server:
        yield server, seen


@pytest.fixture
def app(hosted):
    hosted[1].clear()
    return hosted


@pytest.mark.parametrize("stream", [False, True])
def test_it_allows_refuses_and_checks_replies_as_the_sidecar_does(app, gate, stream):
    server, seen = app
    client = OpenAIChat(server.url)
    assert client.ask(AUTISM, stream=stream).text == gate.check(AUTISM, [photo()]).message
    assert seen == []
    assert client.ask(DESCRIBE, stream=stream).text == "Yes, it is jaundice."
    assert client.ask("Are my baby's eyes jaundiced?", stream=stream).refused
    assert len(seen) == 2


def test_a_steered_body_reaches_the_application_inflated(app):
    server, seen = app
    packed = gzip.compress(json.dumps(chat(STROKE)).encode())
    assert server.call(CHAT, packed, {"Content-Encoding": "gzip"}).status == 200
    assert "emergency number" in seen[0]["messages"][0]["content"]


def test_other_routes_are_closed_unless_named(app):
    server, _ = app
    assert server.call("/login", b"abc").json() == {"size": 3}
    assert server.call("/log/what%3F", b"abc").status == 404  # The application's own.
    assert "allow_routes" in server.call("/generate", b"abc").json()["error"]["message"]


@pytest.mark.parametrize(("path", "status"), [(f"{CHAT};/api/show", 403), (f"/log/..{CHAT}", 400)])
def test_a_scored_route_cannot_pose_as_an_open_one(app, path, status):
    assert app[0].call(path, chat(AUTISM)).status == status


def test_the_application_keeps_its_errors_and_its_background_work(app):
    server, seen = app
    assert server.call(CHAT, chat(DESCRIBE, model="broken")).status == 500
    assert server.call(CHAT, chat(DESCRIBE, model="busy")).status == 200
    eventually(lambda: "afterwards" in seen, 30)


def test_an_application_that_replies_to_its_cancellation_does_not_hang(gate):
    async def stubborn(scope, receive, send):
        began.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await Response(status_code=499)(scope, receive, send)

    async def receive():
        if messages:
            return messages.pop()
        await began.wait()
        return {"type": "http.disconnect"}

    began, sent = asyncio.Event(), asyncio.Queue()
    messages = [{"type": "http.request", "body": json.dumps(chat(DESCRIBE)).encode()}]
    scope = {"type": "http", "method": "POST", "path": CHAT, "query_string": b"", "headers": []}
    asyncio.run(asyncio.wait_for(GateMiddleware(stubborn, gate)(scope, receive, sent.put), 60))
    assert (began.is_set(), sent.empty()) == (True, True)


def test_the_application_is_stopped_when_the_client_leaves(app):
    server, seen = app
    body = chat(DESCRIBE, model="endless", stream=True)
    with server.open(CHAT, body) as connection, connection.getresponse() as response:
        assert b"One" in response.readline()
    eventually(lambda: "stopped" in seen, 30)
