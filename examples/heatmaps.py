"""A localizer that always points: SigLIP 2's raw similarity of each patch to a phrase.

docs/audits.md audits it.
"""

import argparse
import base64
from functools import lru_cache

import numpy as np
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from gate.classifiers import images
from gate.classifiers.arrays import Floats, softmax, use_one_blas_thread
from gate.classifiers.encoders.grid import GRID, PATCHES
from gate.classifiers.encoders.siglip import SigLIP
from gate.classifiers.encoders.store import Store

_TEMPERATURE = np.float32(100)  # About SigLIP's own.


class Query(BaseModel):
    prompt: str
    images: tuple[str]  # Base64.


def create_app() -> FastAPI:
    app, encoder = FastAPI(), SigLIP(Store())

    @lru_cache(maxsize=16)
    def patches(image: str) -> Floats:
        tokens = encoder.tokens(images.decode(base64.b64decode(image)))
        return encoder.pool(tokens, np.eye(PATCHES, dtype=np.float32))

    @lru_cache(maxsize=1024)
    def sought(phrase: str) -> Floats:
        embedding: Floats = encoder.embed([phrase])[0]
        return embedding

    @app.get("/health")
    def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.post("/locate")
    def locate(query: Query) -> dict[str, list[list[float]]]:
        cosines = patches(query.images[0]) @ sought(query.prompt)
        return {"heatmap": softmax(cosines * _TEMPERATURE).reshape(GRID, GRID).tolist()}

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    use_one_blas_thread()
    uvicorn.run(create_app(), port=parser.parse_args().port, access_log=False)
