"""Which decisions the console is to list."""

from typing import Literal

from pydantic import BaseModel, Field


class Filters(BaseModel, extra="forbid"):
    action: str = ""
    category: str = ""
    task: str = ""
    text: str = Field("", max_length=1000)
    label: Literal["", "labelled", "unlabelled"] = ""
    since: str = ""  # In UTC, as the log writes times. Any start of one will do.
    until: str = ""
    order: Literal["newest", "uncertain"] = "newest"
    after: str = ""  # The `next` of the page before.
