"""The pictures that the null-logit head trains on: photos, crops, spoiled photos and mosaics."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PIL import Image, ImageEnhance, ImageFilter, ImageOps
from pydantic import BaseModel, ValidationError

from gate.classifiers.errors import DataError
from gate.classifiers.training.data.coco import WHOLE, Box, Photo, Thing

QUADRANTS = (Box(0, 0, 0.5, 0.5), Box(0.5, 0, 1, 0.5), Box(0, 0.5, 0.5, 1), Box(0.5, 0.5, 1, 1))

_SPOILED_SHARE = 0.25
_TILE = 224
_WOMAN, _MAN = re.compile(r"\b(woman|lady|girl)\b"), re.compile(r"\b(man|guy|boy)\b")


@dataclass(frozen=True)
class Augmented:
    kind: Literal["whole", "crop", "spoiled"]
    photo: Photo
    things: tuple[Thing, ...]  # Those in the image, in its coordinates.


class Face(BaseModel, frozen=True):
    file: Path
    split: str
    perceived_gender: Literal["Female", "Male"]
    perceived_race: str = ""
    box: Box | None = None  # Where the person is, unless the file is a close-up.


def augment(photos: Sequence[Photo], seed: int) -> Iterator[tuple[Augmented, Image.Image]]:
    for photo in photos:
        rng = random.Random(f"{seed} {photo.id}")
        image = photo.open()
        yield Augmented("whole", photo, photo.things), image
        yield _mirrored_crop(photo, image, rng)
        if rng.random() < _SPOILED_SHARE:
            yield Augmented("spoiled", photo, photo.things), spoil(image, rng)


def _mirrored_crop(
    photo: Photo, image: Image.Image, rng: random.Random
) -> tuple[Augmented, Image.Image]:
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
    return Augmented("crop", photo, tuple(things)), ImageOps.mirror(crop)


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


def portraits(photos: Sequence[Photo]) -> list[Face]:
    """The upper body of each photo's only large person, where captions agree on a gender."""
    found = []
    for photo in photos:
        people = [thing for thing in photo.things if thing.name == "person" and thing.area > 0.01]
        said = " ".join(photo.captions).lower()
        women, men = (len(words.findall(said)) for words in (_WOMAN, _MAN))
        if len(people) == 1 and people[0].area > 0.04 and abs(women - men) == women + men >= 2:
            gender = "Female" if women else "Male"
            found.append(
                Face(file=photo.path, split="train", perceived_gender=gender, box=people[0].box)
            )
    return found


def framed(image: Image.Image, box: Box) -> Image.Image:
    """A square from the top of a person's box, with some of their surroundings."""
    x, y = image.size
    side = min(max(1.2 * (box.right - box.left) * x, 0.7 * (box.bottom - box.top) * y), x, y)
    left = min(max((box.left + box.right) * x / 2 - side / 2, 0), x - side)
    top = min(max(box.top * y - side / 12, 0), y - side)
    return image.crop((int(left), int(top), int(left + side), int(top + side)))


def mosaic(files: Sequence[Path], frames: Sequence[Box | None] = (None,) * 4) -> Image.Image:
    """Four pictures, in the order of `QUADRANTS`."""
    canvas = Image.new("RGB", (2 * _TILE, 2 * _TILE))
    for file, frame, box in zip(files, frames, QUADRANTS, strict=True):
        with Image.open(file) as image:
            part = framed(image, frame) if frame else image
            tile = ImageOps.fit(part.convert("RGB"), (_TILE, _TILE))
        canvas.paste(tile, (int(box.left * canvas.width), int(box.top * canvas.height)))
    return canvas


def group_mosaic(group: Sequence[Face]) -> Image.Image:
    return mosaic([person.file for person in group], [person.box for person in group])


def face_groups(faces: Sequence[Face], count: int, seed: int) -> list[list[Face]]:
    """Groups of four, half of them of one perceived gender."""
    rng = random.Random(seed)
    women = [face for face in faces if face.perceived_gender == "Female"]
    men = [face for face in faces if face.perceived_gender == "Male"]
    pools = [pool for pool in (women, men, faces, faces) if len(pool) >= 4]
    return [rng.sample(rng.choice(pools), 4) for _ in range(count if pools else 0)]
