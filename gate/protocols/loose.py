"""Looks into JSON that may hold anything. Unlike `Node`, it rejects nothing."""

from collections.abc import Iterator
from typing import NamedTuple

_TEXT_KEYS = ("text", "content", "prompt", "message", "question", "transcript", "caption")
_BOOKKEEPING = ("type", "id", "callid", "role", "status", "cachecontrol", "promptcachebreakpoint")
_START = 200


class Words(NamedTuple):
    texts: list[str]
    is_all: bool  # There is nothing else, such as a file's id, a URL or base64.


def at(value: object, *path: str) -> list[object]:
    """What is at a path, in every spelling that a server reads. A list stands for its items."""
    found = [value]
    for name in map(_fold, path):
        found = [
            inner
            for each in items(found)
            if isinstance(each, dict)
            for key, inner in each.items()
            if inner is not None and _fold(key) == name
        ]
    return found


def items_at(value: object, *path: str) -> list[object]:
    return list(items(at(value, *path)))


def text_in(value: object, *path: str) -> str:
    return " ".join(each for each in at(value, *path) if isinstance(each, str)).strip()


def items(values: list[object]) -> Iterator[object]:
    for each in values:
        yield from each if isinstance(each, list | tuple) else (each,)


def words_in(value: object) -> Words:
    """The strings that read as language, at any depth and under any key."""
    texts, is_all, pending = [], True, [("", value)]
    while pending:
        key, each = pending.pop()
        if isinstance(each, dict):
            inner = ((_fold(name), held) for name, held in reversed(each.items()))
            pending += [pair for pair in inner if pair[0] not in _BOOKKEEPING]
        elif isinstance(each, list):
            pending += [(key, item) for item in reversed(each)]
        elif isinstance(each, str) and _is_language(key, each):
            texts.append(each)
        elif each and not isinstance(each, bool):
            is_all = False
    return Words(texts, is_all)


def _is_language(key: str, text: str) -> bool:
    start = text[:_START]
    if " " in start or not start.isascii():
        return not start.startswith("data:") or ";base64," not in start
    return key in _TEXT_KEYS and len(text) < _START and ":/" not in start and start[:5] != "data:"


def _fold(key: object) -> str:
    return key.replace("_", "").casefold() if isinstance(key, str) else ""
