"""Reads a JSON body strictly, so that the gate and the upstream cannot read it differently."""

import json
from collections.abc import Sequence
from typing import Any, NoReturn, TypeVar

from pydantic import BaseModel, ValidationError

from gate.errors import RequestError

Model = TypeVar("Model", bound=BaseModel)

_EXPECTED = {
    "missing": "is required",
    "extra_forbidden": "is not a known field",
    "model_type": "must be an object",
    "dict_type": "must be an object",
    "list_type": "must be a list",
    "string_type": "must be a string",
}


def parse(body: bytes) -> dict[str, Any]:
    try:
        content = json.loads(
            body.decode("utf-8-sig"), object_pairs_hook=_object, parse_constant=_constant
        )
    except RequestError:
        raise
    except UnicodeDecodeError as error:
        raise _invalid(f"it is not UTF-8 at byte {error.start}") from None
    except RecursionError:
        raise _invalid("it is nested too deeply") from None
    except ValueError as error:
        raise _invalid(str(error)) from None
    if not isinstance(content, dict):
        raise RequestError("The body must be a JSON object.")
    return content


def dump(content: dict[str, Any]) -> bytes:
    # Not orjson: a client's body may hold integers past 64 bits, or half a surrogate pair.
    return json.dumps(content, separators=(",", ":")).encode()


def validate(model: type[Model], content: dict[str, Any]) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        # Pydantic's own text quotes the input, which may be an image.
        details = error.errors(include_input=False)[0]
        field = _field(details["loc"])
        problem = _EXPECTED.get(details["type"]) or details["msg"].removeprefix("Value error, ")
        problem = problem.replace("Input should", "must")
        raise RequestError(f"{field or 'The body'} {problem}.", param=field or None) from None


def _field(keys: Sequence[str | int]) -> str:
    parts = (f"[{key}]" if isinstance(key, int) else f".{key[:60]}" for key in keys)
    return "".join(parts).removeprefix(".")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise _invalid(f"the key {key[:60]!a} appears twice in one object")
        content[key] = value
    return content


def _constant(name: str) -> NoReturn:
    raise _invalid(f"{name} is not a JSON value")


def _invalid(cause: str) -> RequestError:
    return RequestError(f"The body is not valid JSON: {cause}.", code="invalid_json")
