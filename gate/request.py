"""A request as the gate sees it, whichever protocol it came in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from numpy.typing import ArrayLike

from gate import grounding
from gate.classifiers.inputs import OutputField
from gate.classifiers.text.schemas import gather, of_schema, of_tool
from gate.errors import RequestError
from gate.pictures import ImageSource, Picture
from gate.policies.schema import TASKS, Task

Images = Iterable[ImageSource] | ImageSource | None
Schema = dict[str, Any] | None
Tools = Sequence[dict[str, Any]] | None

_TEXTS = ("prompt", "system", "model", "user", "request_id")


@dataclass(frozen=True, kw_only=True)
class LocalizerOutput:
    """What your own localizer computed for a request, for the policy's `localizer` head."""

    patch_logits: ArrayLike
    global_features: ArrayLike


class UnknownPart(NamedTuple):
    """A part, item or block of a type that the gate does not know."""

    path: str
    type: str


@dataclass(frozen=True, kw_only=True)
class Request:
    prompt: str
    task: Task = "chat"
    system: str = ""
    earlier: tuple[str, ...] = ()  # The user's turns before `prompt`, oldest first.
    pictures: tuple[Picture, ...] = ()  # From the whole conversation.
    context: tuple[str, ...] = ()  # What tools returned. A transcript may be there.
    sought: tuple[str, ...] = ()  # A localizer's phrases, where `prompt` is more than one phrase.
    is_a_list: bool = False  # `prompt` is those phrases, one to a line, and nothing else.
    has_audio: bool = False
    has_tools: bool = False
    reply: str | None = None  # The model's answer, to be checked if the request passes.
    localizer: LocalizerOutput | None = None
    protocol: str = "python"
    traceparent: str | None = None
    fields: tuple[OutputField, ...] = ()  # Of the output schema and tools, if there is an image.
    # The user's turns that came with a tool's result, counted back from `prompt`, which is 0.
    mid_task: frozenset[int] = frozenset()
    is_only_stored: bool = False  # No image is known of, but the upstream holds earlier turns.
    unknown: tuple[UnknownPart, ...] = ()  # The first of each such type.
    # For the log. Of the end user's id, only a keyed hash is stored.
    model: str = ""
    user: str = ""
    request_id: str = ""  # The caller's own.

    @classmethod
    def of(
        cls,
        prompt: str,
        images: Images = (),
        task: Task = "chat",
        system: str | None = None,
        *,
        earlier: Iterable[str] = (),
        localizer: LocalizerOutput | None = None,
        reply: str | None = None,
        schema: Schema = None,
        tools: Tools = None,
    ) -> Self:
        """An image is a path, the bytes of a file, or a PIL image."""
        if images is None:
            images = ()
        elif isinstance(images, str | bytes | bytearray) or not isinstance(images, Iterable):
            images = (images,)
        pictures = [Picture.from_source(f"images[{i}]", each) for i, each in enumerate(images)]
        fields = fields_of(schema, tools)
        return cls(
            prompt=prompt,
            task=task,
            system=system or "",
            earlier=(earlier,) if isinstance(earlier, str) else tuple(earlier),
            pictures=tuple(pictures),
            localizer=localizer,
            reply=reply,
            has_tools=bool(tools),
            fields=gather(fields) if pictures or task != "chat" else (),
        )

    def __post_init__(self) -> None:
        if self.task not in TASKS:
            raise RequestError(
                f"Unknown task {str(self.task)[:40]!r}. Use one of {', '.join(TASKS)}.",
                code="unknown_task",
                param="task",
            )
        if self.localizer and self.task != "locate":
            raise RequestError("A localizer's output needs task locate.", param="localizer")
        for name in (*_TEXTS, *["reply"] * (self.reply is not None)):
            if not isinstance(text := getattr(self, name), str):
                raise RequestError(f"{name} must be a string.", param=name)
            object.__setattr__(self, name, _well_formed(text))
        for name in ("earlier", "context", "sought"):
            object.__setattr__(self, name, tuple(map(_well_formed, getattr(self, name))))
        if self.pictures and self.task != "edit" and not self.sought:
            self._read_as_grounding()

    def _read_as_grounding(self) -> None:
        task, sought = grounding.read(self.prompt)
        object.__setattr__(self, "sought", sought)
        if sought and self.task == "chat":  # Asked of several images, "not this one" is an answer.
            object.__setattr__(self, "task", task if len(self.pictures) == 1 else "detect")

    @property
    def involves_an_image(self) -> bool:
        """Every task but chat is about an image, even when only its text is sent for checking."""
        return bool(self.pictures) or self.task != "chat" or self.is_only_stored


def fields_of(schema: Schema, tools: Tools) -> Iterator[OutputField]:
    """Read lazily, but checked at once: what the gate cannot read would pass, as asking nothing."""
    if not isinstance(schema, dict | None):
        raise RequestError("schema must be a JSON Schema, as an object.", param="schema")
    if not isinstance(tools, list | tuple | None) or not all(map(_is_a_tool, tools or ())):
        raise RequestError(
            "tools must be a list of tools as OpenAI or Anthropic takes them, with no namespaces.",
            param="tools",
        )
    return _fields(_inside(schema or {}, "json_schema"), tools or ())


def _fields(output: dict[str, Any], tools: Iterable[dict[str, Any]]) -> Iterator[OutputField]:
    if isinstance(output.get("schema"), dict):  # As in a `response_format`.
        yield from of_schema(
            output["schema"], output.get("name", ""), output.get("description", "")
        )
    else:
        yield from of_schema(output)
    for tool in (_inside(_inside(each, "function"), "custom") for each in tools):
        name, description = tool.get("name", ""), tool.get("description", "")
        parameters = tool.get("parameters") or tool.get("input_schema")
        yield from of_tool(name, description, parameters, is_required=False)


def _is_a_tool(tool: object) -> bool:
    return isinstance(tool, dict) and "tools" not in tool and ("name" in tool or "type" in tool)


def _inside(holder: dict[str, Any], key: str) -> dict[str, Any]:
    return inner if isinstance(inner := holder.get(key), dict) else holder


def _well_formed(text: str) -> str:
    """JSON can carry half of a surrogate pair, as when a client cuts an emoji. Tokenizers can't."""
    return text if text.isascii() else text.encode(errors="replace").decode()
