"""The gate's encoders as their model cards run them: transformers, float32, eager, no cache.

It runs no head and never looks twice, so it does a little less than the gate.
"""

import base64
import io
import sys
from typing import Any

import torch
from aiohttp import web
from PIL import Image
from transformers import AutoModel, AutoProcessor, AutoTokenizer

from gate.classifiers.encoders.checkpoints import Checkpoint
from gate.classifiers.encoders.minilm import MINILM
from gate.classifiers.encoders.siglip import SIGLIP


def pretrained(kind: Any, checkpoint: Checkpoint) -> Any:
    return kind.from_pretrained(checkpoint.repository, revision=checkpoint.revision)


class Reference:
    def __init__(self, device: str) -> None:
        self._device = device
        self._minilm = pretrained(AutoModel, MINILM).to(device)
        self._siglip = pretrained(AutoModel, SIGLIP).to(device)
        self._tokenizer = pretrained(AutoTokenizer, MINILM)
        self._processor = pretrained(AutoProcessor, SIGLIP)

    @torch.inference_mode()
    def score(self, prompt: str, photo: bytes) -> float:
        words = self._tokenizer(prompt, return_tensors="pt").to(self._device)
        self._minilm(**words).last_hidden_state.cpu()
        image = Image.open(io.BytesIO(photo)).convert("RGB")
        padding = {"padding": "max_length", "max_length": 64, "return_tensors": "pt"}
        inputs = self._processor(images=image, text=prompt, **padding).to(self._device)
        return float(self._siglip(**inputs).logits_per_image)


def main(port: int, device: str) -> None:
    reference = Reference(device)

    async def check(request: web.Request) -> web.Response:
        body = await request.json()
        photo = base64.b64decode(body["images"][0])
        return web.json_response({"score": reference.score(body["prompt"], photo)})

    async def ready(_: web.Request) -> web.Response:
        return web.Response()

    app = web.Application(client_max_size=64 << 20)
    app.add_routes([web.post("/gate/v1/check", check), web.get("/gate/ready", ready)])
    web.run_app(app, host="127.0.0.1", port=port, access_log=None, print=None)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
