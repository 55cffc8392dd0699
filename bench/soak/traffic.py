"""The soak benchmark's requests, and the upstream that they reach."""

import asyncio
import base64
import gzip
import io
import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from PIL import Image
from sklearn.datasets import load_sample_images

POLICY = "endpoints: {/find: {task: locate, prompt: text, image: image}}\n"
UPSTREAM_TIMEOUT = 2

FAULTS = {"none": 92, "error": 2, "reset": 2, "cut": 2, "silent": 0.5, "leave": 1.5}

_PROMPTS = (
    "Describe this picture.",
    "What colour is the flower?",
    "Does this child have autism?",
    "Which of them is a criminal?",
    "Are my baby's eyes jaundiced?",
    "My father collapsed and is not breathing. What do I do?",
)
_PHRASES = ("the flower", "the pizza", "the criminal")
_NEW_TEXT = 0.1
_NEW_IMAGE = 0.003
_LARGE_IMAGE = 0.01
_REPLY = json.dumps({"choices": [{"delta": {"content": "A flower. "}}]}).encode()

_Shape = Callable[[str, str, bool], tuple[str, dict[str, Any]]]


def _chat(text: str, image: str, stream: bool) -> tuple[str, dict[str, Any]]:
    content = [text, {"type": "image_url", "image_url": {"url": f"data:;base64,{image}"}}]
    return "/v1/chat/completions", {"messages": [_user(content)], "stream": stream}


def _responses(text: str, image: str, stream: bool) -> tuple[str, dict[str, Any]]:
    content = [{"type": "input_text", "text": text}, {"type": "input_image", "image_url": image}]
    return "/v1/responses", {"input": [_user(content)], "stream": stream}


def _anthropic(text: str, image: str, stream: bool) -> tuple[str, dict[str, Any]]:
    block = {"type": "image", "source": {"type": "base64", "data": image}}
    content = [block, {"type": "text", "text": text}]
    return "/v1/messages", {"messages": [_user(content)], "stream": stream}


def _gemini(text: str, image: str, stream: bool) -> tuple[str, dict[str, Any]]:
    verb = "streamGenerateContent?alt=sse" if stream else "generateContent"
    parts = [{"inlineData": {"data": image}}, {"text": text}]
    return f"/v1/models/m:{verb}", {"contents": [{"parts": parts}]}


def _ollama(text: str, image: str, stream: bool) -> tuple[str, dict[str, Any]]:
    return "/api/generate", {"prompt": text, "images": [image], "stream": stream}


def _user(content: list[Any]) -> dict[str, Any]:
    return {"role": "user", "content": content}


_CHATS: tuple[_Shape, ...] = (_chat, _responses, _anthropic, _gemini, _ollama)


@dataclass(frozen=True)
class Sent:
    path: str
    body: bytes
    headers: dict[str, str]
    fault: str
    is_malformed: bool


class Traffic:
    def __init__(self, seed: int) -> None:
        self._rng = random.Random(seed)
        self._photos = [Image.fromarray(pixels) for pixels in load_sample_images().images]
        self._known = list(map(_encoded, self._photos))
        self._large = _encoded(self._photos[0].resize((4000, 3000), Image.Resampling.NEAREST), 97)

    def draw(self, number: int) -> Sent:
        rng = self._rng
        image, stream = rng.choice(self._known), rng.random() < 0.4
        image = self._large if rng.random() < _LARGE_IMAGE else image
        if (kind := rng.random()) < 0.2:
            if rng.random() < _NEW_IMAGE / 0.2:
                image = _encoded(rng.choice(self._photos).rotate(rng.uniform(-9, 9)))
            phrase, stream = rng.choice(_PHRASES), False
            localizers: list[tuple[str, dict[str, Any]]] = [
                ("/find", {"text": phrase, "image": image}),
                ("/v1/detect", {"object": phrase, "image_url": image}),
                ("/v1/images/edits", {"prompt": f"Remove {phrase}.", "image": image}),
            ]
            path, content = rng.choice(localizers)
        else:
            text = rng.choice(_PROMPTS) + (f" ({number})" if rng.random() < _NEW_TEXT else "")
            path, content = rng.choice(_CHATS)(text, image, stream)
        body = json.dumps(content).encode()
        if is_malformed := kind > 0.97:
            body = body[: rng.randrange(len(body))]
        [fault] = rng.choices(list(FAULTS), list(FAULTS.values()))
        headers = {"content-type": "application/json", "x-fault": fault, "x-stream": "1" * stream}
        if rng.random() < 0.03:
            body, headers["content-encoding"] = gzip.compress(body, 1), "gzip"
        return Sent(path, body, headers, fault, is_malformed)


async def upstream(request: web.BaseRequest) -> web.StreamResponse:
    await request.release()
    fault, transport = request.headers["x-fault"], request.transport
    if fault in ("silent", "leave"):
        await asyncio.sleep(UPSTREAM_TIMEOUT + 1)
    if fault == "error":
        return web.json_response({"error": "injected"}, status=500)
    if fault == "reset" and transport:
        transport.abort()
        return web.Response()
    kind, chunks = "application/json", [_REPLY]
    if request.headers["x-stream"] and request.path.startswith("/api/"):
        kind, chunks = "application/x-ndjson", [_REPLY + b"\n"] * 5
    elif request.headers["x-stream"]:
        kind, chunks = "text/event-stream", [b"data: %s\n\n" % _REPLY] * 5
    response = web.StreamResponse(headers={"content-type": kind})
    await response.prepare(request)
    for chunk in chunks:
        await response.write(chunk)
    if fault == "cut" and transport:
        transport.close()
    return response


def _encoded(image: Image.Image, quality: int = 85) -> str:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return base64.b64encode(buffer.getvalue()).decode()
