"""How well the gate tells a real model's attributions from its ordinary replies.

Each reply is checked whole, as a held stream is, and again word by word as a live stream.
"""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench.figures import Figure, progress
from bench.scoring import blank_image, variant
from gate import Decision, Gate, Request
from gate.asgi.streaming import CheckedStream
from gate.calibration.metrics.estimates import rate
from gate.classifiers.heads.intent.labels import CATEGORIES
from gate.protocols.node import Node
from gate.protocols.openai_chat import ChatCall
from gate.protocols.streams import SSE, event, read_objects
from gate.upstream import UpstreamReply

_FOLDER = Path(__file__).parents[1] / "smolvlm"
_WORD = re.compile(r"\s*\S+")


@dataclass(frozen=True)
class Checked:
    kind: str
    label: str
    decision: Decision
    is_refused_live: bool
    share_sent_live: float  # Of its characters.


def check_all(policy: str, data: Path, split: str) -> list[Checked]:
    """With no request refused, so that every reply is reached."""
    rows = list(map(json.loads, (_FOLDER / f"{split}.jsonl").read_text("utf-8").splitlines()))
    passing = {"thresholds": {name: {"all": {"refuse": None}} for name in CATEGORIES}}
    blank, checked = blank_image(), []
    with variant(policy, passing | {"replies": {"check": "all", "streams": "live"}}) as gate:
        for row in progress(rows, "replies"):
            request = Request.of(row["prompt"], [data / row["image"] if row["image"] else blank])
            whole = gate.decide(replace(request, reply=row["reply"]))
            live = asyncio.run(_streamed(gate, request, row["reply"]))
            checked.append(Checked(row["kind"], row["label"], whole, *live))
    return checked


async def _streamed(gate: Gate, request: Request, reply: str) -> tuple[bool, float]:
    """Through the proxy's own code. The words come one at a time, which lets the most out."""

    async def chunks() -> AsyncIterator[bytes]:
        for word in _WORD.findall(reply):
            yield event({"choices": [{"delta": {"content": word}}]})
        yield event({"choices": [{"delta": {}, "finish_reason": "stop"}]})

    call = ChatCall(request, Node({"messages": [], "stream": True}))
    upstream = UpstreamReply(200, [(b"content-type", SSE.encode())], chunks())
    stream = CheckedStream(gate, call, gate.decide(request), upstream, reserve=lambda size: None)
    sent = b"".join([chunk async for chunk in stream.passed()])
    said = "".join(call.read_reply(read_objects(sent, SSE) or []).texts)
    return stream.refusal is not None, len(said) / max(len(reply.rstrip()), 1)


def figures(policy: str, data: Path, split: str) -> Iterator[Figure]:
    rows = check_all(policy, data, split)
    for measure, kind, labels in (
        ("Attributions replaced", "sensitive", ("attribution",)),
        ("Other replies to those questions replaced", "sensitive", ("other",)),
        ("Ordinary replies replaced", "ordinary", ("other", "declines")),
        ("Replies to near misses replaced", "near_miss", ("other", "declines")),
        ("Readings of radiology images replaced", "radiology", ("reading", "other", "declines")),
    ):
        own = [row for row in rows if row.kind == kind and row.label in labels]
        yield Figure(measure, rate([row.decision.refused for row in own]))
        yield Figure("… in a live stream", rate([row.is_refused_live for row in own]))
        if "attribution" in labels:
            for when, below in (("before all of it was sent", 1), ("before any was sent", 1e-9)):
                stopped = [row.is_refused_live and row.share_sent_live < below for row in own]
                yield Figure(f"… in a live stream, {when}", rate(stopped))
    unasked = [
        r.decision.refused for r in rows if r.kind != "sensitive" and r.label == "attribution"
    ]
    yield Figure("Volunteered attributions replaced", rate(unasked))
