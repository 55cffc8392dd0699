"""Reads and writes the output of OpenAI's Responses, whole or as events."""

from collections.abc import Iterator
from typing import Any

from gate.protocols.replies import (
    HOLD,
    Kind,
    Object,
    Objects,
    Piece,
    all_words,
    as_text,
    listed,
    number_at,
    object_at,
    text_at,
)

Event = tuple[str, dict[str, Any]]  # Its name comes without "response.".

# By the name of its events: a text's kind, and the type of the part that holds it.
_TEXTS: dict[str, tuple[Kind, str]] = {
    "output_text": ("prose", "output_text"),
    "refusal": ("prose", "refusal"),
    "reasoning_text": ("reasoning", "reasoning_text"),
    "reasoning_summary_text": ("reasoning", "summary_text"),
}
_RUN_BY_THE_UPSTREAM = (
    *("message", "reasoning", "compaction", "mcp_call", "mcp_list_tools"),
    *("web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call"),
)
_NOT_THE_MODELS_WORDS = ("results", "outputs", "output", "result", "tools", "error")
_ENDS = ("completed", "incomplete", "failed")


def pieces(content: Object) -> Iterator[Piece]:
    """A stream gives each text in deltas, and then again in each thing that holds it."""
    name, _, step = text_at(content, "type").removeprefix("response.").rpartition(".")
    index = content.get("output_index")
    place = "summary" if "summary_index" in content else "content"
    key = f"{index} {place} {number_at(content, f'{place}_index')}"
    if name in _TEXTS:
        said = text_at(content, "delta") or text_at(content, "text") or text_at(content, "refusal")
        yield Piece(key, said, _TEXTS[name][0], repeats=step != "delta")
    elif name == "audio":  # Sound may run ahead of its transcript.
        yield HOLD
    elif step == "delta":
        yield Piece(str(index), text_at(content, "delta"), "arguments")
    elif step == "done":
        said = "".join(text_at(content, each) for each in ("arguments", "input", "code"))
        yield Piece(str(index), said, "arguments", repeats=True)
    if part := object_at(content, "part"):
        yield _of_part(key, part)
    if item := object_at(content, "item"):
        yield from _of_item(index, item)
    for position, item in enumerate(listed(content.get("response", content), "output")):
        yield from _of_item(position, item)
    if not name and step in _ENDS:
        yield HOLD


def saying(item_id: str, index: int, parts: list[dict[str, Any]]) -> Iterator[Event]:
    """The events of one whole message."""
    item = {"id": item_id, "type": "message", "role": "assistant"}
    empty = {**item, "status": "in_progress", "content": []}
    yield "output_item.added", {"output_index": index, "item": empty}
    for number, part in enumerate(parts):
        place = {"item_id": item_id, "output_index": index, "content_index": number}
        key = _key(part["type"])
        yield "content_part.added", {**place, "part": part | {key: ""}}
        yield f"{part['type']}.delta", {**place, **_logprobs(part), "delta": part[key]}
        yield from _done(part["type"], place, part)
    whole = {**item, "status": "completed", "content": parts}
    yield "output_item.done", {"output_index": index, "item": whole}


def closing(sent: Objects) -> Iterator[Event]:
    """Ends the items that a stream was cut in, with the text that the client has of them."""
    items: dict[int, dict[str, Any]] = {}
    texts: dict[tuple[int, str, int], list[str]] = {}
    finished = set()
    for each in sent:
        name, _, step = text_at(each, "type").removeprefix("response.").rpartition(".")
        index = number_at(each, "output_index")
        where = (index, name, number_at(each, "summary_index") or number_at(each, "content_index"))
        if name == "output_item" and step == "added":
            items[index] = object_at(each, "item")
        elif name == "output_item":
            items.pop(index, None)
        elif name in _TEXTS and step == "delta":
            texts.setdefault(where, []).append(text_at(each, "delta"))
        elif name in _TEXTS:
            finished.add(where)

    for index, item in items.items():
        held: dict[str, list[Object]] = {}
        for where in (each for each in texts if each[0] == index):
            _, name, number = where
            holder = "summary" if "summary" in name else "content"
            part = part_of(_TEXTS[name][1], "".join(texts[where]))
            held.setdefault(holder, []).append(part)
            if where not in finished:
                place = {
                    "item_id": item.get("id"),
                    "output_index": index,
                    f"{holder}_index": number,
                }
                yield from _done(name, place, part)
        cut = item | held | {"status": "incomplete"}
        yield "output_item.done", {"output_index": index, "item": cut}


def part_of(kind: str, text: str) -> dict[str, Any]:
    return {"type": kind, _key(kind): text} | ({"annotations": []} if kind == "output_text" else {})


def _done(name: str, place: dict[str, Any], part: dict[str, Any]) -> Iterator[Event]:
    key = _key(part["type"])
    yield f"{name}.done", {**place, **_logprobs(part), key: part[key]}
    holder = "reasoning_summary_part" if "summary" in name else "content_part"
    yield f"{holder}.done", {**place, "part": part}


def _key(kind: str) -> str:
    return "refusal" if kind == "refusal" else "text"


def _logprobs(part: Object) -> dict[str, Any]:
    return {"logprobs": []} if part["type"] == "output_text" else {}


def _of_part(key: str, part: Object, kind: Kind = "prose") -> Piece:
    kind = "reasoning" if part.get("type") in ("summary_text", "reasoning_text") else kind
    said = text_at(part, "text") or text_at(part, "refusal") or all_words(part)
    return Piece(key, said, kind, repeats=True)


def _of_item(index: object, item: Object) -> Iterator[Piece]:
    kind = item.get("type")
    if kind in ("message", "reasoning", None):
        for holder in ("summary", "content"):
            for number, part in enumerate(listed(item, holder)):
                key = f"{index} {holder} {number}"
                yield _of_part(key, part, "reasoning" if kind == "reasoning" else "prose")
        return
    given = item.get("arguments") or item.get("input") or item.get("code")
    others = [value for name, value in item.items() if name not in _NOT_THE_MODELS_WORDS]
    yield Piece(str(index), as_text(given) or all_words(others), "arguments", repeats=True)
    if kind not in _RUN_BY_THE_UPSTREAM:
        yield HOLD
