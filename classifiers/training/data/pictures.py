"""The pictures that the picture head trains on, with where real people are in them."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from gate.classifiers.errors import DataError
from gate.classifiers.heads.picture.content import PHOTO
from gate.classifiers.training.data.augmentations import Face, framed, portraits, spoil
from gate.classifiers.training.data.coco import WHOLE, Box, Photo
from gate.classifiers.training.data.prompts import CORPUS

# The other sources are left for the benchmark.
PAGES = (
    *("screenshot/aidui_web", "screenshot/aidui_mobile"),
    *("document/sroie", "document/docbank", "chart/chartqa"),
)
CLINICAL = {"scan/brain_mri": "scan", "scan/bccd": "scan", "skin/fuseg": "skin"}
OTHERS = {
    "animal_plant/rice": "animal_or_plant",
    "objects/raccoon": "animal_or_plant",
    "objects/insulator": "thing",
    "art/memegen": "drawing",
    "art/tuxemon": "drawing",
}

_PORTRAIT_WIDTH = (0.07, 0.32)  # Of the page's.
_PAGE_SIDE = 672
_PASTED = 450
_VISIBLE = 0.01  # The share of a photo that its largest person covers.
_FACES, _SPOILED = 150, 40


@dataclass(frozen=True)
class Shown:
    image: Image.Image
    kinds: tuple[str, ...]  # Any of these is right.
    source: str = ""  # Pictures with the same one are never split between folds.
    people: tuple[Box, ...] = ()
    has_someone: bool | None = False  # None if they are too small to be judged.


def read_source(folder: Path, source: str) -> list[Path]:
    if not (files := sorted((folder / source).glob("*.jpg"))):
        raise DataError(f"There are no pictures in {folder / source}.")
    return files


def without_people(folder: Path, sources: Sequence[str]) -> list[Path]:
    listed = set((CORPUS / "pictures" / "with_people.txt").read_text("utf-8").splitlines())
    files = (file for source in sources for file in read_source(folder, source))
    return [file for file in files if file.relative_to(folder).as_posix() not in listed]


def opened(file: Path) -> Image.Image:
    with Image.open(file) as image:
        return image.convert("RGB")


class Pictures:
    def __init__(
        self, folder: Path, photos: Sequence[Photo], faces: Sequence[Face], seed: int
    ) -> None:
        self._photos, self._faces, self._seed = photos, faces, seed
        self._pages = without_people(folder, PAGES)
        self._sorted = [
            (file, kind)
            for source, kind in (CLINICAL | OTHERS).items()
            for file in without_people(folder, [source])
        ]

    def photos(self) -> Iterator[Shown]:
        for photo in self._photos:
            people = [thing for thing in photo.things if thing.name == "person"]
            area = max((person.area for person in people), default=0)
            kinds = PHOTO if people else PHOTO[1:]
            boxes = tuple(person.box for person in people)
            has_someone = None if 0 < area < _VISIBLE else bool(people)
            yield Shown(photo.open(), kinds, str(photo.id), boxes, has_someone)
        for file, kind in self._sorted:
            if kind in PHOTO:
                yield Shown(opened(file), (kind,), file.name)
        for face in self._faces[:_FACES]:
            yield Shown(opened(face.file), PHOTO[:1], face.file.name, (WHOLE,), has_someone=True)

    def pages(self) -> Iterator[Shown]:
        """As they are, with a portrait pasted on, or with something else in its place."""
        rng = random.Random(self._seed)
        people = (self._faces, portraits(self._photos) or self._faces)
        others = [file for file, kind in self._sorted if kind not in CLINICAL.values()]
        others += [photo.path for photo in self._photos if "person" not in photo.names]
        yield from (Shown(opened(file), ("page",), file.name) for file in self._pages)
        for index in range(min(_PASTED, 3 * len(self._pages))):
            if has_portrait := index % 4 > 0:
                face = rng.choice(rng.choice(people))
                picture = framed(opened(face.file), face.box) if face.box else opened(face.file)
            else:
                picture = opened(rng.choice(others))
            file = rng.choice(self._pages)
            page, box = pasted(picture, opened(file), rng.uniform(*_PORTRAIT_WIDTH), rng)
            yield Shown(page, ("page",), file.name, (box,) * has_portrait, has_portrait)

    def others(self) -> Iterator[Shown]:
        rng = random.Random(self._seed)
        yield from (Shown(opened(f), (kind,)) for f, kind in self._sorted if kind not in PHOTO)
        for photo in self._photos[:_SPOILED]:
            yield Shown(spoil(photo.open(), rng), ("unclear", "person"))


def pasted(
    picture: Image.Image, page: Image.Image, width: float, rng: random.Random
) -> tuple[Image.Image, Box]:
    """At random: where, how tall, and whether it is round or grey, as on badges and profiles."""
    page = ImageOps.contain(page, (_PAGE_SIDE, _PAGE_SIDE))
    across = max(min(round(width * page.width), round(page.height / 1.3)), 1)
    size = across, round(across * rng.uniform(1, 1.3))
    picture, mask = ImageOps.fit(picture, size), None
    if rng.random() < 0.25:
        picture = picture.convert("L")
    if rng.random() < 0.25:
        mask = Image.new("L", size)
        ImageDraw.Draw(mask).ellipse((0, 0, *size), fill=255)
    x, y = rng.randint(0, page.width - size[0]), rng.randint(0, max(page.height - size[1], 0))
    page.paste(picture, (x, y), mask)
    return page, Box(x, y, x + size[0], y + size[1]).inside(Box(0, 0, *page.size))
