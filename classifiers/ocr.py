"""Reads the text of a page or a screen, with the `ocr` extra. Its models come in its package."""

import importlib
import importlib.util
import re
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from gate.classifiers.cache import Lazy

LONG_SIDE = 2000

# Latin, Chinese and Japanese, with digits and punctuation.
_READABLE = re.compile("[\\W\\d\\x00-\u024f\u1e00-\u1eff\u3040-\u9fff]*")


class Line(NamedTuple):
    text: str
    confidence: float
    box: tuple[float, float, float, float]  # Left, top, right and bottom, as shares of the image.


@cache
def is_installed() -> bool:
    return importlib.util.find_spec("rapidocr") is not None


def can_read(text: str) -> bool:
    return _READABLE.fullmatch(text) is not None


def read(image: Image.Image) -> list[Line]:
    # The library pads or enlarges a thin image until its short side will do, without bound.
    side = max(image.size)
    canvas = Image.new("RGB", tuple(max(each, side // 4, 32) for each in image.size), "white")  # type: ignore[arg-type]
    canvas.paste(image)
    found = _engine.get()(canvas)
    if not found.txts:
        return []
    corners = np.asarray(found.boxes) / image.size
    boxes = np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1).clip(0, 1).tolist()
    rows = zip(found.txts, found.scores, boxes, strict=True)
    return [Line(text, float(score), tuple(box)) for text, score, box in rows]


def _load() -> Any:
    settings = {"Global.use_cls": False, "Global.log_level": "error", "Global.text_score": 0.0}
    return importlib.import_module("rapidocr").RapidOCR(params=settings)


_engine = Lazy(_load)
