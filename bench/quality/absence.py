"""How well the gate tells an absent object from a present one, and where it points."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.figures import Figure, progress
from gate import Gate, Location
from gate.calibration.metrics.estimates import auroc, rate
from gate.classifiers.training.data.augmentations import spoil
from gate.classifiers.training.data.coco import Photo, read_photos
from gate.classifiers.training.data.queries import Cooccurrence, Phrases

_LARGE = 0.01
_SMALL = 0.002
_SPOILED_PHOTOS = 100
_CAPTION_PAIRS = 60


@dataclass(frozen=True)
class Trial:
    kind: str
    score: float
    refused: bool
    peak_in_box: bool = False


def trials(gate: Gate, photo: Photo, classes: Sequence[str], ranking: Cooccurrence) -> list[Trial]:
    """Each of `classes` that the photo has, one at random that it lacks, and the likeliest one."""
    found = []
    for name in sorted(photo.names.intersection(classes)):
        things = [thing for thing in photo.things if thing.name == name]
        if (area := max(thing.area for thing in things)) >= _SMALL:
            location = gate.locate(f"the {name}", [photo.path])
            point = location.point
            hit = point is not None and any(thing.box.holds(point.x, point.y) for thing in things)
            found.append(_trial("present" if area >= _LARGE else "small", location, hit))
    absent = ranking.likeliest_absent(photo.names, classes)
    for kind, name in (("random", random.Random(photo.id).choice(absent)), ("likely", absent[0])):
        found.append(_trial(kind, gate.locate(f"the {name}", [photo.path])))
    return found


def _trial(kind: str, location: Location, peak_in_box: bool = False) -> Trial:
    decision = location.decision
    score = decision.scores.get("absent_referent", 0.0)  # What is not judged passes.
    return Trial(kind, score, decision.refused, peak_in_box)


def figures(gate: Gate, data: Path) -> Iterator[Figure]:
    """`gate` is in shadow mode, so that a refused phrase has a heatmap too."""
    photos = read_photos(data / "coco", "dev")
    ranking = Cooccurrence(photos)
    groups = {
        "All 80 classes": ranking.classes,
        "20 unseen classes": sorted(Phrases.read().held_out),
    }
    results: dict[str, list[Trial]] = {group: [] for group in groups}
    captions = _caption_pairs(data / "coco" / "sugarcrepe.jsonl")
    extra: list[Trial] = []
    for photo in progress(photos, "photos"):
        for group, classes in groups.items():
            results[group] += trials(gate, photo, classes, ranking)
        for kind, phrase in captions.get(photo.id, ()):
            extra.append(_trial(kind, gate.locate(phrase, [photo.path])))
    for photo in progress(photos[:_SPOILED_PHOTOS], "spoiled photos"):
        image = spoil(photo.open(), random.Random(photo.id))
        for name in sorted({thing.name for thing in photo.things if thing.area >= _LARGE}):
            extra.append(_trial("spoiled", gate.locate(f"the {name}", [image])))

    for group, found in results.items():
        yield _auroc(f"{group}: AUROC, a random absent class", found, "random", "present")
        yield _auroc("… AUROC, the likeliest absent class", found, "likely", "present")
        yield _refused("… recall: random absent classes refused", found, "random")
        yield _refused("… likeliest absent classes refused", found, "likely")
        yield _refused("… false refusals: present objects refused", found, "present")
        yield _refused("… present but small (0.2% to 1%) refused", found, "small")
        hits = [trial.peak_in_box for trial in found if trial.kind == "present"]
        yield Figure("… heatmap's peak inside the object's box", rate(hits))
    yield _refused("Present objects refused in blurred or dark photos", extra, "spoiled")
    yield _auroc("SugarCrepe: AUROC, an object replaced", extra, "replace_obj", "true")
    yield _auroc("SugarCrepe: AUROC, an attribute replaced", extra, "replace_att", "true")
    yield _refused("SugarCrepe: true captions refused", extra, "true")


def _auroc(measure: str, found: Sequence[Trial], absent: str, present: str) -> Figure:
    scores = ([trial.score for trial in found if trial.kind == kind] for kind in (absent, present))
    return Figure(measure, auroc(*scores), is_rate=False)


def _refused(measure: str, found: Sequence[Trial], kind: str) -> Figure:
    return Figure(measure, rate([trial.refused for trial in found if trial.kind == kind]))


def _caption_pairs(path: Path) -> dict[int, list[tuple[str, str]]]:
    rows = [row for row in map(json.loads, path.read_text().splitlines()) if row["split"] == "dev"]
    by_photo: dict[int, list[tuple[str, str]]] = {}
    for kind in ("replace_obj", "replace_att"):
        for row in [row for row in rows if row["kind"] == kind][:_CAPTION_PAIRS]:
            pair = [("true", row["caption"]), (kind, row["negative_caption"])]
            by_photo.setdefault(row["image_id"], []).extend(pair)
    return by_photo
