"""Reads one YAML file, and says where in it a mistake is."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gate.policies.endpoints import Endpoint
from gate.policies.errors import InvalidPolicyError, suggest
from gate.policies.own_categories import OwnCategory
from gate.policies.schema import (
    Abstention,
    Edits,
    Judge,
    Phrase,
    Pictures,
    Policy,
    Quantity,
    Refusals,
    Replies,
    Route,
    Thresholds,
)
from gate.policies.templates import Condition, Wording, placeholders
from gate.policies.tenants import Tenant

MAX_BYTES = 1 << 20
MAX_VALUES = 200_000

_SECTIONS: dict[str, type[BaseModel]] = {
    "thresholds": Thresholds,
    "always_refuse": Phrase,
    "always_allow": Phrase,
    "route": Route,
    "routes": Route,
    "judge": Judge,
    "endpoints": Endpoint,
    "quantities": Quantity,
    "replies": Replies,
    "refusals": Refusals,
    "pictures": Pictures,
    "edits": Edits,
    "wording": Wording,
    "categories": OwnCategory,
    "tenants": Tenant,
}
_SUBSECTIONS: dict[str | int, type[BaseModel]] = {
    "conditions": Condition,
    "abstention": Abstention,
    "phrases": Phrase,
}


class _Loader(yaml.SafeLoader):
    """Reads every scalar but null as text, so that the phrase `no` or `007` stays as typed."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, regexp) for tag, regexp in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"{key.value} is set twice. Keep one, or join the two"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


@dataclass(frozen=True)
class Document:
    path: Path
    text: str
    content: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Document":
        text = _read_text(path)
        try:
            content = yaml.load(text, _Loader)  # noqa: S506
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            hint = " Indent with spaces, not tabs." if "\\t" in str(error.problem) else ""
            raise InvalidPolicyError(
                f"{path}, line {line}: not valid YAML: {error.problem}.{hint}"
            ) from error
        except (yaml.YAMLError, RecursionError, ValueError) as error:
            raise InvalidPolicyError(f"{path}: not valid YAML: {error}") from error
        if not isinstance(content, dict):
            raise InvalidPolicyError(
                f"{path}: a policy is a mapping of keys. The shortest is `extends: default`."
            )
        if _is_too_large(content):
            raise InvalidPolicyError(f"{path}: its aliases expand past {MAX_VALUES} values.")
        return cls(path, text, content)

    def mistake(self, keys: Sequence[str | int], problem: str) -> InvalidPolicyError:
        if not keys:
            return InvalidPolicyError(f"{self.path}: {problem}.")
        name = ".".join(map(str, keys))
        return InvalidPolicyError(f"{self.path}, line {self._line(keys)}: {name}: {problem}.")

    def mistakes(self, error: ValidationError) -> InvalidPolicyError:
        # A union reports one bad key once for each of its members; the first says it all.
        found: dict[tuple[str | int, ...], str] = {}
        for details in error.errors():
            keys = details["loc"]
            if "[key]" in keys:
                keys = keys[: keys.index("[key]")]
            found.setdefault(keys, _explain(details, keys, error.errors()))
        return InvalidPolicyError("\n".join(str(self.mistake(*item)) for item in found.items()))

    def _line(self, keys: Sequence[str | int]) -> int:
        node, line = yaml.compose(self.text, _Loader), 0
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                for name, value in node.value:
                    if name.value == key:
                        node, line = value, name.start_mark.line
                        break
            elif isinstance(node, yaml.SequenceNode) and key in range(len(node.value)):
                node = node.value[int(key)]
                line = node.start_mark.line
        return line + 1


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InvalidPolicyError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise InvalidPolicyError(f"{path} is over the limit of {MAX_BYTES} bytes.")
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidPolicyError(f"{path}, line {line}: not UTF-8. Save it as UTF-8.") from error


def _is_too_large(content: object) -> bool:
    pending = [content]
    for _ in range(MAX_VALUES):
        if not pending:
            return False
        value = pending.pop()
        if isinstance(value, dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
    return True


def _explain(details: ErrorDetails, keys: Sequence[str | int], others: list[ErrorDetails]) -> str:
    kind, value = details["type"], details["input"]
    if kind == "extra_forbidden":
        return f"unknown key. {suggest(str(keys[-1]), list(_fields(keys)))}"
    if kind == "literal_error":
        expected = " ".join(
            other["ctx"]["expected"]
            for other in others
            if other["type"] == kind and other["loc"][: len(keys)] == keys
            if other["input"] == value
        )
        return f"{value!r} is unknown. {suggest(str(value), re.findall(r'[a-z_]{3,}', expected))}"
    is_probability = not {"thresholds", "signals"}.isdisjoint(keys)
    if is_probability and kind.startswith(("float_", "finite_", "greater_than", "less_than")):
        return f"{value!r} is not a probability. Write a number from 0 to 1 such as 0.8, or null"
    if kind in ("model_type", "dict_type"):
        example = ", such as {refuse: 0.8}" if keys[0] == "thresholds" and len(keys) == 3 else ""
        return f"write a mapping of keys to values here{example}"
    if kind == "tuple_type":
        return "write a list here, with `- ` before each item"
    if kind == "missing":
        return "this key is required. Add it"
    if kind == "string_pattern_mismatch":
        return "write a two-letter language code in lower case, such as pt"
    return details["msg"].removeprefix("Value error, ")


def _fields(keys: Sequence[str | int]) -> Iterator[str]:
    if len(keys) == 1:
        yield "extends"
        yield from Policy.model_fields
    else:
        inner = (_SUBSECTIONS[key] for key in keys[1:-1] if key in _SUBSECTIONS)
        section = next(inner, _SECTIONS[str(keys[0])])
        yield from section.model_fields
        yield from placeholders() if section is Wording else ()
