import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from gate.classifiers import images
from gate.classifiers.errors import ImageError, ImageTooLargeError
from tests.support import cat, encode

CAT = images.decode(cat()).resize((150, 100))
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "AVIF", "TIFF", "BMP", "HEIF"]


def distance(first, second):
    return np.abs(np.asarray(first, float) - np.asarray(second, float)).mean()


@pytest.mark.parametrize("kind", FORMATS)
def test_a_whole_file_is_read_and_a_truncated_one_is_not(kind):
    data = encode(CAT, kind)
    images.check(data)
    assert distance(images.decode(data), CAT) < 8
    with pytest.raises(ImageError, match="truncated"):
        images.check(data[: len(data) // 2])


def test_bytes_after_the_end_do_no_harm():
    assert images.check(cat() + b"a phone's motion clip") is None


def test_what_is_transparent_looks_white():
    clear = Image.new("RGBA", (4, 4), (0, 0, 0, 0))
    assert images.decode(encode(clear, "PNG")).getpixel((0, 0)) == (255, 255, 255)


def in_mode(image, mode):
    """The image in that mode, and its plain RGB equal."""
    if mode in ("I;16", "I;16B", "I", "F"):
        grey = np.asarray(image.convert("L"))
        kinds = {"I;16": "<u2", "I;16B": ">u2", "I": np.int32, "F": np.float32}
        scaled = grey / 255 if mode == "F" else grey.astype(np.uint16) * 257
        return Image.fromarray(scaled.astype(kinds[mode])), image.convert("L").convert("RGB")
    converted = image.quantize() if mode == "P" else image.convert(mode)
    return converted, converted.convert("RGB")


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *(("JPEG", mode) for mode in ("L", "CMYK")),
        *(("PNG", mode) for mode in ("LA", "P", "RGBA", "I;16")),
        *(("TIFF", mode) for mode in ("CMYK", "I;16B", "I", "F")),
        *((kind, "P") for kind in ("GIF", "BMP")),
        *((kind, "RGBA") for kind in ("WEBP", "AVIF", "HEIF")),
    ],
)
def test_every_format_and_mode_scores_as_its_rgb_equal(gate, kind, mode):
    def absence(image):
        decisions = (gate.check(name, [image], "locate") for name in ("the cat", "the pizza"))
        return [decision.scores["absent_referent"] for decision in decisions]

    image, plain = in_mode(images.decode(cat()), mode)
    data = encode(image, kind, **({} if kind == "TIFF" else {"quality": 95}))
    assert distance(images.decode(data), plain) < 3
    assert absence(data) == pytest.approx(absence(plain), abs=0.05)


@pytest.mark.parametrize(
    ("orientation", "stored_as"),
    list(
        enumerate(
            [
                "FLIP_LEFT_RIGHT",
                "ROTATE_180",
                "FLIP_TOP_BOTTOM",
                "TRANSPOSE",
                "ROTATE_90",
                "TRANSVERSE",
                "ROTATE_270",
            ],
            2,
        )
    ),
)
def test_exif_rotation_is_applied(orientation, stored_as):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = encode(CAT.transpose(Image.Transpose[stored_as]), "PNG", exif=exif)
    assert distance(images.decode(data), CAT) == 0


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = encode(CAT, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(ImageTooLargeError, match="100,000,000 pixels"):
        images.check(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_heic_without_its_extra_names_the_extra(monkeypatch):
    data = encode(CAT, "HEIF")
    monkeypatch.setattr(images, "_formats", lambda: ("JPEG",))
    images.check(data)
    with pytest.raises(ImageError, match="`heic` extra"):
        images.decode(data)
