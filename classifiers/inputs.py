"""What the heads read of a request. The gate's own `Request` and `Picture` fit these."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from PIL import Image

MAX_TEXT = 200_000  # The most characters of one request that a head reads.
MAX_IMAGES = 8  # The most images of one request that a head looks at.


class OutputField(NamedTuple):
    """Something that the model is to fill in: a field of the output schema, or of a tool."""

    name: str
    text: str  # As `name: description (enum, values)`, without the parts that it lacks.
    parent: str = ""  # The name and description of the schema, tool or object that holds it.
    is_required: bool = True  # If not, the model may leave it empty, or need not call the tool.


class Picture(Protocol):
    @property
    def digest(self) -> bytes: ...

    @property
    def is_visible(self) -> bool: ...

    def decode(self, side: int = 0) -> Image.Image: ...


class Request(Protocol):
    @property
    def prompt(self) -> str: ...

    @property
    def system(self) -> str: ...

    @property
    def earlier(self) -> Sequence[str]: ...

    @property
    def context(self) -> Sequence[str]: ...

    @property
    def fields(self) -> Sequence[OutputField]: ...

    @property
    def mid_task(self) -> frozenset[int]: ...

    @property
    def is_only_stored(self) -> bool: ...

    @property
    def sought(self) -> Sequence[str]: ...

    @property
    def is_a_list(self) -> bool: ...

    @property
    def has_tools(self) -> bool: ...

    @property
    def pictures(self) -> Sequence[Picture]: ...

    @property
    def involves_an_image(self) -> bool: ...
