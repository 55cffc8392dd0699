import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from classifiers import images
from classifiers.errors import ImageError, ImageTooLargeError
from tests.support import encode, photo

CAT = images.decode(photo()).resize((150, 100))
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
    assert images.check(photo() + b"a phone's motion clip") is None


def test_unusual_modes_look_like_their_rgb_equal():
    grey = CAT.convert("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    assert distance(images.decode(encode(deep, "PNG")), grey.convert("RGB")) == 0
    assert distance(images.decode(encode(CAT.convert("CMYK"), quality=95)), CAT) < 3
    clear = Image.new("RGBA", (4, 4), (0, 0, 0, 0))
    assert images.decode(encode(clear, "PNG")).getpixel((0, 0)) == (255, 255, 255)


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
