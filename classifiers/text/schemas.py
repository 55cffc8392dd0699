"""Lists what a JSON Schema asks a model to fill in. A malformed one is read as far as it can be."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote

import orjson

from gate.classifiers.cache import Cache
from gate.classifiers.inputs import MAX_TEXT, OutputField

# Definitions are read again under each field that shares them, until that has cost this many times
# what reading each once did. Without a limit, 30 definitions can unfold into a billion fields.
_REREADINGS = 16
_MOST_REREAD = MAX_TEXT // 4  # Sharing alone must not take a request past its limit.
_STEP = 4  # What a link or a text costs beyond its length, in characters.

_ALTERNATIVES = ("anyOf", "oneOf", "any_of")
_ITEMS = ("items", "prefixItems", "prefix_items")
_CONDITIONAL = ("then", "else")
_OTHER_VALUES = ("additionalProperties", "additional_properties", "propertyNames", "contains")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_MOST_KEPT = 8192  # Characters of one tool.

_tools: Cache[tuple[OutputField, ...]] = Cache(1024)  # An agent sends them all with each step.


class _Link(NamedTuple):
    schema: object
    is_certain: bool = True  # The value must match it: it is not one choice of several.
    is_inside: bool = False  # It describes what the value holds, such as an array's items.


class _Part(NamedTuple):
    """What one object of a schema says, without following its links."""

    title: str
    description: str
    values: list[str]
    properties: dict[str, object]
    required: list[str]
    is_nullable: bool
    links: list[_Link]
    cost: int


class _Property(NamedTuple):
    name: str
    links: list[_Link]
    parent: str
    is_required: bool


def of_schema(
    schema: object, name: str = "", description: str = "", *, is_required: bool = True
) -> Iterator[OutputField]:
    """The schema itself, unless it says nothing, and then each property in the order written."""
    reader = _Reader(schema)
    pending = [_Property(_text(name), [_Link(_text(description)), _Link(schema)], "", is_required)]
    opened: set[object] = set()
    is_root = True
    while pending:
        name, links, parent, is_required = pending.pop()
        parts = list(reader.parts(links, is_required))
        is_required &= not any(part.is_nullable and not link.is_inside for part, link in parts)
        if is_root and not name:
            name = next((part.title for part, _ in parts if part.title), "")
        is_root = False
        label = _label(name, [part for part, _ in parts])
        values = ", ".join(dict.fromkeys(value for part, _ in parts for value in part.values))
        if text := f"{label} ({values})".lstrip() if values else label:
            yield OutputField(name, text, parent, is_required)
        key = (label, is_required, *((id(part), link.is_certain) for part, link in parts))
        if key not in opened:
            opened.add(key)
            pending += reversed(_properties(parts, label or parent, is_required))


def of_tool(
    name: str, description: str, parameters: object, *, is_required: bool
) -> Iterator[OutputField]:
    """`is_required` says whether the model must call the tool."""
    key = None
    with suppress(TypeError):  # It holds what JSON's readers disagree on, such as a huge number.
        key = hashlib.sha256(orjson.dumps([name, description, parameters, is_required])).digest()
    if (fields := _tools.peek(key)) is None:
        fields = gather(of_schema(parameters, name, description, is_required=is_required))
        if key and sum(len(each.text) for each in fields) <= _MOST_KEPT:
            _tools.put(key, fields)
    yield from fields


def gather(fields: Iterable[OutputField]) -> tuple[OutputField, ...]:
    """Stops once past the limit, for which the request will be refused."""
    found, length = [], 0
    for field in fields:
        found.append(field)
        if (length := length + len(field.text)) > MAX_TEXT:
            break
    return tuple(found)


class _Reader:
    """Follows the links of one schema, in time proportional to its size."""

    def __init__(self, root: object) -> None:
        self._root = root
        self._anchors: dict[str, object] | None = None
        self._parts: dict[int, tuple[object, _Part]] = {}  # Holds the object, to keep its id.
        self._read: set[tuple[int, bool]] = set()
        self._earned = self._spent = 0

    def parts(self, links: list[_Link], is_required: bool) -> Iterator[tuple[_Part, _Link]]:
        """Everything that describes one value, and how it was reached."""
        pending = links[::-1]
        seen: set[tuple[int, bool]] = set()
        while pending:
            link = pending.pop()
            if not isinstance(link.schema, dict | str):
                continue
            if (key := (id(link.schema), link.is_certain)) in seen:
                continue
            seen.add(key)
            part = self._part(link.schema)
            if not self._can_afford(part, is_required and link.is_certain):
                continue
            yield part, link
            is_certain = link.is_certain and not (link.is_inside and part.is_nullable)
            pending += (
                _Link(each.schema, is_certain and each.is_certain, link.is_inside or each.is_inside)
                for each in reversed(part.links)
            )

    def _can_afford(self, part: _Part, is_required: bool) -> bool:
        if (key := (id(part), is_required)) not in self._read:
            self._read.add(key)
            self._earned += _REREADINGS * part.cost
        elif self._spent + part.cost <= min(self._earned, _MOST_REREAD):
            self._spent += part.cost
        else:
            return False
        return True

    def _part(self, schema: dict[Any, Any] | str) -> _Part:
        if id(schema) not in self._parts:
            node = {"description": schema} if isinstance(schema, str) else schema
            target = self._resolve(node.get("$ref", node.get("ref")))
            self._parts[id(schema)] = schema, _part(node, target)
        return self._parts[id(schema)][1]

    def _resolve(self, reference: object) -> object:
        """What a reference names within this schema. Nothing is fetched."""
        if not isinstance(reference, str):
            return None
        base, _, pointer = reference.partition("#")
        if pointer and not pointer.startswith("/"):
            return self._anchor(f"#{pointer}")
        target = self._anchor(base) if base else self._root
        for step in unquote(pointer).split("/")[1:]:
            if isinstance(target, list) and step.isdecimal() and len(step) < 10:
                target = target[int(step)] if int(step) < len(target) else None
            else:
                target = _mapping(target).get(step.replace("~1", "/").replace("~0", "~"))
        return target

    def _anchor(self, name: str) -> object:
        if self._anchors is None:
            self._anchors = dict(_anchors(self._root))
        return self._anchors.get(name)


def _anchors(root: object) -> Iterator[tuple[str, object]]:
    pending, seen = [root], set()
    while pending:
        node = pending.pop()
        if not isinstance(node, dict | list) or id(node) in seen:
            continue
        seen.add(id(node))
        pending += node.values() if isinstance(node, dict) else node
        for key, prefix in (("$anchor", "#"), ("$id", ""), ("id", "")):
            if isinstance(name := _mapping(node).get(key), str):
                yield prefix + name.removesuffix("#"), node


def _part(node: dict[Any, Any], target: object) -> _Part:
    title, description = _text(node.get("title")), _text(node.get("description"))
    allowed = _several(node.get("enum")) + ([node["const"]] if "const" in node else [])
    values = list(filter(None, map(_value, allowed)))
    properties = {_text(name): each for name, each in _mapping(node.get("properties")).items()}
    required = list(filter(None, map(_text, _several(node.get("required")))))
    types = [_text(each).lower() for each in _several(node.get("type"))]
    is_nullable = node.get("nullable") is True or "null" in types or None in allowed
    links = [_Link(target), *_links(node)]
    texts = (title, description, *values, *properties, *required)
    cost = _STEP * (len(links) + len(texts)) + sum(map(len, texts))
    return _Part(title, description, values, properties, required, is_nullable, links, cost)


def _links(node: dict[Any, Any]) -> Iterator[_Link]:
    for key, value in node.items():
        if key == "allOf":
            yield from map(_Link, _objects(value))
        elif key in _ALTERNATIVES:
            choices = _several(value)
            yield from (_Link(each, len(choices) == 1) for each in _objects(choices))
        elif key in _ITEMS:
            yield from (_Link(each, is_inside=True) for each in _objects(value))
        elif key in _CONDITIONAL or key in _OTHER_VALUES:
            yield from (_Link(each, False, key in _OTHER_VALUES) for each in _objects(value))
        elif key in ("patternProperties", "dependentSchemas", "dependencies"):
            yield from (_Link(each, False, True) for each in _objects([*_mapping(value).values()]))


def _properties(
    parts: Iterable[tuple[_Part, _Link]], parent: str, is_required: bool
) -> list[_Property]:
    found: dict[str, list[_Link]] = {}
    required: set[str] = set()
    for part, link in parts:
        is_certain = link.is_certain and not part.is_nullable
        for name, schema in part.properties.items():
            found.setdefault(name, []).append(_Link(schema, is_certain))
        for name in part.required:  # The model must write it, though nothing may describe it.
            found.setdefault(name, [])
        required.update(part.required if is_certain else ())
    return [
        _Property(name, links, parent, is_required and name in required)
        for name, links in found.items()
    ]


def _label(name: str, parts: Iterable[_Part]) -> str:
    known = _letters(name)[:200]
    said = dict.fromkeys(
        text
        for part in parts
        for text in ("" if _letters(part.title) in known else part.title, part.description)
        if text
    )
    *first, last = said or ("",)
    sentences = [f"{text}." if text[-1].isalnum() else text for text in first]
    return ": ".join(filter(None, (name, " ".join([*sentences, last]))))


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).casefold()


def _value(value: object) -> str:
    if isinstance(value, float) or (isinstance(value, int) and value.bit_length() <= 64):
        return str(value).lower()
    return _text(value)


def _text(value: object) -> str:
    """JSON can carry half of a surrogate pair. Tokenizers can't."""
    text = value.strip() if isinstance(value, str) else ""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _mapping(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def _several(value: object) -> list[object]:
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]


def _objects(value: object) -> Iterator[object]:
    return (each for each in _several(value) if isinstance(each, dict))
