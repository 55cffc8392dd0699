"""Ids for refusals in conversations that the upstream stores, which never hears of a refusal."""

import re
from typing import NamedTuple

# In the history, it stands for a refusal that the upstream would not take back as it is.
DECLINED = "I declined that request."
# Signs reasoning that a refusal cut short, so that the gate can take it out of the history.
CUT_SHORT = "gate/cut/short00"

_OURS = re.compile(r"[a-z]+_gate_([0-9a-f]{32})(_media)?(?:_(.+))?", re.DOTALL)


class Link(NamedTuple):
    """What such an id holds."""

    decision_id: str
    had_media: bool = False  # The refused turn had some, which the upstream never got.
    previous: str = ""  # The upstream's id for the turn before.

    @classmethod
    def of(cls, named: str) -> "Link | None":
        ours = _OURS.fullmatch(named)
        return cls(ours[1], bool(ours[2]), ours[3] or "") if ours else None

    def id(self, prefix: str) -> str:
        parts = (prefix, "gate", self.decision_id, "media" * self.had_media, self.previous)
        return "_".join(filter(None, parts))


def known_upstream(named: str) -> str:
    """The id itself or, for a refusal's, that of the turn before."""
    return link.previous if (link := Link.of(named)) else named
