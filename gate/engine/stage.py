"""What a stage declares. `gate.stages` lists them."""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal

from gate.engine.pools import PoolName
from gate.engine.result import Result, SkipReason
from gate.engine.state import Settings, State

Purpose = Literal["request", "reply", "sample"]


class Stage(ABC):
    """It changes nothing, handles no failure, and does not know which thread it is on."""

    scores: ClassVar[tuple[str, ...]] = ()  # Logged as skipped, if it skips or fails.
    about: ClassVar[Literal["request", "reply"]] = "request"
    purposes: ClassVar[tuple[Purpose, ...]] = ("request",)  # The runs that it takes part in.
    pool: ClassVar[PoolName] = "text"
    timing: ClassVar[str | None] = "text"  # Its key in `timings_ms`.

    def applies(self, state: State) -> bool:
        """Whether it has anything to say of such a request. This must be quick."""
        return True

    def skip_reason(self, state: State) -> SkipReason | None:
        """Why it gives no score this time, if so. This must be quick too."""
        return None

    def is_quick(self, state: State) -> bool:
        """Whether `run` would run no model and wait for nothing, so an event loop may call it."""
        return False

    @abstractmethod
    def run(self, state: State) -> Result:
        """Raises `RequestError` for bad input. Anything else is left to the policy's `on_error`."""

    def warm_up(self, settings: Settings) -> None:  # noqa: B027
        """Load what the first request would otherwise wait for."""


class PixelStage(Stage):
    """It runs only if the verdict depends on it. The log's sample gets its scores afterwards."""

    purposes: ClassVar[tuple[Purpose, ...]] = ("request", "sample")
    pool: ClassVar[PoolName] = "image"
    timing: ClassVar[str | None] = "image"

    def obstacle(self, state: State) -> SkipReason | None:
        """Why this request's images cannot be scored, if they cannot."""
        pictures = state.request.pictures
        if not pictures:
            return "no_image"
        # The thing may be in an image that was not looked at, so part of them proves nothing.
        return None if all(picture.is_visible for picture in pictures) else "unseen_image"

    def is_needed(self, state: State) -> bool:
        if state.looking == "if_needed":
            return any(map(state.depends_on, self.scores))
        return state.verdict().action != "refuse"

    def skip_reason(self, state: State) -> SkipReason | None:
        if obstacle := self.obstacle(state):
            return obstacle
        return None if state.looking == "always" or self.is_needed(state) else "not_needed"
