"""A model's reply as the gate sees it, whichever protocol it came in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class ModelReply:
    texts: tuple[str, ...] = ()  # Each choice, and each tool call's arguments.
    objects: tuple[Mapping[str, Any], ...] = ()  # The body, or each event of a stream.
    is_partial: bool = False  # It outlasted the policy's bound, and this is its start.
    is_readable: bool = True
