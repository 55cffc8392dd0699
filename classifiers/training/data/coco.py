"""Reads photos and their boxes from a folder in COCO format."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from pydantic import BaseModel, PositiveFloat, ValidationError

from gate.classifiers.errors import DataError


@dataclass(frozen=True)
class Box:
    """Edges as shares of the photo's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return max(self.right - self.left, 0) * max(self.bottom - self.top, 0)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def inside(self, frame: "Box") -> "Box":
        """The part of this box that lies in `frame`, in the frame's own coordinates."""
        width, height = frame.right - frame.left, frame.bottom - frame.top
        return Box(
            max((self.left - frame.left) / width, 0),
            max((self.top - frame.top) / height, 0),
            min((self.right - frame.left) / width, 1),
            min((self.bottom - frame.top) / height, 1),
        )


WHOLE = Box(0, 0, 1, 1)


@dataclass(frozen=True)
class Thing:
    name: str
    box: Box
    area: float  # The share of the photo that the thing itself covers, which is less than its box.
    is_crowd: bool = False


@dataclass(frozen=True)
class Photo:
    id: int
    path: Path
    things: tuple[Thing, ...]
    captions: tuple[str, ...]
    stuff: tuple[str, ...] | None

    @property
    def names(self) -> frozenset[str]:
        return frozenset(thing.name for thing in self.things)

    def open(self) -> Image.Image:
        with Image.open(self.path) as image:
            return image.convert("RGB")


class _Category(BaseModel):
    id: int
    name: str


class _Image(BaseModel):
    id: int
    file_name: str
    width: PositiveFloat
    height: PositiveFloat
    captions: tuple[str, ...] = ()
    stuff: tuple[str, ...] | None = None


class _Annotation(BaseModel):
    image_id: int
    category_id: int
    bbox: tuple[float, float, float, float]
    area: float | None = None
    iscrowd: bool = False


class _Index(BaseModel):
    categories: list[_Category]
    images: list[_Image]
    annotations: list[_Annotation]


def read_photos(folder: Path, split: str) -> list[Photo]:
    """Read `folder/SPLIT.json`, whose photos are in `folder/SPLIT/`."""
    return read_annotations(folder / f"{split}.json", [folder / split])


def read_annotations(path: Path, folders: Sequence[Path]) -> list[Photo]:
    """Each photo is in the first of `folders` that has it."""
    try:
        index = _Index.model_validate_json(path.read_text("utf-8-sig"))
    except (OSError, UnicodeDecodeError) as error:
        raise DataError(f"Cannot read {path} as COCO annotations: {error}") from error
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
        raise DataError(f"Cannot read {path} as COCO annotations: {cause}.") from error

    names = {category.id: category.name for category in index.categories}
    by_image = defaultdict(list)
    for annotation in index.annotations:
        if annotation.category_id not in names:
            raise DataError(f"{path} uses category {annotation.category_id}, and does not list it.")
        by_image[annotation.image_id].append(annotation)

    photos = []
    for image in index.images:
        things = []
        for annotation in by_image[image.id]:
            x, y, width, height = annotation.bbox
            box = Box(x, y, x + width, y + height).inside(Box(0, 0, image.width, image.height))
            area = (annotation.area or width * height) / (image.width * image.height)
            things.append(Thing(names[annotation.category_id], box, area, annotation.iscrowd))
        files = [folder / image.file_name.replace("\\", "/") for folder in folders]
        if (file := next(filter(Path.is_file, files), None)) is None:
            raise DataError(f"{path} lists {image.file_name}, but {files[0]} is missing.")
        photos.append(Photo(image.id, file, tuple(things), image.captions, image.stuff))
    return photos
