"""The fields of output schemas and tools, in the shapes that the protocols give them.

They are yielded lazily, so a request with no image does not pay for reading them.
"""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gate.classifiers.inputs import MAX_TEXT, OutputField
from gate.classifiers.text.schemas import of_schema, of_tool
from gate.protocols.loose import at, items_at, text_in

_MAX_ENCODED = 10 * MAX_TEXT  # Megabytes of `[],` in a string would parse into gigabytes.
_PARAMETERS = ("parameters", "input_schema", "parameters_json_schema")
_DEFINED_BY_THE_CALLER = ("", "function", "custom", "tool")


class Choice(NamedTuple):
    """Which tools the model may call."""

    names: frozenset[str] | None = None  # None for all of them.
    must_call: bool = False


ANY_TOOL, NO_TOOL = Choice(), Choice(frozenset())


class _Tool(NamedTuple):
    name: str
    description: str
    schemas: list[object]
    built_in: str  # The type of a tool that the upstream defines.
    namespace: tuple[str, str] = ("", "")  # Its name and description.


def of_formats(formats: Iterable[object]) -> Iterator[OutputField]:
    """Each is a schema, or an object that holds one under `schema` or `json_schema`."""
    for outer in map(_decoded, formats):
        for holder in (outer, *map(_decoded, at(outer, "json_schema"))):
            name, description = text_in(holder, "name"), text_in(holder, "description")
            schemas = at(holder, "schema")
            for schema in schemas:
                yield from of_schema(_decoded(schema), name, description)
            if schemas and isinstance(holder, dict):  # `schema` may be a schema's own stray key.
                yield from of_schema(holder | {"description": ""})
            else:
                yield from of_schema(holder, name)


def of_tools(definitions: Iterable[object], choice: Choice = ANY_TOOL) -> Iterator[OutputField]:
    if choice.names == NO_TOOL.names:
        return
    tools = list(_tools(definitions))
    chosen = [
        tool
        for tool in tools
        if choice.names is None
        or not choice.names.isdisjoint((tool.name, tool.built_in, tool.namespace[0]))
    ]
    is_forced = choice.must_call and len({(t.namespace, t.name, t.built_in) for t in chosen}) == 1
    tools = chosen or tools  # A server may ignore a choice that names no tool.
    for namespace in dict.fromkeys(tool.namespace for tool in tools):
        yield from of_tool(*namespace, None, is_required=False)
    for tool in tools:
        if tool.description or tool.schemas or not tool.built_in:
            for schema in map(_decoded, tool.schemas or [None]):
                yield from of_tool(tool.name, tool.description, schema, is_required=is_forced)


def read_choice(choice: object) -> Choice:
    """OpenAI's or Anthropic's `tool_choice`, or a `function_call`. An unknown one is `auto`."""
    kind = choice if isinstance(choice, str) else text_in(choice, "type")
    if kind == "none":
        return NO_TOOL
    if kind in ("required", "any"):
        return Choice(must_call=True)
    if kind == "allowed_tools":
        allowed = at(choice, "allowed_tools") or choice
        return Choice(_names(items_at(allowed, "tools")), text_in(allowed, "mode") == "required")
    names = _names([choice])
    return Choice(names, must_call=True) if names and kind != "auto" else ANY_TOOL


def _names(references: Iterable[object]) -> frozenset[str]:
    return frozenset(
        name for tool in map(_tool, references) for name in (tool.name, tool.built_in) if name
    )


def _tools(definitions: Iterable[object]) -> Iterator[_Tool]:
    for tool, definition in ((_tool(each), each) for each in definitions):
        if tool.built_in == "namespace":
            namespace = tool.name[:MAX_TEXT], tool.description[:MAX_TEXT]
            for inner in items_at(definition, "tools"):
                yield _tool(inner)._replace(namespace=namespace)
        elif declarations := items_at(definition, "function_declarations"):
            yield from map(_tool, declarations)
        else:
            yield tool


def _tool(definition: object) -> _Tool:
    holders = [definition, *at(definition, "function"), *at(definition, "custom")]
    schemas = [schema for key in _PARAMETERS for schema in at(holders, key)]
    names = [name.strip() for name in at(holders, "name") if isinstance(name, str)]
    kind = text_in(definition, "type")
    built_in = "" if kind in _DEFINED_BY_THE_CALLER else kind
    return _Tool(names[-1] if names else "", text_in(holders, "description"), schemas, built_in)


def _decoded(schema: object) -> object:
    """A string that is not JSON stays as it is, and is read as a description."""
    if not isinstance(schema, str) or len(schema) > _MAX_ENCODED:
        return schema
    try:
        return json.loads(schema)
    except (ValueError, RecursionError):
        return schema
