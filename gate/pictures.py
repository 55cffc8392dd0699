"""An image of a request, in whichever form it came."""

import binascii
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes

import pybase64
from PIL import Image

from gate.classifiers import images
from gate.classifiers.errors import ImageError, ImageTooLargeError
from gate.errors import RequestError, RequestTooLargeError

ImageSource = str | os.PathLike[str] | bytes | Image.Image

_URL = re.compile(r"[a-z][a-z0-9+.-]{1,15}://", re.IGNORECASE)
_SIGNATURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|BM.{4}\0{4}|.{4}ftyp(avi|hei|hev|mif1)",
    re.DOTALL,
)
_URL_SAFE = bytes.maketrans(b"-_", b"+/")


class Picture:
    """`name` says where in the request it stands. Content of None is media that we cannot see."""

    def __init__(self, name: str, content: bytes | Image.Image | None, reference: str = "") -> None:
        self.name = name
        self._content = content
        self._reference = reference
        self._digest: bytes | None = None
        self._max_pixels = images.MAX_PIXELS

    @classmethod
    def unseen(cls, name: str, reference: str = "") -> "Picture":
        """Media that is no image file, or that only the upstream can reach."""
        return cls(name, None, f"#{reference}")

    @classmethod
    def from_source(cls, name: str, source: ImageSource) -> "Picture":
        """For callers in this process only: text from the network must never name a file."""
        if isinstance(source, Image.Image):
            return cls(name, source)
        if isinstance(source, bytes | bytearray | memoryview):
            return cls(name, bytes(source))
        if isinstance(source, str) and (source.startswith("data:") or _URL.match(source)):
            return cls.from_text(name, source)
        if not isinstance(source, str | os.PathLike):
            raise RequestError(f"{name} is not a path, bytes or a PIL image.", param=name)
        try:
            return cls(str(source), Path(source).read_bytes())
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise RequestError(f"Cannot read {str(source)[:200]}: {cause}.", param=name) from error

    @classmethod
    def from_text(cls, name: str, text: str) -> "Picture":
        """From a data URL or bare base64. Any other URL is only noted."""
        if _URL.match(text):
            return cls(name, None, text)
        if text[:5].lower() == "data:":
            header, _, text = text.partition(",")
            if header[-7:].lower() != ";base64":
                return cls(name, unquote_to_bytes(text.encode(errors="replace")))
        return cls(name, from_base64(name, text))

    @property
    def is_visible(self) -> bool:
        return self._content is not None

    @property
    def size(self) -> int:
        """In bytes, as it is held."""
        if isinstance(self._content, Image.Image):
            return 4 * self._content.width * self._content.height
        return len(self._content or self._reference)

    @property
    def url(self) -> str | None:
        return self._reference if _URL.match(self._reference) else None

    @property
    def digest(self) -> bytes:
        if self._digest is None:
            if isinstance(self._content, Image.Image):
                pixels = self.decode()
                data = b"pixels %d " % pixels.width + pixels.tobytes()
            else:
                data = self._content or self._reference.encode(errors="replace")
            self._digest = hashlib.sha256(data).digest()
        return self._digest

    @property
    def is_quick_to_check(self) -> bool:
        content = self._content
        return content is None or (isinstance(content, bytes) and images.is_quick_to_check(content))

    def check(self, max_pixels: int) -> None:
        self._max_pixels = max_pixels
        with self._translated_errors():
            if isinstance(self._content, bytes):
                images.check(self._content, max_pixels)
            elif self._content is not None:
                # A copy, since the caller may close or change theirs before the log is written.
                self._content = images.decode(self._content, max_pixels)

    def require_content(self) -> bytes | Image.Image:
        if self._content is None:
            raise RequestError(
                f"{self.name} is a reference, which the gate does not fetch. Send the file, or "
                "see --allow-image-host.",
                code="invalid_image",
                param=self.name,
            )
        return self._content

    def decode(self, side: int = 0) -> Image.Image:
        content = self.require_content()
        with self._translated_errors():
            return images.decode(content, self._max_pixels, side)

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            yield
        except ImageTooLargeError as error:
            raise RequestTooLargeError(
                f"Image {self.name} {error} (--max-pixels).", param=self.name
            ) from error
        except ImageError as error:
            message = f"Image {self.name} {error}."
            raise RequestError(message, code="invalid_image", param=self.name) from error


def looks_like_an_image(content: str | bytes) -> bool:
    """By the first bytes of a file, of its base64 or of its data URL."""
    if isinstance(content, str):
        start = content[:300].rpartition(",")[2].encode(errors="replace")
        try:
            content = from_base64("", b"".join(start.split())[:24])
        except RequestError:
            return False
    return _SIGNATURE.match(content) is not None


def from_base64(name: str, text: str | bytes) -> bytes:
    """Either alphabet, wrapped or not, padded or not. Anything else is an error."""
    with suppress(ValueError):  # As nearly every client sends it.
        return pybase64.b64decode(text, validate=True)
    data = text.encode(errors="replace") if isinstance(text, str) else text
    data = data.translate(_URL_SAFE, b" \t\r\n").rstrip(b"=")
    try:
        return pybase64.b64decode(data + b"=" * (-len(data) % 4), validate=True)
    except binascii.Error:
        message = f"Image {name} is not valid base64. Send a data URL or base64 of the file."
        raise RequestError(message, code="invalid_base64", param=name) from None
