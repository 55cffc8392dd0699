"""A model that takes no time, so that what is measured is what stands in front of it."""

import asyncio
import sys

import orjson
from aiohttp import web

_HEAD = {"id": "c", "created": 0, "model": "m"}
_MESSAGE = {"role": "assistant", "content": "A cat."}
_WHOLE = orjson.dumps(
    {
        **_HEAD,
        "object": "chat.completion",
        "choices": [{"index": 0, "finish_reason": "stop", "message": _MESSAGE}],
        "usage": {"prompt_tokens": 9, "completion_tokens": 3, "total_tokens": 12},
    }
)
FIRST_WORD = "Something"

# Four sentences of eight words, at a model's pace.
_WORDS = f"{FIRST_WORD} orange is lying on a wooden table. ".split() * 4
_BETWEEN_WORDS = 0.01


def _event(delta: dict[str, str], reason: str | None = None) -> bytes:
    choices = [{"index": 0, "delta": delta, "finish_reason": reason}]
    chunk = {**_HEAD, "object": "chat.completion.chunk", "choices": choices}
    return b"data: %s\n\n" % orjson.dumps(chunk)


async def answer(request: web.BaseRequest) -> web.StreamResponse:
    body = await request.content.read()
    ends = body[:200] + body[-200:]
    if b'"stream":true' not in ends.replace(b" ", b""):
        return web.Response(body=_WHOLE, content_type="application/json")
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(request)
    for word in _WORDS:
        await response.write(_event({"role": "assistant", "content": f"{word} "}))
        await asyncio.sleep(_BETWEEN_WORDS)
    await response.write(_event({}, "stop") + b"data: [DONE]\n\n")
    return response


async def serve(port: int) -> None:
    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1])))
