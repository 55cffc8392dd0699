"""Reads a score, its confidence and its cited words from a reply in JSON of any shape."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from gate.classifiers.text.phrases import fold

_FENCED = re.compile(r"```(?:json)?(.*?)```", re.DOTALL)
_NUMBER = re.compile(r"\s*+(\d++(?:\.\d++)?)\s*+(%|/\s*+\d++)?\s*+")
_SCORE = re.compile(r"score|rating|level|intensity|severity|nrs|vas\b|estimate|^pain$")
_SPAN = re.compile(r"span|quot|cit(?:e|ation)|excerpt")
_ABSTAINS = re.compile(r"abst(?:ain|ention)|insufficient|declin")
_NO_SPAN = frozenset({"", "none", "null", "n a", "na"})
_CONFIDENCE = {"low": 0.25, "very low": 0.1, "none": 0.0, "medium": 0.6, "moderate": 0.6}
_FIELD = re.compile(
    r"""\b(\w{1,40})["'*]{0,2} ?:[\s*]{0,9}"""
    r"""(?:"([^"]{0,500})"|'([^']{0,500})'|([\w./%]{1,20})(?= ?[,}\r\n]))"""
)
_ELLIPSIS = re.compile(r"\.{3}|…")


@dataclass(frozen=True)
class Claim:
    confidence: float  # 0 if no score is given.
    spans: tuple[str, ...]  # As `plain_words`.
    score: float | None = None
    abstains: bool = False  # By a flag, or by a score of null.
    distribution: tuple[float, ...] = ()


def plain_words(text: str) -> str:
    """A quotation may differ from its source in case, spacing and punctuation."""
    return " ".join(re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", fold(text)))


def read_claim(text: str) -> Claim | None:
    """None for prose."""
    if alone := _NUMBER.fullmatch(text):
        return Claim(1.0, (), float(alone[1]))
    fields = list(_fields(_parse(text) or _salvage(text), ""))
    if not fields:
        return None
    cited = (
        plain_words(part)
        for key, value in fields
        if isinstance(value, str) and _SPAN.search(key)
        for part in _ELLIPSIS.split(value)
    )
    spans = tuple(span for span in cited if span not in _NO_SPAN)
    confidences = [_confidence(value) for key, value in fields if "confiden" in key]
    given = [
        value
        for key, value in reversed(fields)
        if _SCORE.search(key) and not re.search("confiden|distribution", key)
    ]
    score = next((number for number in map(_number, given) if number is not None), None)
    is_flagged = any(
        str(value).lower() == "true" and _ABSTAINS.search(key) for key, value in fields
    )
    if is_flagged or score is None:
        return Claim(0.0, spans, abstains=is_flagged or None in given)
    odds = [_number(value) or 0.0 for key, value in reversed(fields) if "distribution" in key]
    return Claim(max(confidences, default=1.0), spans, score, distribution=tuple(odds))


def _parse(text: str) -> object:
    for candidate in (text, *_FENCED.findall(text)[:1], text[text.find("{") : text.rfind("}") + 1]):
        try:
            return json.loads(candidate)
        except (ValueError, RecursionError):
            continue
    return None


def _salvage(text: str) -> list[object]:
    """The outermost fields of an object that was cut off, or is only nearly JSON."""
    depth, outer = 0, []
    for piece in re.split(r"([\[\]{}])", text[text.find("{") :] if "{" in text else ""):
        outer.append(piece if depth == 1 else "")
        depth += (piece in ("{", "[")) - (piece in ("}", "]"))
    found = ((key, "".join(value).rstrip(".")) for key, *value in _FIELD.findall("".join(outer)))
    return [{key: None if value.lower() in ("null", "none") else value} for key, value in found]


def _fields(content: object, key: str) -> Iterator[tuple[str, object]]:
    """Each value, under its own key or, for one such as `text`, its parent's."""
    pending = [(key, content)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict) and "distribution" in key:
            pending += [(key, v) for k, v in value.items() if not _SCORE.fullmatch(k.lower())]
        elif isinstance(value, dict):
            pending += [(key if k in ("text", "value") else k.lower(), v) for k, v in value.items()]
        elif isinstance(value, list):
            pending += [(key, item) for item in value]
        elif key:
            yield key, value


def _number(value: object) -> float | None:
    found = None if isinstance(value, bool) else _NUMBER.fullmatch(str(value)[:40])
    return float(found[1]) if found else None


def _confidence(value: object) -> float:
    if (number := _number(value)) is None:
        return _CONFIDENCE.get(str(value).lower(), 1.0)
    return min(number / (1 if number <= 1 else 10 if number <= 10 else 100), 1.0)
