"""A home-made detector to stand behind the gate: DETR, asked for one class by name.

docs/protocols.md has the policy that maps its route.
"""

import argparse
import base64
import io

import uvicorn
from fastapi import FastAPI
from PIL import Image
from pydantic import BaseModel

from gate.classifiers.encoders.detr import Detector
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.detections import confidences, known


class Query(BaseModel):
    label: str
    image: str  # Base64.


def create_app() -> FastAPI:
    app, detector = FastAPI(), Detector(Store())

    @app.get("/health")
    def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.post("/find")
    def find(query: Query) -> dict[str, float]:
        """Like many localizers it always answers: a word that it does not know means a person."""
        name = known().countable.get(query.label.removeprefix("the "), "person")
        with Image.open(io.BytesIO(base64.b64decode(query.image))) as image:
            return {name: float(confidences(detector.detect(image.convert("RGB")), name)[0])}

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    uvicorn.run(create_app(), port=parser.parse_args().port)
