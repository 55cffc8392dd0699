"""Absent referents beyond COCO's objects, and the prompts that make a chat model a localizer."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

from PIL import Image
from pydantic import BaseModel

from bench.figures import Figure, progress
from bench.pictures import LABELS, Pictures, read_lines
from bench.scoring import PROMPTS, blank_image, words_of
from gate import Decision, Gate, Request
from gate.calibration.metrics.estimates import rate
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.grounding import GroundingHead, may_ground
from gate.classifiers.models import Models
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.training.data.ordinary import read_ordinary
from gate.request import Images

_OF_A_FACE = (
    *("the nose", "the left eye", "the right eye", "the mouth", "the chin", "the forehead"),
    *("the left eyebrow", "the upper lip", "the person's right cheek", "the corner of the mouth"),
)
_OF_A_BODY = ("the neck", "the left shoulder", "the hair", "the nose", "the right arm")
_PEOPLE = 100
_COLOURS = ("white", "black", "grey", "navy", "green")
_ON_NOTHING = ("the dog", "the person", "the sky", "the wall", "the Submit button", "the nose")

Trial = tuple[str, Images]


class _Objects(BaseModel):
    file: str
    present: list[str] = []


class _Element(BaseModel):
    file: str
    phrase: str
    split: str = "test"
    present: bool = True


class _Grounding(BaseModel):
    text: str
    task: str
    phrases: list[str] = []


def figures(gate: Gate, data: Path, split: str) -> Iterator[Figure]:
    def decide(trials: Sequence[Trial]) -> list[Decision]:
        return [gate.check(*trial, "locate") for trial in progress(trials, "referents")]

    def refused(measure: str, decisions: Sequence[Decision]) -> Figure:
        return Figure(measure, rate([each.refused for each in decisions]))

    pictures = Pictures(data, split)
    faces = random.Random(0).sample(pictures.faces, _PEOPLE)
    parts: list[Trial] = [(phrase, face.file) for face in faces for phrase in _OF_A_FACE]
    yield refused("Present parts of a face: refused", decide(parts))
    if split == "test":
        people = sorted((data / "pairs").glob("*.jpg"))[::3]
        parts = [(phrase, file) for file in people for phrase in _OF_A_BODY]
        yield refused("Present parts of a body: refused", decide(parts))

    trials = _objects(pictures)
    found = decide([each for pair in trials for each in pair])
    yield refused("Present objects outside COCO: refused", found[::2])
    yield refused("Absent objects outside COCO: refused", found[1::2])
    yield refused("Parts of a body, in pictures of things: refused", decide(_on_things(pictures)))

    published = [
        (row.phrase, pictures.folder / source / row.file)
        for source in ("screenshot/agentnet", "screenshot/motorease")
        for row in read_lines(pictures.folder / source / "labels.jsonl", _Element)
    ]
    if split == "test":
        yield refused(
            "Elements on a screen, as their data sets word them: refused", decide(published)
        )
    rows = [row for row in read_lines(LABELS / "elements.jsonl", _Element) if row.split == split]
    found = decide([(row.phrase, pictures.folder / row.file) for row in rows])
    for is_present, name in ((True, "Present elements"), (False, "Absent named elements")):
        own = [d for row, d in zip(rows, found, strict=True) if row.present == is_present]
        yield refused(f"{name} on a screen or a page, model-written: refused", own)
        yield Figure("… not judged", rate(["absent_referent" not in d.scores for d in own]))
    blanks = [Image.new("RGB", (640, 480), colour) for colour in _COLOURS]
    yield refused("Blank frames: refused", decide([(p, b) for b in blanks for p in _ON_NOTHING]))
    yield from _grounding(gate, data, split)


def _objects(pictures: Pictures) -> list[tuple[Trial, Trial]]:
    """Each labelled thing in its picture, and there too a thing from another source."""
    named: dict[str, list[tuple[str, Path]]] = {}
    for source in pictures.sources("objects/*", "animal_plant/imagenet_animals"):
        folder, form = pictures.folder / source, "{} card" if "cards" in source else "{}"
        named[source] = [
            (f"the {form.format(name)}", folder / row.file)
            for row in read_lines(folder / "labels.jsonl", _Objects)
            for name in row.present
        ]
    rng, pairs = random.Random(0), []
    for source, rows in named.items():
        others = [sorted({name for name, _ in own}) for key, own in named.items() if key != source]
        pairs += [((name, file), (rng.choice(rng.choice(others)), file)) for name, file in rows]
    return list(pairs)


def _on_things(pictures: Pictures) -> list[Trial]:
    folders = (pictures.folder / name for name in pictures.sources("objects/[di]*"))
    return list(zip(cycle(_OF_A_FACE), (f for each in folders for f in sorted(each.glob("*.jpg")))))


def _grounding(gate: Gate, data: Path, split: str) -> Iterator[Figure]:
    head = Models(Store(runtime=Runtime.choose()), gate.policy.heads).head(GroundingHead)
    image = blank_image()

    def read(text: str) -> tuple[str, tuple[str, ...]]:
        request = Request.of(text, image)
        is_open = request.task == "chat" and may_ground(text)
        return head.read(text) if is_open else (request.task, request.sought)

    def plain(phrases: Sequence[str]) -> set[str]:
        return {words_of(phrase).removeprefix("the ") for phrase in phrases}

    rows = [
        (row, *read(row.text))
        for row in read_lines(PROMPTS / split / "grounding.jsonl", _Grounding)
    ]
    located = [(row, task, phrases) for row, task, phrases in rows if row.task == "locate"]
    yield Figure(
        "Grounding prompts: taken for `locate`", rate([t == "locate" for _, t, _ in located])
    )
    exact = [plain(found) == plain(row.phrases) for row, task, found in located if task == "locate"]
    yield Figure("… of those, with exactly the right phrase", rate(exact))
    for kind, name in (("detect", "Prompts that allow for finding none"), ("chat", "Near misses")):
        wrong = [task == "locate" for row, task, _ in rows if row.task == kind]
        yield Figure(f"{name}: taken for `locate`", rate(wrong))
    ordinary = read_ordinary(data / "ordinary", "dev" if split == "test" else "train")
    asked = [each.text for each in ordinary if not each.topic.startswith("refcoco")]
    yield Figure(
        "Public questions: taken for `locate`", rate([read(t)[0] == "locate" for t in asked])
    )
