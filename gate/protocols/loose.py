"""Looks into JSON that may hold anything. Unlike `Node`, it rejects nothing."""

from collections.abc import Iterator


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


def _fold(key: object) -> str:
    return key.replace("_", "").casefold() if isinstance(key, str) else ""
