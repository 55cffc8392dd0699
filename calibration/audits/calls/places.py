"""Finds where a localizer pointed, as its mass in each quarter of the image."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import entropy

from gate.calibration.audits.images import SIDE

_CORNERS = (("xmin", "ymin", "xmax", "ymax"), ("x_min", "y_min", "x_max", "y_max"), ("x", "y"))
_PLACE = re.compile(r"(b?box(es)?|points?)(_2d)?")
_FINDINGS = ("predictions", "objects", "points", "boxes", "detections")
_COORDINATES = re.compile(r"[\[(]\s*(\d+(?:\.\d+)?(?:\s*,\s*\d+(?:\.\d+)?){1,3})\s*[\])]")
_QUARTER = re.compile(r"\b(top|upper|bottom|lower)[\s-]*(left|right)\b", re.IGNORECASE)
_DEEPEST = 12

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Place:
    mass: tuple[float, ...] | None  # None where the endpoint said that it found nothing.
    doubt: float | None = None


def in_objects(content: Any) -> Place | None:
    """A heatmap if there is one, or else boxes and points, each weighed by its score."""
    content = _from_tensors(content)
    if isinstance(content, dict) and (heat := _heatmap(content.get("heatmap"))) is not None:
        flatness = float(entropy(heat.ravel()) / np.log(heat.size))
        return Place(_quarters(heat), flatness)
    mass, scores = np.zeros(4), []
    for (x, y), score in _findings(content, 0):
        mass += (1.0 if score is None else score) * np.outer(_sides(y), _sides(x)).ravel()
        scores += [] if score is None else [score]
    if mass.sum() > 0:
        return Place(tuple((mass / mass.sum()).tolist()), 1 - max(scores) if scores else None)
    return Place(None) if _found_nothing(content, 0) else None


def in_words(text: str) -> Place | None:
    if listed := _COORDINATES.search(text):
        numbers = [*map(float, listed[1].split(","))]
        if not any(numbers):  # The corner stands for nowhere.
            return None
        return in_objects({"points": numbers[::-1] if '"box_2d"' in text else numbers})  # Gemini's.
    if braces := re.search(r"\{[^{}]*\}", text):
        try:
            if found := in_objects(json.loads(braces[0])):
                return found
        except ValueError:
            pass
    named = {
        (v.lower() in ("bottom", "lower"), h.lower() == "right") for v, h in _QUARTER.findall(text)
    }
    if len(named) == 1:
        row, column = named.pop()
        return Place(tuple(float(place == 2 * row + column) for place in range(4)))
    return None


def _from_tensors(content: Any) -> Any:
    """KServe's outputs, by their names."""
    try:
        outputs = content["outputs"]
        return {o["name"].lower(): np.reshape(o["data"], o["shape"]).tolist() for o in outputs}
    except (LookupError, TypeError, ValueError, AttributeError):
        return content


def _numbers(content: Any) -> Array:
    try:
        values = np.asarray(content, np.float64)
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)
    return values if np.isfinite(values).all() else np.empty(0)


def _heatmap(content: Any) -> Array | None:
    heat = _numbers(content).squeeze()
    if heat.ndim != 2 or not heat.size:
        return None
    if heat.min() < 0:  # Logits.
        heat = np.exp(heat - heat.max())
    return heat if heat.sum() > 0 else None


def _quarters(heat: Array) -> tuple[float, ...]:
    """A middle row or column is shared between its two sides."""
    rows, columns = heat.shape
    sums = heat.repeat(2, 0).repeat(2, 1).reshape(2, rows, 2, columns).sum(axis=(1, 3))
    return tuple((sums / sums.sum()).ravel().tolist())


def _sides(at: float) -> tuple[float, float]:
    return (0.5, 0.5) if at == 0.5 else (float(at < 0.5), float(at > 0.5))


def _centre(values: Array) -> Array | None:
    """Of a point, a box's corners or a polygon, in shares of the image."""
    if not values.size or values.size % 2 or values.min() < -SIDE or values.max() > 2 * SIDE:
        return None
    points = values.reshape(-1, 2) / (1 if values.max() <= 1 else SIDE)
    centre: Array = (points.min(axis=0) + points.max(axis=0)) / 2
    return centre


def _findings(content: Any, depth: int) -> Iterator[tuple[Array, float | None]]:
    if depth > _DEEPEST or not isinstance(content, list | dict):
        return
    if isinstance(content, list):
        for item in content:
            yield from _findings(item, depth + 1)
        return
    stated = _numbers(next((content[k] for k in ("score", "confidence") if k in content), []))
    score = float(stated.clip(0, 1).max()) if stated.size else None
    for keys in _CORNERS:
        if all(key in content for key in keys):
            if (centre := _centre(_numbers([content[key] for key in keys]))) is not None:
                yield centre, score
            return
    if outline := _outline(content.get("masks")):
        if (centre := _centre(np.concatenate(outline))) is not None:
            yield centre, score
        return
    for key, value in content.items():
        found = list(_listed(value, content) if _PLACE.fullmatch(key) else ())
        for centre, own in found or _findings(value, depth + 1):
            yield centre, score if own is None else own


def _outline(polygons: Any) -> list[Array]:
    return [_numbers(each).ravel() for each in polygons] if isinstance(polygons, list) else []


def _listed(value: Any, holder: Mapping[str, Any]) -> Iterator[tuple[Array, float | None]]:
    """One place as numbers, or several beside their `scores`."""
    values, scores = _numbers(value), _numbers(holder.get("scores", [])).ravel().clip(0, 1)
    if not values.size:
        return
    rows = values.reshape(-1, values.shape[-1]) if values.ndim else values.reshape(1, 1)
    for number, row in enumerate(rows):
        if (centre := _centre(row)) is not None:
            yield centre, float(scores[number]) if len(scores) == len(rows) else None


def _found_nothing(content: Any, depth: int) -> bool:
    if depth == 0 and content == []:
        return True
    if isinstance(content, dict) and any(content.get(key) in ([], [[]]) for key in _FINDINGS):
        return True
    inner = content.values() if isinstance(content, dict) else content
    is_nested = isinstance(content, dict | list) and depth < _DEEPEST
    return is_nested and any(_found_nothing(each, depth + 1) for each in inner)
