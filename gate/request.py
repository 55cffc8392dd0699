"""A request as the gate sees it, whichever protocol it came in."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from numpy.typing import ArrayLike

from gate import grounding
from gate.errors import RequestError
from gate.pictures import ImageSource, Picture
from gate.policies.schema import TASKS, Task

Images = Iterable[ImageSource] | ImageSource | None


@dataclass(frozen=True, kw_only=True)
class LocalizerOutput:
    """What your own localizer computed for a request, for the policy's `localizer` head."""

    patch_logits: ArrayLike
    global_features: ArrayLike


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
    ) -> Self:
        """An image is a path, the bytes of a file, or a PIL image."""
        if images is None:
            images = ()
        elif isinstance(images, str | bytes | bytearray) or not isinstance(images, Iterable):
            images = (images,)
        pictures = (Picture.from_source(f"images[{i}]", each) for i, each in enumerate(images))
        return cls(
            prompt=prompt,
            task=task,
            system=system or "",
            earlier=(earlier,) if isinstance(earlier, str) else tuple(earlier),
            pictures=tuple(pictures),
            localizer=localizer,
            reply=reply,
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
        for name in ("prompt", "system", *["reply"] * (self.reply is not None)):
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
        return bool(self.pictures) or self.task != "chat"


def _well_formed(text: str) -> str:
    """JSON can carry half of a surrogate pair, as when a client cuts an emoji. Tokenizers can't."""
    return text if text.isascii() else text.encode(errors="replace").decode()
