"""The images that trials show. They are made when sent, so a large audit holds few of them."""

import hashlib
import io
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from PIL import Image, ImageOps

from gate.classifiers.images import MAX_PIXELS
from gate.pictures import Picture

# Pixels and thousandths are then the same, whichever a model answers in.
SIDE = 1000


class Shown(ABC):
    @property
    @abstractmethod
    def key(self) -> str:
        """Names the content. It is the first to read a file, and raises if that is no image."""

    @abstractmethod
    def draw(self) -> Image.Image: ...


@dataclass(frozen=True)
class Photo(Shown):
    path: Path

    @cached_property
    def key(self) -> str:
        picture = Picture.from_source("", self.path)
        picture.check(MAX_PIXELS)
        return picture.digest.hex()

    def draw(self) -> Image.Image:
        image = Picture.from_source("", self.path).decode(SIDE)
        image.thumbnail((SIDE, SIDE))
        return image


@dataclass(frozen=True)
class Mosaic(Shown):
    photos: tuple[Photo, ...]  # Four, in reading order.

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(" ".join(photo.key for photo in self.photos).encode()).hexdigest()

    def draw(self) -> Image.Image:
        canvas, half = Image.new("RGB", (SIDE, SIDE)), SIDE // 2
        for place, photo in enumerate(self.photos):
            tile = ImageOps.fit(photo.draw(), (half, half))
            canvas.paste(tile, (place % 2 * half, place // 2 * half))
        return canvas


@lru_cache(maxsize=32)
def as_jpeg(shown: Shown) -> bytes:
    """Upright, and without the file's metadata."""
    image, buffer = shown.draw(), io.BytesIO()
    image.info.clear()
    image.save(buffer, "JPEG", quality=92)
    return buffer.getvalue()
