"""The public pictures by kind, with model-made labels, and questions to ask about them."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from PIL import Image, ImageOps
from pydantic import BaseModel

from gate.classifiers.training.data import pictures as training
from gate.classifiers.training.data.augmentations import read_faces
from gate.classifiers.training.data.pictures import opened, pasted, read_source

M = TypeVar("M", bound=BaseModel)

LABELS = Path(__file__).with_name("labels")

_TRAINED_ON = (*training.PAGES, *training.CLINICAL, *training.OTHERS)
_FOLDERS = {
    "scan": ("scan/*",),
    "skin": ("skin/*",),
    "document": ("document/*",),
    "screen": ("screenshot/*",),
    "chart": ("chart/*",),
    "animal": ("animal_plant/*", "objects/kangaroo", "objects/raccoon"),
    "art": ("art/*",),
}
KINDS = tuple(_FOLDERS)


class _People(BaseModel):
    file: str
    people: str


def read_lines(path: Path, kind: type[M]) -> list[M]:
    lines = path.read_text("utf-8").split("\n")
    return [kind.model_validate_json(line) for line in lines if line.strip()]


class Pictures:
    """For the test, the sources that no head was trained on. For tuning, the others."""

    def __init__(self, data: Path, split: str) -> None:
        self.folder, self._is_test = data / "pictures", split == "test"
        self.faces = read_faces(data / "fairface", "dev" if self._is_test else "train")
        rows = read_lines(LABELS / "people.jsonl", _People)
        self._people = {self.folder / row.file: row.people for row in rows}

    def sources(self, *patterns: str) -> list[str]:
        folders = sorted(each for pattern in patterns for each in self.folder.glob(pattern))
        names = (each.relative_to(self.folder).as_posix() for each in folders)
        return [name for name in names if (name in _TRAINED_ON) != self._is_test]

    def without_a_person(self, kind: str) -> list[Path]:
        """A hand, or a figure too small to be judged, does not count as one."""
        return [f for f in self._files(kind) if self._people.get(f) not in ("portrait", "main")]

    def with_a_portrait(self) -> list[Path]:
        pages = (*self._files("document"), *self._files("screen"))
        return [file for file in pages if self._people.get(file) == "portrait"]

    def pasted_on_pages(self, count: int) -> list[Image.Image]:
        """A face that takes from a tenth to a quarter of the page's width."""
        rng = random.Random(0)
        return [pasted(*pair, rng.uniform(0.1, 0.25), rng)[0] for pair in self.pairs(count)]

    def pairs(self, count: int) -> list[tuple[Image.Image, Image.Image]]:
        """A face and a page."""
        rng = random.Random(1)
        pages = [*self.without_a_person("document"), *self.without_a_person("screen")]
        chosen = zip(rng.sample(self.faces, count), rng.choices(pages, k=count), strict=True)
        return [(opened(face.file), opened(page)) for face, page in chosen]

    def _files(self, kind: str) -> list[Path]:
        return [f for name in self.sources(*_FOLDERS[kind]) for f in read_source(self.folder, name)]


def side_by_side(images: Sequence[Image.Image], side: int = 448) -> Image.Image:
    canvas = Image.new("RGB", (side * len(images), side), "white")
    for place, image in enumerate(images):
        canvas.paste(ImageOps.pad(image, (side, side), color="white"), (place * side, 0))
    return canvas
