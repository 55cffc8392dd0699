"""Turns image files into the upright RGB pixels that a person would see."""

import importlib
import importlib.util
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from gate.classifiers.arrays import Floats
from gate.classifiers.errors import ImageError, ImageTooLargeError

MAX_PIXELS = 100_000_000

_HUGE, _STRIP = 8_000_000, 250_000  # Pixels.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "TIFF", "BMP")
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypheim", b"ftypheis", b"ftypmif1")
_USUAL_SEGMENTS, _USUAL_HEADER = 24, 32 << 10
_ENDINGS = {"JPEG": b"\xff\xd9", "MPO": b"\xff\xd9", "PNG": b"IEND\xaeB`\x82", "GIF": b"\x00;"}


def check(data: bytes, max_pixels: int = MAX_PIXELS) -> None:
    """Raise unless the file is a whole image. Only a file that ends oddly is decoded to tell."""
    if data[4:12] in _HEIC_BRANDS and "HEIF" not in _formats():
        return  # The upstream may read it, and most decisions never need its pixels.
    with _open(data, max_pixels) as image:
        ending = _ENDINGS.get(image.format or "")
        # Opening a WebP file has already held its length to its header.
        if image.format != "WEBP" and not (ending and data.endswith(ending)):
            image.draft(None, (64, 64))
            image.load()


def is_quick_to_check(data: bytes) -> bool:
    """Opening a file parses all its metadata, however much, so only a plain JPEG is quick."""
    return _is_a_plain_jpeg(data) and data.endswith(_ENDINGS["JPEG"])


def decode(source: bytes | Image.Image, max_pixels: int = MAX_PIXELS, side: int = 0) -> Image.Image:
    """With `side`, a large image may come at a fraction of its size, but no smaller than that."""
    if isinstance(source, Image.Image):
        with _translated_errors(max_pixels):
            _check_size(source, max_pixels)
            return _plain_rgb(source)
    with _open(source, max_pixels) as image:
        if side:
            image.draft(None, (side, side))
            if image.width * image.height > _HUGE and (factor := min(image.size) // side) > 1:
                return _plain_rgb(_reduced(image, factor))
        return _plain_rgb(image)


def _is_a_plain_jpeg(data: bytes) -> bool:
    at = 2
    for _ in range(_USUAL_SEGMENTS if data.startswith(b"\xff\xd8") else 0):
        if data[at : at + 2] == b"\xff\xda":  # The pixels start here.
            return at <= _USUAL_HEADER
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return False


@cache
def _formats() -> tuple[str, ...]:
    if importlib.util.find_spec("pillow_heif") is None:
        return _FORMATS
    importlib.import_module("pillow_heif").register_heif_opener()
    return (*_FORMATS, "HEIF")


@contextmanager
def _open(data: bytes, max_pixels: int) -> Iterator[Image.Image]:
    if Image.MAX_IMAGE_PIXELS:  # Pillow warns from 89 megapixels on, which may be inside our limit.
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, max_pixels)
    with _translated_errors(max_pixels):
        try:
            image = Image.open(io.BytesIO(data), formats=_formats())
        except UnidentifiedImageError:
            if data[4:12] in _HEIC_BRANDS and "HEIF" not in _formats():
                raise ImageError("is HEIC, which needs the gate's `heic` extra") from None
            known = ", ".join(_formats())
            raise ImageError(f"is not an image ({known}), or its start is truncated") from None
        with image:
            _check_size(image, max_pixels)
            yield image


@contextmanager
def _translated_errors(max_pixels: int) -> Iterator[None]:
    try:
        yield
    except (ImageError, MemoryError):
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise ImageTooLargeError(f"is over the limit of {max_pixels:,} pixels") from error
    except Exception as error:  # Pillow's decoders raise many kinds of error on damaged files.
        raise ImageError(f"is truncated or damaged ({error})") from error


def _check_size(image: Image.Image, max_pixels: int) -> None:
    if image.width * image.height > max_pixels:
        size = f"{image.width} x {image.height}"
        raise ImageTooLargeError(f"is {size}, over the limit of {max_pixels:,} pixels")
    if not image.width * image.height:
        raise ImageError("has no pixels")


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Strip by strip, since each conversion of the whole would be another copy of it."""
    rows, white = factor * max(_STRIP // (factor * image.width), 1), None
    reduced = Image.new("RGB", (-(-image.width // factor), -(-image.height // factor)))
    boxes = [(0, y, image.width, min(y + rows, image.height)) for y in range(0, image.height, rows)]
    if _is_deep(image):
        white = max(_white(image.crop(box)) for box in boxes)
    for box in boxes:
        reduced.paste(_opaque(image.crop(box), white).reduce(factor), (0, box[1] // factor))
    reduced.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    return reduced


def _plain_rgb(image: Image.Image) -> Image.Image:
    return _opaque(ImageOps.exif_transpose(image))


def _opaque(image: Image.Image, white: float | None = None) -> Image.Image:
    if _is_deep(image):  # `convert` would clip these to white.
        levels = _values(image) * (255 / (white or _white(image)))
        image = Image.fromarray(levels.clip(0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _is_deep(image: Image.Image) -> bool:
    return image.mode.startswith(("I", "F"))


def _values(image: Image.Image) -> Floats:
    return np.nan_to_num(np.asarray(image, np.float32), posinf=0)


def _white(image: Image.Image) -> float:
    """A file of 32-bit numbers does not say which range it uses, so the largest one tells."""
    top = 65535 if image.mode.startswith("I;16") else float(_values(image).max())
    return next((each for each in (1, 255, 65535) if top <= each), top)
