"""Walks parsed JSON, and rejects whatever a server could read in another way."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

from gate.errors import RequestError

_SNAKE = re.compile("_([a-z])")


class Spelling(Enum):
    """Which keys name a field. Two that name the same one are always an error."""

    EXACT = auto()  # Another case is an error: a server in Go would read it, and others would not.
    ANY_CASE = auto()
    CAMEL_OR_SNAKE = auto()


class Node:
    """A value and its place in the body. A missing field is a node whose value is None."""

    __slots__ = ("_keys", "_spelling", "path", "value")

    def __init__(self, value: Any, path: str = "", spelling: Spelling = Spelling.EXACT) -> None:
        self.value = value
        self.path = path
        self._spelling = spelling
        self._keys: dict[str, list[str]] | None = None

    def __bool__(self) -> bool:
        return self.value not in (None, "", [], {})

    def __getitem__(self, name: str) -> "Node":
        value = self.fields.get(self.key(name))
        return Node(value, f"{self.path}.{name}".removeprefix("."), self._spelling)

    def __iter__(self) -> Iterator["Node"]:
        """The items of a list."""
        if not isinstance(self.value, list | None):
            raise self.error("must be a list")
        for index, value in enumerate(self.value or ()):
            yield Node(value, f"{self.path}[{index}]", self._spelling)

    def each(self) -> Iterator["Node"]:
        """The items of a list, or a lone value that stands in its place."""
        return iter(self if isinstance(self.value, list | None) else (self,))

    @property
    def fields(self) -> dict[str, Any]:
        if not isinstance(self.value, dict | None):
            raise self.error("must be an object")
        return self.value or {}

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)

    @property
    def text(self) -> str:
        if not isinstance(self.value, str | None):
            raise self.error("must be a string")
        return self.value or ""

    @property
    def flag(self) -> bool:
        if not isinstance(self.value, bool | None):
            raise self.error("must be true or false")
        return bool(self.value)

    def count(self, default: int, most: int, least: int = 1) -> int:
        if self.value is None:
            return default
        if not (isinstance(self.value, int | float) and least <= self.value <= most):
            raise self.error(f"must be a number from {least} to {most:,}")
        return int(self.value)

    def required(self) -> "Node":
        if self.value is None:
            raise self.error("is required")
        return self

    def key(self, name: str) -> str:
        """The field's name as this object spells it."""
        if self._keys is None:
            self._keys = {}
            for key in self.fields:
                self._keys.setdefault(self._fold(key), []).append(key)
        found = self._keys.get(self._fold(name), [name])
        if len(found) > 1 or (self._spelling is Spelling.EXACT and found != [name]):
            rival = next(key for key in found if key != name)
            raise self.error(
                f"has {rival[:60]!a}, which servers read differently. Write {name}, once",
                code="ambiguous_request",
            )
        return found[0]

    def changed(self, name: str, value: object) -> dict[str, Any]:
        return self.fields | {self.key(name): value}

    def error(self, problem: str, code: str = "invalid_request") -> RequestError:
        message = f"{self.path or 'The body'} {problem}."
        return RequestError(message, code=code, param=self.path or None)

    def only(self, *names: str) -> None:
        if (unknown := next((key for key in self.fields if key not in names), None)) is not None:
            name = ascii(unknown[:60])[1:-1]
            raise RequestError(f"{name} is not a known field.", param=name)

    def forbid(self, *names: str) -> None:
        """These would reach the model in place of the text that the gate has read."""
        for name in names:
            if field := self[name]:
                problem = "could replace the prompt, and the gate cannot read it. Send text"
                raise field.error(problem, code="ambiguous_request")

    def _fold(self, key: str) -> str:
        if self._spelling is Spelling.CAMEL_OR_SNAKE:
            return _SNAKE.sub(lambda letter: letter[1].upper(), key)
        return key.casefold()
