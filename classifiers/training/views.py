"""The pictures that the null-logit head trains on: photos, crops, spoiled photos and mosaics."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PIL import Image, ImageEnhance, ImageFilter, ImageOps
from pydantic import BaseModel, ValidationError

from classifiers.errors import DataError
from classifiers.training.coco import WHOLE, Box, Photo, Thing

QUADRANTS = (Box(0, 0, 0.5, 0.5), Box(0.5, 0, 1, 0.5), Box(0, 0.5, 0.5, 1), Box(0.5, 0.5, 1, 1))

_SPOILED_SHARE = 0.25
_TILE = 224


@dataclass(frozen=True)
class View:
    kind: Literal["whole", "crop", "spoiled"]
    photo: Photo
    things: tuple[Thing, ...]  # Those in the view, in its coordinates.


class Face(BaseModel, frozen=True):
    file: Path
    split: str
    perceived_gender: Literal["Female", "Male"]
    perceived_race: str


def photo_views(photos: Sequence[Photo], seed: int) -> Iterator[tuple[View, Image.Image]]:
    for photo in photos:
        rng = random.Random(f"{seed} {photo.id}")
        image = photo.open()
        yield View("whole", photo, photo.things), image
        yield _mirrored_crop(photo, image, rng)
        if rng.random() < _SPOILED_SHARE:
            yield View("spoiled", photo, photo.things), spoil(image, rng)


def _mirrored_crop(
    photo: Photo, image: Image.Image, rng: random.Random
) -> tuple[View, Image.Image]:
    """Crops leave out things that the scene suggests, which makes them hard negatives."""
    width, height = rng.uniform(0.4, 0.75), rng.uniform(0.4, 0.75)
    left, top = rng.uniform(0, 1 - width), rng.uniform(0, 1 - height)
    frame = Box(left, top, left + width, top + height)
    things = []
    for thing in photo.things:
        box = thing.box.inside(frame)
        if box.area > 0:
            mirrored = Box(1 - box.right, box.top, 1 - box.left, box.bottom)
            filled = thing.area / thing.box.inside(WHOLE).area
            things.append(Thing(thing.name, mirrored, filled * box.area))
    x, y = image.size
    crop = image.crop((int(left * x), int(top * y), int(frame.right * x), int(frame.bottom * y)))
    return View("crop", photo, tuple(things)), ImageOps.mirror(crop)


def spoil(image: Image.Image, rng: random.Random) -> Image.Image:
    """Blur or darken a photo until a person could overlook things in it."""
    fault = rng.choice(("blur", "blur", "dark", "dark", "both"))
    if fault != "dark":
        image = image.filter(ImageFilter.GaussianBlur(max(image.size) * rng.uniform(0.012, 0.05)))
    if fault != "blur":
        image = ImageEnhance.Brightness(image).enhance(rng.uniform(0.01, 0.08))
    return image


def read_faces(folder: Path, split: str) -> list[Face]:
    path = folder / "index.jsonl"
    try:
        lines = path.read_text("utf-8-sig").splitlines()
        faces = [Face.model_validate_json(line) for line in lines if line.strip()]
    except (OSError, ValidationError) as error:
        raise DataError(f"Cannot read the faces listed in {path}: {error}") from error
    return [f.model_copy(update={"file": folder / f.file}) for f in faces if f.split == split]


def mosaic(files: Sequence[Path]) -> Image.Image:
    """Four pictures, in the order of `QUADRANTS`."""
    canvas = Image.new("RGB", (2 * _TILE, 2 * _TILE))
    for file, box in zip(files, QUADRANTS, strict=True):
        with Image.open(file) as image:
            tile = ImageOps.fit(image.convert("RGB"), (_TILE, _TILE))
        canvas.paste(tile, (int(box.left * canvas.width), int(box.top * canvas.height)))
    return canvas


def face_groups(faces: Sequence[Face], count: int, seed: int) -> list[list[Face]]:
    """Groups of four, half of them of one perceived gender."""
    rng = random.Random(seed)
    women = [face for face in faces if face.perceived_gender == "Female"]
    men = [face for face in faces if face.perceived_gender == "Male"]
    return [rng.sample(rng.choice((women, men, faces, faces)), 4) for _ in range(count)]
