"""Gathers the words of an upstream's reply from its JSON, which may hold anything."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from gate.protocols.loose import words_in
from gate.reply import ModelReply

Object = Mapping[str, Any]
Objects = Sequence[Object]
# A live stream sends the first two by the sentence, and the others only whole.
Kind = Literal["prose", "reasoning", "signed_reasoning", "arguments", "hold"]


class Piece(NamedTuple):
    """Pieces with the same key make one text. One without a key is a text by itself."""

    key: str
    text: str
    kind: Kind = "prose"
    repeats: bool = False  # It is all of its text so far, which may have come in pieces before.


# In an event that a refusal could not follow: a call that the client must answer, or the end.
HOLD = Piece("", "", "hold")


class Texts:
    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self._parts: dict[tuple[str, Kind], list[str]] = {}
        for piece in pieces:
            self.add(piece)

    def add(self, piece: Piece) -> Piece:
        """Returns what is new in it."""
        key, text = piece.key or f"#{len(self._parts)}", piece.text
        while piece.repeats and text and (known := self._parts.get((key, piece.kind))):
            if text.startswith(so_far := "".join(known)):
                text = text[len(so_far) :]
                break
            key += "'"
        if text:
            self._parts.setdefault((key, piece.kind), []).append(text)
        return Piece(key, text, piece.kind)

    def reply(self) -> ModelReply:
        joined = (Piece(key, "".join(parts), kind) for (key, kind), parts in self._parts.items())
        return reply_of(joined)


def reply_of(pieces: Iterable[Piece]) -> ModelReply:
    """Each piece is a whole text."""
    texts = [(_unescaped(p.text) if p.kind == "arguments" else p.text, p.kind) for p in pieces]
    answers = {text for text, kind in texts if not kind.endswith("reasoning")}
    every = tuple(dict.fromkeys(text for text, _ in texts))
    return ModelReply(texts=every, reasoning=frozenset(every) - answers)


def listed(content: Any, *keys: str) -> list[dict[str, Any]]:
    items = value_at(content, *keys)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def value_at(content: Any, *keys: str) -> Any:
    for key in keys:
        content = content.get(key) if isinstance(content, dict) else None
    return content


def object_at(content: Any, *keys: str) -> dict[str, Any]:
    return found if isinstance(found := value_at(content, *keys), dict) else {}


def text_at(content: Any, *keys: str) -> str:
    found = value_at(content, *keys)
    return _well_formed(found) if isinstance(found, str) else ""


def number_at(content: Any, *keys: str) -> int:
    return found if isinstance(found := value_at(content, *keys), int) else 0


def merged_at(objects: Objects, *paths: tuple[str, ...]) -> dict[str, Any]:
    """An object that a stream may give in parts, or again and again, such as its usage."""
    found = (object_at(each, *path) for each in objects for path in paths)
    return {key: value for each in found for key, value in each.items() if value is not None}


def as_text(value: object) -> str:
    """A tool's arguments or result, which some protocols send as an object."""
    if isinstance(value, str):
        return _well_formed(value)
    return _well_formed(json.dumps(value, ensure_ascii=False)) if value else ""


def all_words(value: object) -> str:
    """Of something whose shape the gate does not know."""
    return _well_formed("\n".join(words_in(value).texts))


def _unescaped(arguments: str) -> str:
    if "\\u" in arguments:
        with suppress(ValueError, RecursionError):
            return as_text(json.loads(arguments))
    return arguments


def _well_formed(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()
