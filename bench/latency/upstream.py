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
_EVENT = b"data: %s\n\n" % orjson.dumps(
    {**_HEAD, "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": _MESSAGE}]}
)
_BETWEEN_EVENTS = 0.02


async def answer(request: web.BaseRequest) -> web.StreamResponse:
    body = await request.content.read()
    ends = body[:200] + body[-200:]
    if b'"stream":true' not in ends.replace(b" ", b""):
        return web.Response(body=_WHOLE, content_type="application/json")
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(request)
    await response.write(_EVENT)
    await asyncio.sleep(_BETWEEN_EVENTS)  # So that a gateway which buffers shows.
    await response.write(_EVENT + b"data: [DONE]\n\n")
    return response


async def serve(port: int) -> None:
    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1])))
