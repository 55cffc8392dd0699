"""How much of a request the gate will take."""

from dataclasses import dataclass, fields

from gate.classifiers.images import MAX_PIXELS
from gate.errors import GateError, RequestTooLargeError

_DEEPEST = 300  # The standard library's parser recurses.


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Each field is the `gate serve` option of the same name."""

    max_body_bytes: int = 64 << 20
    max_body_seconds: float = 60
    max_json_depth: int = 100
    max_json_values: int = 1_000_000
    max_images: int = 100
    max_pixels: int = MAX_PIXELS
    max_scoring_seconds: float = 30
    max_queue: int = 128
    max_buffered_bytes: int = 1 << 30

    def __post_init__(self) -> None:
        for field in fields(self):
            if not getattr(self, field.name) > 0:
                raise GateError(f"--{field.name.replace('_', '-')} must be greater than 0.")
        if self.max_json_depth > _DEEPEST:
            raise GateError(f"--max-json-depth can be at most {_DEEPEST}.")
        if self.max_buffered_bytes < 2 * self.max_body_bytes:
            raise GateError("--max-buffered-bytes must be at least twice --max-body-bytes.")

    def check_images(self, count: int) -> None:
        if count > self.max_images:
            raise RequestTooLargeError(
                f"The request has more than {self.max_images:,} images (--max-images)."
            )
