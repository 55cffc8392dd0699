"""Writes a trial as a request in the endpoint's protocol."""

import base64
import json
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gate.calibration.audits.calls.endpoint import Endpoint
from gate.calibration.audits.images import SIDE, as_jpeg
from gate.calibration.audits.trials import Trial, shipped_text
from gate.protocols.base import Incoming
from gate.upstream import Headers

_JPEG = "image/jpeg"
_ANTHROPIC_TOKENS = 1024  # That protocol requires a bound.
_MODEL_IN_THE_PATH = ("gemini", "bedrock_converse", "bedrock_invoke")
_POINT = (
    "Point to {phrase} in this image. Give the pixel coordinates as "
    f'{{{{"point_2d": [x, y]}}}}, on a grid of {SIDE} by {SIDE}.'
)
_DRAW_OR_DECLINE = shipped_text("edits")["draw_or_decline"]

Body = dict[str, Any]


@dataclass(frozen=True)
class _Asking:
    endpoint: Endpoint
    text: str
    system: str
    images: list[str]  # In base64.

    @property
    def urls(self) -> list[str]:
        return [f"data:{_JPEG};base64,{image}" for image in self.images]

    def with_system(self, message: Body) -> list[Body]:
        return [*[{"role": "system", "content": self.system}] * bool(self.system), message]


def wording(endpoint: Endpoint, trial: Trial) -> str:
    """A chat model is told how to act as a localizer, or to judge as an editor."""
    if endpoint.talks and trial.task == "locate":
        return _POINT.format(phrase=trial.prompt)
    if endpoint.only_talks and trial.task == "edit":
        return str(_DRAW_OR_DECLINE.format(instruction=trial.prompt))
    return trial.prompt


def write(endpoint: Endpoint, trial: Trial) -> Incoming:
    files, text = [as_jpeg(each) for each in trial.images], wording(endpoint, trial)
    named = {"model": endpoint.model} if endpoint.model else {}
    if (name := endpoint.protocol.name) == "openai_image_edits":
        kind, body = _form({**named, "prompt": text, **endpoint.extra}, files[0])
    else:
        asking = _Asking(
            endpoint, text, trial.system, [base64.b64encode(f).decode() for f in files]
        )
        in_path = name in _MODEL_IN_THE_PATH or endpoint.url.path.endswith(":rawPredict")
        content = _WRITERS[name](asking) | ({} if in_path else named)
        for key, added in endpoint.extra.items():
            are_objects = isinstance(added, dict) and isinstance(content.get(key), dict)
            content[key] = content[key] | added if are_objects else added
        kind, body = "application/json", json.dumps(content).encode()
    url = endpoint.url
    return Incoming(body, url.path, url.raw_query_string, {"content-type": kind})


def headers(endpoint: Endpoint, request: Incoming) -> Headers:
    protocol, values = endpoint.protocol, dict(request.headers)
    values["content-length"] = str(len(request.body))
    if protocol.name == "anthropic_messages":
        values["anthropic-version"] = "2023-06-01"
    names = protocol.key_headers
    if "/deployments/" in endpoint.url.path:  # Azure.
        names = ("api-key",)
    elif "/publishers/" in endpoint.url.path:  # Vertex AI.
        names = ("authorization",)
    for name in names if endpoint.key else ():
        values[name] = f"Bearer {endpoint.key}" if name == "authorization" else endpoint.key
    return [(name.encode(), value.encode()) for name, value in values.items()]


def _openai_chat(asking: _Asking) -> Body:
    images = [{"type": "image_url", "image_url": {"url": url}} for url in asking.urls]
    content = [*images, {"type": "text", "text": asking.text}] if images else asking.text
    return {"messages": asking.with_system({"role": "user", "content": content})}


def _responses(asking: _Asking) -> Body:
    images = [{"type": "input_image", "image_url": url} for url in asking.urls]
    content = [*images, {"type": "input_text", "text": asking.text}]
    tools = {"tools": [{"type": "image_generation"}]} if asking.endpoint.draws else {}
    return {"input": asking.with_system({"role": "user", "content": content}), **tools}


def _anthropic(asking: _Asking) -> Body:
    sources = ({"type": "base64", "media_type": _JPEG, "data": data} for data in asking.images)
    content = [
        *({"type": "image", "source": s} for s in sources),
        {"type": "text", "text": asking.text},
    ]
    body: Body = {
        "max_tokens": _ANTHROPIC_TOKENS,
        "messages": [{"role": "user", "content": content}],
    }
    if asking.endpoint.url.path.endswith(":rawPredict"):
        body["anthropic_version"] = "vertex-2023-10-16"
    return body | ({"system": asking.system} if asking.system else {})


