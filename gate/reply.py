"""A model's reply as the gate sees it, whichever protocol it came in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True, kw_only=True)
class ModelReply:
    texts: tuple[str, ...] = ()  # Each choice, its reasoning, and each tool call's arguments.
    reasoning: frozenset[str] = frozenset()  # Those of the texts that are only that.
    objects: tuple[Mapping[str, Any], ...] = ()  # The body, or each event of a stream.
    is_partial: bool = False  # More was to come.
    is_readable: bool = True
    # From the last `Preview` of a stream.
    earlier_scores: Mapping[str, float] = field(default_factory=dict)

    @property
    def answers(self) -> tuple[str, ...]:
        return tuple(text for text in self.texts if text not in self.reasoning)


class Preview(NamedTuple):
    """What the check of a part of a stream found."""

    passes: bool
    lasting_scores: Mapping[str, float]  # Those that hold for the whole reply too.
