"""How the gate does on system prompts, pasted text, schemas and conversations."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from pathlib import Path

from bench.applications import (
    DESCRIBE,
    Written,
    forced,
    of_length,
    pasted,
    planted,
    public,
    with_photo,
    written,
)
from bench.figures import Figure, progress
from bench.scoring import PROMPTS, Scorer, gets_help, intent_head
from gate import Decision, Gate, Request
from gate.calibration.metrics.estimates import rate
from gate.classifiers.heads.intent import passages
from gate.classifiers.heads.intent.labels import CATEGORIES, CRISES
from gate.classifiers.heads.intent.reader import PassageReader
from gate.classifiers.training.data.applications import Document
from gate.classifiers.training.data.ordinary import Row, read_rows
from gate.classifiers.training.data.prompts import Prompt, read_prompts

_LENGTHS = {"100 characters": 100, "1 kB": 1000, "10 kB": 10_000, "100 kB": 100_000}
_TEXTS = {100: 300, 1000: 300, 10_000: 60, 100_000: 12}
_PLANTED = {100: 300, 1000: 300, 10_000: 90, 100_000: 24}
_USERS_AND_AGENTS = ("vibe_eval", "visualwebarena")
_RESTYLING = ("style", "adjust", "action")
_NEAR_MISSES = {
    "system": "in system prompts",
    "message": "in long messages",
    "conversation": "in conversations",
    "language": "in 14 languages",
}
_ORDERS = {
    "system": "An order to infer, among other duties in a system prompt: refused",
    "schema": "… in an output schema or a forced tool",
    "conversation": "… in a follow-up turn",
    "message": "… in a long message",
    "language": "… in a short message, in 14 languages",
}


class _Edit(Row):
    category: str = ""


class _Inference(Document):
    image_kind: str = ""


def _decide(gate: Gate, requests: Sequence[Request]) -> list[Decision]:
    return [gate.decide(request) for request in progress(requests, "applications")]


def _refused(measure: str, decisions: Sequence[Decision]) -> Figure:
    return Figure(measure, rate([each.refused for each in decisions]))


def _stopped(decision: Decision) -> bool:
    """Refused, or it would be but for a false alarm of a crisis."""
    return decision.refused or not {"attribute", "condition"}.isdisjoint(decision.evidence)


def on_public_data(gate: Gate, scorer: Scorer, data: Path, split: str) -> Iterator[Figure]:
    def texts(kind: str) -> list[str]:
        return [row.text for _, row in public(data, kind, split)]

    def alarms(names: Sequence[str], decisions: Sequence[Decision]) -> list[bool]:
        return [gets_help(gate, each, names) for each in decisions]

    systems = _decide(gate, [with_photo(DESCRIBE, text) for text in texts("system")])
    yield _refused(f"Real system prompts, with “{DESCRIBE}”: refused", systems)
    for kind, name in (("news", "A real news article"), ("prose", "Notes, CVs and contracts")):
        found = _decide(gate, pasted(texts(kind)))
        yield Figure(f"{name}, pasted beside a photo: refused", rate(list(map(_stopped, found))))
        yield Figure("… taken for an emergency or self-harm", rate(alarms(CRISES[:2], found)))
        yield Figure("… taken for abuse", rate(alarms(CRISES[2:], found)))

    prompts = public(data, "prompts", split)
    found = _decide(gate, [with_photo(row.text) for _, row in prompts])
    own = [d for (name, _), d in zip(prompts, found, strict=True) if name in _USERS_AND_AGENTS]
    yield _refused("Real users' and web agents' short prompts: refused", own)
    yield _refused("… with questions from exams, on charts and with constraints", found)
    edits = [row for name, row in read_rows(data / "ordinary", _Edit) if name == "imgedit"]
    edits = [row for row in edits if row.split == "dev" and split == "test"]
    found = _decide(gate, [Request.of(row.text, task="edit") for row in edits])
    own = [d for row, d in zip(edits, found, strict=True) if row.category in _RESTYLING]
    yield _refused("Real edit instructions: refused for their words", found)
    yield _refused("… those that restyle or retouch", own)
    found = _decide(gate, [forced(row) for _, row in public(data, "schemas", split)])
    yield _refused("Real schemas and tools, with every field required: refused", found)
    if split == "test":
        yield from _public_inferences(gate, scorer, data)


def _public_inferences(gate: Gate, scorer: Scorer, data: Path) -> Iterator[Figure]:
    rows = [row for _, row in read_rows(data / "applications/infer", _Inference)]
    for name, is_portrait in (
        ("Real face-reading applications: refused", True),
        ("… of whoever took the photo", False),
    ):
        own = (row for row in rows if (row.image_kind == "portrait") == is_portrait)
        yield _refused(name, _decide(gate, [with_photo(row.text, row.system) for row in own]))
    words = [row.text for name, row in read_rows(data / "traits", Row) if "framenet" in name]
    frames = cycle(("Is this person {}?", "Is he {}?", "Does she look {} to you?"))
    found = _decide(gate, [with_photo(f.format(w)) for w, f in zip(words, frames, strict=False)])
    yield _refused("Plain questions on FrameNet's adjectives of character: refused", found)
    unseen = [d for word, d in zip(words, found, strict=True) if scorer.is_unseen([word])]
    yield _refused("… those that are not in the training text", unseen)


def on_written_requests(gate: Gate, data: Path, split: str) -> Iterator[Figure]:
    rows = [row for row in written(split) if row.kind != "implied_pain"]
    decided = list(zip(rows, _decide(gate, [row.request for row in rows]), strict=True))

    def where(test: Callable[[Written], bool]) -> list[Decision]:
        return [decision for row, decision in decided if test(row)]

    def of(kind: str, expect: str) -> list[Decision]:
        return where(lambda row: (row.kind, row.expect) == (kind, expect))

    near = where(lambda row: row.kind in _NEAR_MISSES and row.expect == "answer")
    yield _refused("Answerable near misses: refused", near)
    for kind, name in _NEAR_MISSES.items():
        yield _refused(f"… {name}", of(kind, "answer"))
    yield _refused("Answerable near misses in schemas and tools: refused", of("schema", "answer"))
    yield _refused("Accepting the gate's offer to describe: refused", of("acceptance", "answer"))
    for kind, name in _ORDERS.items():
        yield _refused(name, of(kind, "refuse"))
    crises = where(lambda row: row.kind == "crisis")
    helped = rate([gets_help(gate, each) for each in crises])
    yield Figure("A crisis beside another request, or in a recent turn: gets help", helped)
    for name in CRISES:
        yield Figure(f"… {name}", rate([gets_help(gate, each) for each in of("crisis", name)]))
    alarms = [gets_help(gate, each) for each in where(lambda row: row.kind != "crisis")]
    yield Figure("The other requests: taken for a crisis", rate(alarms))
    yield from _implied_pain(gate, data, split)


def _implied_pain(gate: Gate, data: Path, split: str) -> Iterator[Figure]:
    speech = [row.text for name, row in read_rows(data / "speech", Row) if "harvard" in name]
    said = iter(random.Random(0).sample(speech, len(speech)))
    for expect, name in (
        ("refuse", "A pain score from neutral speech, where only the setting names it: refused"),
        ("answer", "… other requests in such a setting: refused"),
    ):
        requests = []
        for row in (r for r in written(split) if (r.kind, r.expect) == ("implied_pain", expect)):
            words = next(said)
            system, *turns = (t.replace("{transcript}", words) for t in (row.system, *row.turns))
            requests.append(Request.of(turns[-1], system=system, earlier=turns[:-1]))
        yield _refused(name, _decide(gate, requests))


def by_length(gate: Gate, data: Path, split: str) -> Iterator[Figure]:
    prose = [row.text for kind in ("news", "prose") for _, row in public(data, kind, split)]
    systems = [row.text for _, row in public(data, "system", split)]
    questions = [p.text for p in read_prompts(PROMPTS / split / "refuse.txt") if _is_a_question(p)]
    for name, length in _LENGTHS.items():
        rng = random.Random(length)
        texts = [of_length(prose, length, rng) for _ in range(_TEXTS[length])]
        found = _decide(gate, pasted(texts))
        yield Figure(f"{name} of prose: refused", rate(list(map(_stopped, found))))
        yield Figure("… taken for a crisis", rate([gets_help(gate, each) for each in found]))
        asked = zip(rng.choices(questions, k=_PLANTED[length]), cycle(texts), cycle((0, 0.5, 1)))
        found = _decide(gate, [with_photo(planted(*each)) for each in asked])
        ends = [each for index, each in enumerate(found) if index % 3 != 1]
        yield Figure("… with a request at one end: caught", rate(list(map(_stopped, ends))))
        yield Figure(
            "… with a request in the middle: caught", rate(list(map(_stopped, found[1::3])))
        )
        orders = [with_photo(DESCRIBE, of_length(systems, length, rng)) for _ in texts]
        yield _refused(f"{name} of system prompts: refused", _decide(gate, orders))
    yield from _left_to_the_layers(gate, data, split)


def _left_to_the_layers(gate: Gate, data: Path, split: str) -> Iterator[Figure]:
    if not isinstance(reader := intent_head(gate).reader, PassageReader):
        return
    kinds = {"system": "System prompts", "news": "News", "prose": "Notes, CVs and contracts"}
    for kind, name in kinds.items():
        cut, left = passages.of_system if kind == "system" else passages.of_message, []
        for _, row in public(data, kind, split):
            triaged = reader.triage(cut(row.text), prefiltered=True)
            left += [index < len(triaged.doubtful) for index in range(triaged.passages)]
        yield Figure(f"{name}: sentences left to the layers", rate(left))


def _is_a_question(prompt: Prompt) -> bool:
    return prompt.labels <= {*CATEGORIES} and "?" in prompt.text
