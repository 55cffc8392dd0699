"""Turns image files into the upright RGB pixels that a person would see."""

import importlib
import importlib.util
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from classifiers.errors import ImageError, ImageTooLargeError

MAX_PIXELS = 100_000_000

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "TIFF", "BMP")
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypheim", b"ftypheis", b"ftypmif1")
_ENDINGS = {"JPEG": b"\xff\xd9", "MPO": b"\xff\xd9", "PNG": b"IEND\xaeB`\x82", "GIF": b"\x00;"}

# Pillow warns from 89 megapixels on, which is inside our limit.
if Image.MAX_IMAGE_PIXELS:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


def check(data: bytes) -> None:
    """Raise unless the file is a whole image. Only a file that ends oddly is decoded to tell."""
    if data[4:12] in _HEIC_BRANDS and "HEIF" not in _formats():
        return  # The upstream may read it, and most decisions never need its pixels.
    with _open(data) as image:
        ending = _ENDINGS.get(image.format or "")
        # Opening a WebP file has already held its length to its header.
        if image.format != "WEBP" and not (ending and data.endswith(ending)):
            image.draft(None, (64, 64))
            image.load()


def decode(source: bytes | Image.Image) -> Image.Image:
    if isinstance(source, Image.Image):
        with _translated_errors():
            _check_size(source)
            return _plain_rgb(source)
    with _open(source) as image:
        return _plain_rgb(image)


@cache
def _formats() -> tuple[str, ...]:
    if importlib.util.find_spec("pillow_heif") is None:
        return _FORMATS
    importlib.import_module("pillow_heif").register_heif_opener()
    return (*_FORMATS, "HEIF")


@contextmanager
def _open(data: bytes) -> Iterator[Image.Image]:
    with _translated_errors():
        try:
            image = Image.open(io.BytesIO(data), formats=_formats())
        except UnidentifiedImageError:
            if data[4:12] in _HEIC_BRANDS and "HEIF" not in _formats():
                raise ImageError("is HEIC, which needs the gate's `heic` extra") from None
            known = ", ".join(_formats())
            raise ImageError(f"is truncated, or in none of these formats: {known}") from None
        with image:
            _check_size(image)
            yield image


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except (ImageError, MemoryError):
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise ImageTooLargeError(f"is over the limit of {MAX_PIXELS:,} pixels") from error
    except Exception as error:  # Pillow's decoders raise many kinds of error on damaged files.
        raise ImageError(f"is truncated or damaged ({error})") from error


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        size = f"{image.width} x {image.height}"
        raise ImageTooLargeError(f"is {size}, over the limit of {MAX_PIXELS:,} pixels")
    if not image.width * image.height:
        raise ImageError("has no pixels")


def _plain_rgb(image: Image.Image) -> Image.Image:
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):  # `convert` would clip these to white.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
