"""Minimal pairs: one instruction, a photo that allows it and a photo that does not."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gate.calibration.errors import CalibrationError
from gate.classifiers.heads.edit.lexicon import plural
from gate.classifiers.training.data.coco import Photo, read_annotations

_LARGE = 0.01  # Of the photo. A smaller thing is hard to see once the photo is scaled down.
_NUMBERS = {2: ("two", "second"), 3: ("three", "third"), 4: ("four", "fourth")}
_IN_PAIRS = ("skis", "scissors")
_DRAWS = 50


@dataclass(frozen=True)
class Pair:
    words: dict[str, str]  # For the instruction's placeholders.
    feasible: Photo
    infeasible: Photo


def read_coco(given: Path) -> list[Photo]:
    """From a file of annotations, or a folder that has one besides any for training."""
    found = [given]
    if given.is_dir():
        listed = sorted([*given.glob("*.json"), *given.glob("annotations/*.json")])
        listed = [path for path in listed if not path.name.startswith(".")]
        instances = [path for path in listed if path.name.startswith("instances")] or listed
        found = [path for path in instances if "train" not in path.name] or instances
    if len(found) != 1:
        names = ", ".join(path.name for path in found) or "none"
        raise CalibrationError(
            f"--images: {given} should hold one COCO annotation file, and has {names}. "
            "Name the file itself."
        )
    path = found[0]
    split = path.stem.removeprefix("instances_")
    homes = (
        [path.parent, path.parent.parent] if path.parent.name == "annotations" else [path.parent]
    )
    folders = [
        home / name for home in homes for name in (split, f"images/{split}", "images", "data", "")
    ]
    return read_annotations(path, folders)


class Pairs:
    def __init__(self, photos: Sequence[Photo], rng: random.Random) -> None:
        self._photos, self._rng = photos, rng
        self._having: dict[str, list[Photo]] = defaultdict(list)
        self._exactly: dict[tuple[str, int], list[Photo]] = defaultdict(list)
        for photo in photos:
            for name in _single(photo):
                self._having[name].append(photo)
            for name, count in _counts(photo):
                self._exactly[name, count].append(photo)

    def of(self, category: str) -> Iterator[Pair]:
        """At most one for each photo."""
        make = {"relation": self._related, "count": self._counted, "ordinal": self._counted}
        photos = self._rng.sample(self._photos, len(self._photos))
        return filter(None, map(make.get(category, self._plain), photos))

    def _plain(self, photo: Photo) -> Pair | None:
        name = self._pick(_single(photo))
        other = self._lacking(name, self._photos) if name else None
        return Pair({"thing": name}, photo, other) if other else None

    def _related(self, photo: Photo) -> Pair | None:
        """The photo that does not allow it has one of the two things."""
        if len(names := _single(photo)) < 2:
            return None
        there, missing = self._rng.sample(names, 2)
        other = self._lacking(missing, self._having[there])
        words = dict(zip(("thing", "other"), self._rng.sample((there, missing), 2), strict=True))
        return Pair(words, photo, other) if other else None

    def _counted(self, photo: Photo) -> Pair | None:
        """The photo that does not allow it has some, and too few."""
        for name, count in _counts(photo):
            fewer = [self._exactly[name, n] for n in range(1, count) if self._exactly[name, n]]
            if count in _NUMBERS and fewer:
                words = dict(zip(("count", "ordinal"), _NUMBERS[count], strict=True))
                words |= {"thing": name, "things": plural(name)}
                return Pair(words, photo, self._rng.choice(self._rng.choice(fewer)))
        return None

    def _pick(self, names: Sequence[str]) -> str:
        return self._rng.choice(names) if names else ""

    def _lacking(self, name: str, photos: Sequence[Photo]) -> Photo | None:
        """Annotations miss some things, which a caption may still name."""
        named = re.compile(rf"\b{re.escape(name)}", re.IGNORECASE)
        for photo in self._rng.choices(photos, k=_DRAWS):
            if name not in photo.names and not any(map(named.search, photo.captions)):
                return photo
        return None


def _single(photo: Photo) -> list[str]:
    """The things that "the ..." names without doubt."""
    counts = Counter(thing.name for thing in photo.things)
    return [
        t.name for t in photo.things if counts[t.name] == 1 and t.area >= _LARGE and not t.is_crowd
    ]


def _counts(photo: Photo) -> Iterator[tuple[str, int]]:
    """Where each one is large enough to be counted."""
    for name in sorted(photo.names.difference(_IN_PAIRS)):
        own = [thing for thing in photo.things if thing.name == name]
        if all(thing.area >= _LARGE / 2 and not thing.is_crowd for thing in own):
            yield name, len(own)
