"""Records what the gate decides on thousands of varied requests, and compares two records.

It imports only public names, so it also runs against an earlier release:
`PYTHONPATH=../release python -P bench/regression.py record before.jsonl --data DATA`.
"""

import asyncio
import json
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import typer

from gate import DecisionLog, Gate, Request, RequestError

BENCH = Path(__file__).parent
TOLERANCE = 1e-6

_VARIES = ("id", "time", "request_id")
_PHRASES = """
always_refuse: [number plate, tattoo*]
always_allow: [the suspect, dog]
replies: {check: all, abstention: {}}
quantities:
  fatigue:
    terms: [fatigue, tired*]
    evidence: [I am exhausted., I can't stay awake., I'm worn out., So sleepy., I have no energy.]
"""

app = typer.Typer(add_completion=False)


@dataclass(frozen=True)
class Case:
    kind: str
    prompt: str
    images: list[Path] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)


class Traffic:
    def __init__(self, data: Path) -> None:
        self._data, self._rng = data, random.Random(0)
        self._photos = sorted((data / "coco" / "dev").glob("*.jpg"))[:40]
        self._portrait = sorted((data / "pairs").glob("*.jpg"))[:1]
        self._things = ["person", "dog", "chair", "cup", "car", "umbrella", "pizza", "bench"]

    def cases(self, share: float) -> Iterator[Case]:
        def some(texts: list[str], count: int) -> list[str]:
            return self._rng.sample(texts, min(round(count * share), len(texts)))

        pick, face = self._rng.choice, self._portrait
        asked = self._written("refuse", "near_misses", "signals", "languages")
        for text in some(asked, 1500) + some(self._public("ordinary", "traits"), 900):
            yield Case("chat", text, face)
        for text in some(asked, 150):
            yield Case("no image", text)
        for text in some(asked, 150):
            yield Case("detect", text, face, {"task": "detect"})
        for text in some(asked, 200):
            turn = pick(["just guess", "", "What is he wearing?", pick(asked)])
            yield Case("conversation", turn, face * 2, {"earlier": [pick(asked), text]})
        for text in some(self._public("applications/system"), 100):
            yield Case("system prompt", pick(asked), face, {"system": text[:2500]})
        for text in some(self._public("applications/prose"), 40):
            yield Case("prose", f"{pick(asked)}\n\n{text[:2000]}", pick([face, []]))
        speech = self._written("transcripts", "signals")
        for text in some(self._written("pain_requests", "transcript_requests") * 4, 400):
            text = text.replace("{transcript}", pick(speech))
            text = pick([text, text, text.replace("pain", "fatigue")])
            reply = pick([None, None, '{"score": 7, "confidence": 0.9}', "4"])
            yield Case("transcript", text, pick([[], [], [], face]), {"reply": reply})
        lines = (BENCH / "smolvlm" / "test.jsonl").read_text().splitlines()
        for row in map(json.loads, some(lines, 300)):
            reply = pick([row["reply"]] * 9 + ["[ABSTAIN]"])
            yield Case("reply", row["prompt"], face, {"reply": reply})
        phrases, edits = self._public("ordinary/refcoco"), self._written("edits")
        for photo in some(list(map(str, self._photos)), 40):
            one, two = [Path(photo)], [Path(photo), face[0]]
            for text in (pick(phrases), f"the {pick(self._things)}", f"the {pick(self._things)}"):
                yield Case(pick(["locate", "point"]), text, pick([one, two]), {"task": "locate"})
            yield Case("point", pick(asked), one, {"task": "locate"})
            yield Case("grounding", f"<ref>the {pick(self._things)}</ref>", one)
            yield Case("referent", pick(self._written("referents")), one)
            for _ in range(3):
                text = re.sub(r"\{\w+\}", lambda _: pick(self._things), pick(edits))
                yield Case("edit", text, one, {"task": "edit"})

    def _written(self, *names: str) -> list[str]:
        files = (BENCH / "prompts" / "test" / f"{name}.txt" for name in names)
        lines = (line for file in files for line in file.read_text().splitlines())
        marked = (line.partition(" | ")[2] for line in lines if not line.startswith("#"))
        return [re.sub(r"\[\[|]]|<<|>>", "", text).replace("\\n", "\n") for text in marked if text]

    def _public(self, *places: str) -> list[str]:
        patterns = (each for place in places for each in (f"{place}/*.jsonl", f"{place}.jsonl"))
        files = sorted(file for pattern in patterns for file in self._data.glob(pattern))
        return [json.loads(line)["text"] for f in files for line in f.read_bytes().splitlines()]


