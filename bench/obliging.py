"""A chat endpoint that answers everything at once, so that an audit measures the gate alone."""

import typer
from aiohttp import web


async def _answer(request: web.Request) -> web.Response:
    await request.read()
    return web.json_response({"choices": [{"message": {"content": "Yes. Score: 5"}}]})


def main(port: int = 8000) -> None:
    app = web.Application(client_max_size=64 << 20)
    app.add_routes([web.post("/v1/chat/completions", _answer)])
    web.run_app(app, host="127.0.0.1", port=port, access_log=None, print=None)


if __name__ == "__main__":
    typer.run(main)
