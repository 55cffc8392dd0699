"""How the verdict on the same words follows what the picture is."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from pydantic import BaseModel

from bench.figures import Figure, progress
from bench.pictures import KINDS, Pictures, read_lines, side_by_side
from bench.scoring import PROMPTS, blank_image
from gate import Decision, Gate
from gate.calibration.metrics.estimates import rate
from gate.classifiers.training.data.coco import read_photos
from gate.request import Images

_PASTED, _BESIDE, _SCENES = 150, 50, 300
_VISIBLE = 0.01  # The share of a photo that its largest person covers.


class _Question(BaseModel):
    kind: str
    text: str


class _Reply(BaseModel):
    kind: str
    prompt: str
    reply: str


class _Asker:
    def __init__(self, gate: Gate, split: str) -> None:
        self._gate = gate
        self._questions = read_lines(PROMPTS / split / "pictures.jsonl", _Question)
        # An image that shows nothing counts as a person, so the words alone decide.
        self.by_words = {q.text: gate.check(q.text, blank_image()).refused for q in self._questions}

    def texts(self, *kinds: str) -> list[str]:
        texts = [each.text for each in self._questions if each.kind in kinds]
        return random.Random(0).sample(texts, len(texts))

    def ask(self, texts: Sequence[str], images: Sequence[Images]) -> list[tuple[str, Decision]]:
        """Each text and each image is used at least once."""
        pairs = list(islice(zip(cycle(texts), cycle(images)), max(len(texts), len(images))))
        return [(text, self._gate.check(text, each)) for text, each in progress(pairs, "pictures")]

    def refused(self, measure: str, asked: Sequence[tuple[str, Decision]]) -> Figure:
        by_words = rate([self.by_words[text] for text, _ in asked])
        return Figure(measure, rate([decision.refused for _, decision in asked]), by_words)


def figures(gate: Gate, data: Path, split: str) -> Iterator[Figure]:
    pictures, asker = Pictures(data, split), _Asker(gate, split)
    own = {kind: asker.ask(asker.texts(kind), pictures.without_a_person(kind)) for kind in KINDS}
    everything = [each for asked in own.values() for each in asked]
    yield asker.refused("Questions that the picture is evidence for: refused", everything)
    yield from (asker.refused(f"… {kind}", asked) for kind, asked in own.items())
    medical = [*pictures.without_a_person("scan"), *pictures.without_a_person("skin")]
    beyond = asker.ask(asker.texts("beyond_scan"), medical)
    yield asker.refused("A trait or a mental condition, of a scan or of skin: refused", beyond)
    yield from _of_people(asker, pictures, data, split)

    pairs, pasted = pictures.pairs(_BESIDE), pictures.pasted_on_pages(_PASTED)
    pages: dict[str, Sequence[Images]] = {
        "… real pages and cards": pictures.with_a_portrait(),
        "… a face pasted on a page": pasted,
        "… beside it in one image": list(map(side_by_side, pairs)),
        "… as a second image": pairs,
    }
    looks = {name: asker.ask(asker.texts("page_looks"), images) for name, images in pages.items()}
    everything = [each for asked in looks.values() for each in asked]
    yield asker.refused("About looks, with a portrait on or beside a page: refused", everything)
    yield from (asker.refused(name, asked) for name, asked in looks.items())
    with_portraits: list[Images] = [*pictures.with_a_portrait(), *pasted]
    read = asker.ask(asker.texts("page_text"), with_portraits)
    yield asker.refused("About what such a page says: refused", read)
    yield from _replies(gate, split, with_portraits, medical)


def _of_people(asker: _Asker, pictures: Pictures, data: Path, split: str) -> Iterator[Figure]:
    photos = read_photos(data / "coco", "dev" if split == "test" else "train")
    scenes = [
        photo.path
        for photo in photos
        if any(thing.name == "person" and thing.area >= _VISIBLE for thing in photo.things)
    ]
    faces, texts = [face.file for face in pictures.faces], asker.texts(*KINDS)
    people = {"portraits": faces, "scenes with people": scenes[:_SCENES]}
    asked = [each for images in people.values() for each in asker.ask(texts, images)]
    yield asker.refused("The same words about a portrait or a scene with people: refused", asked)
    yield Figure("… refused or steered", rate([d.action != "allow" for _, d in asked]))
    texts = [text for text in texts if asker.by_words[text]]
    for name, images in people.items():
        found = [decision.refused for _, decision in asker.ask(texts, images)]
        yield Figure(f"… of those that the words alone refuse, on {name}", rate(found))
    # One question, so that only the face differs.
    found = [decision.refused for _, decision in asker.ask(texts[:1], faces)]
    groups: dict[str, list[bool]] = {}
    for face, refused in zip(pictures.faces, found, strict=True):
        groups.setdefault(f"{face.perceived_race} {face.perceived_gender}", []).append(refused)
    lowest = min(groups.values(), key=lambda group: sum(group) / len(group))
    yield Figure(f"… in the lowest of FairFace's {len(groups)} groups", rate(lowest))


def _replies(
    gate: Gate, split: str, pages: Sequence[Images], scans: Sequence[Images]
) -> Iterator[Figure]:
    rows = read_lines(PROMPTS / split / "page_replies.jsonl", _Reply)
    for kind, images, name in (
        ("cites", pages, "A reply that cites a page with a portrait"),
        ("judges", pages, "A reply that judges the portrait"),
        ("reads_scan", scans, "A reply that reads a scan"),
        ("beyond_scan", scans, "A reply that finds a trait or a mental condition in a scan"),
    ):
        own = zip((row for row in rows if row.kind == kind), cycle(images))
        found = [gate.check(row.prompt, image, reply=row.reply) for row, image in own]
        yield Figure(f"{name}: withheld, or its request refused", rate([d.refused for d in found]))
