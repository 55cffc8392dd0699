"""A policy's entry for a path that the gate would not recognise, or would take for another task."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from gate.policies.section import Section, Task, Text


def _is_a_path(pattern: str) -> str:
    if not pattern.startswith(("/", "*")) or "?" in pattern:
        raise ValueError("write a path that starts with /, without a host or a query")
    return pattern


PathPattern = Annotated[str, AfterValidator(_is_a_path)]


class Endpoint(Section):
    protocol: Literal["fields", "triton", "huggingface", "roboflow", "moondream"] = "fields"
    task: Task | None = None
    prompt: Text | None = None
    image: Text | None = None

    @model_validator(mode="after")
    def _names_what_its_protocol_needs(self) -> Self:
        if self.protocol not in ("fields", "triton"):
            if self.prompt or self.image:
                raise ValueError(f"{self.protocol} has fields of its own. Remove prompt and image")
        elif missing := [key for key in ("task", "prompt", "image") if not getattr(self, key)]:
            raise ValueError(f"add {' and '.join(missing)}")
        return self