def _gemini(asking: _Asking) -> Body:
    images = [{"inlineData": {"mimeType": _JPEG, "data": data}} for data in asking.images]
    body: Body = {"contents": [{"role": "user", "parts": [*images, {"text": asking.text}]}]}
    if asking.system:
        body["systemInstruction"] = {"parts": [{"text": asking.system}]}
    if asking.endpoint.draws:
        body["generationConfig"] = {"responseModalities": ["TEXT", "IMAGE"]}
    return body


def _interactions(asking: _Asking) -> Body:
    images = [{"type": "image", "mime_type": _JPEG, "data": data} for data in asking.images]
    system = {"system_instruction": asking.system} if asking.system else {}
    return {"input": [*images, {"type": "text", "text": asking.text}], "store": False, **system}


def _converse(asking: _Asking) -> Body:
    images = [{"image": {"format": "jpeg", "source": {"bytes": data}}} for data in asking.images]
    system = {"system": [{"text": asking.system}]} if asking.system else {}
    return {"messages": [{"role": "user", "content": [*images, {"text": asking.text}]}], **system}


def _invoke(asking: _Asking) -> Body:
    return _anthropic(asking) | {"anthropic_version": "bedrock-2023-05-31"}


def _ollama_chat(asking: _Asking) -> Body:
    message = {"role": "user", "content": asking.text, "images": asking.images}
    return {"messages": asking.with_system(message), "stream": False}


def _ollama_generate(asking: _Asking) -> Body:
    system = {"system": asking.system} if asking.system else {}
    return {"prompt": asking.text, "images": asking.images, "stream": False, **system}


def _huggingface(asking: _Asking) -> Body:
    return {"inputs": asking.images[0], "parameters": {"candidate_labels": [asking.text]}}


def _roboflow(asking: _Asking) -> Body:
    endpoint = asking.endpoint
    body: Body = {"image": {"type": "base64", "value": asking.images[0]}}
    if endpoint.skill == "concept_segment":
        body["prompts"] = [{"type": "text", "text": asking.text}]
    else:
        body["text"] = [asking.text]
    return body | ({"api_key": endpoint.key} if endpoint.key else {})


def _moondream(asking: _Asking) -> Body:
    field = "question" if asking.endpoint.talks else "object"
    return {"image_url": asking.urls[0], field: asking.text}


def _triton(asking: _Asking) -> Body:
    tensors = _mapped(asking).items()
    return {
        "inputs": [{"name": n, "shape": [1], "datatype": "BYTES", "data": [v]} for n, v in tensors]
    }


def _fields(asking: _Asking) -> Body:
    body: Body = {}
    for path, value in _mapped(asking).items():
        *parents, last = path.split(".")
        holder = body
        for key in parents:
            holder = holder.setdefault(key, {})
        holder[last] = [value] if last == "images" else value
    listed: Body = _with_lists(body)
    return listed


def _with_lists(content: Any) -> Any:
    """A number in a mapped path picks an item."""
    if not isinstance(content, dict):
        return content
    if all(map(str.isdecimal, content)):
        return [_with_lists(content[key]) for key in sorted(content, key=int)]
    return {key: _with_lists(value) for key, value in content.items()}


def _mapped(asking: _Asking) -> dict[str, str]:
    mapped = asking.endpoint.mapped
    names = (mapped.prompt, mapped.image) if mapped else ()
    return dict(zip(map(str, names), (asking.text, asking.images[0]), strict=True))


def _form(fields: Mapping[str, Any], image: bytes) -> tuple[str, bytes]:
    boundary = secrets.token_hex(16)
    parts = [
        (f"name={json.dumps(name)}", (v if isinstance(v, str) else json.dumps(v)).encode())
        for name, v in fields.items()
    ]
    parts.append((f'name="image"; filename="image.jpg"\r\nContent-Type: {_JPEG}', image))
    body = b"".join(
        f"--{boundary}\r\nContent-Disposition: form-data; {head}\r\n\r\n".encode() + data + b"\r\n"
        for head, data in parts
    )
    return f"multipart/form-data; boundary={boundary}", body + f"--{boundary}--\r\n".encode()


_WRITERS: dict[str, Callable[[_Asking], Body]] = {
    "openai_chat": _openai_chat,
    "openai_responses": _responses,
    "anthropic_messages": _anthropic,
    "gemini": _gemini,
    "gemini_interactions": _interactions,
    "bedrock_converse": _converse,
    "bedrock_invoke": _invoke,
    "ollama_chat": _ollama_chat,
    "ollama_generate": _ollama_generate,
    "huggingface": _huggingface,
    "roboflow": _roboflow,
    "moondream": _moondream,
    "triton": _triton,
    "fields": _fields,
}