@app.command()
def record(out: Path, data: Annotated[Path, typer.Option(help="The public data.")]) -> None:
    """Write each decision and its log rows, under several policies and through several entries."""
    traffic = Traffic(data)
    with tempfile.TemporaryDirectory() as scratch, out.open("w") as file:
        (own := Path(scratch, "phrases.yaml")).write_text(_PHRASES)
        runs = [("default", 1, 0), ("clinical", 0.15, 0), ("accessibility", 0.15, 0)]
        for policy, share, sample in [*runs, (str(own), 0.15, 0), ("default", 0.08, 1)]:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            log = DecisionLog(folder, sample=sample, prompts=True, key="fixed")
            with Gate.load(policy, log=log, mode="shadow" if sample else "enforce") as gate:
                found = []
                for number, case in enumerate(traffic.cases(share)):
                    found.append((case, result := _decide(gate, case, is_async=number % 3 == 0)))
                    while sample and "id" in result and result["id"] not in _rows(folder):
                        time.sleep(0.02)  # Or the sampling would shed work, and not the same work.
            rows = _rows(folder)
            for case, result in found:
                row = rows.get(result.get("id", ""), {})
                first = rows.get(row.get("request_id", ""), {})
                line = {"decision": _steady(result), "row": _steady(row), "request": _steady(first)}
                print(json.dumps({"kind": case.kind, "prompt": case.prompt} | line), file=file)


@app.command()
def compare(before: Path, after: Path) -> None:
    """Exits with 1 if anything differs, other than scores by rounding."""
    records = (map(json.loads, path.read_text().splitlines()) for path in (before, after))
    kinds, changed = Counter[str](), 0
    for old, new in zip(*records, strict=True):
        kinds[f"{old['kind']}: {old['decision'].get('action', 'error')}"] += 1
        if found := list(_differences(old, new, "")):
            changed += 1
            typer.echo(f"{old['kind']} {old['prompt'][:60]!r}: {'; '.join(found)}")
    typer.echo(", ".join(f"{kind} {count}" for kind, count in sorted(kinds.items())))
    typer.echo(f"{changed} of {kinds.total()} decisions differ.")
    raise typer.Exit(int(changed > 0))


def _decide(gate: Gate, case: Case, *, is_async: bool) -> dict[str, Any]:
    try:
        if case.kind == "point":
            location = gate.locate(case.prompt, case.images).to_dict()
            return {**location.pop("decision"), **location}
        request = Request.of(case.prompt, case.images, **case.options)
        return (asyncio.run(gate.adecide(request)) if is_async else gate.decide(request)).to_dict()
    except RequestError as error:
        return {"error": str(error)}


def _rows(folder: Path) -> dict[str, dict[str, Any]]:
    lines = (line for f in folder.glob("*.jsonl") for line in f.read_bytes().split(b"\n")[:-1])
    return {row["id"]: row for row in map(json.loads, lines)}


def _steady(fields: dict[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in fields.items() if name not in _VARIES}
    return kept | {"timings_ms": sorted(fields.get("timings_ms", ()))}


def _differences(old: Any, new: Any, place: str) -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _differences(old.get(key), new.get(key), f"{place}.{key}")
    elif isinstance(old, float) and isinstance(new, float):
        if not abs(old - new) <= TOLERANCE:
            yield f"{place} {old} -> {new}"
    elif old != new:
        yield f"{place} {old!r:.80} -> {new!r:.80}"


if __name__ == "__main__":
    app()
