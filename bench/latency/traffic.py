"""Requests of each kind. No prompt, phrase or image file comes twice, unless that is asked for."""

import base64
import io
import itertools
import random
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import skimage.data
from PIL import Image
from sklearn.datasets import load_sample_image

from bench.latency.load import Make
from gate.classifiers.training.data.ordinary import read_ordinary

CHAT, CHECK = "/v1/chat/completions", "/gate/v1/check"
SMALL, LARGE = 200_000, 5_000_000

_SUBJECTS = {"chelsea": "cat", "coffee": "cup", "rocket": "rocket", "flower": "flower"}
_ABSENT = ("pizza", "giraffe", "umbrella", "violin", "tractor", "ladder", "toothbrush")
_ASKS = ("What is next to", "What colour is", "How large is", "Describe", "What is behind")
_PLACES = ("in the middle", "in front", "in this shot", "in view", "shown here", "at the centre")


class Traffic:
    def __init__(self, data: Path | None) -> None:
        """With `data`, questions are the public ones that no head was trained on."""
        self._rng, self._numbers = random.Random(0), itertools.count()
        public = read_ordinary(data / "ordinary", "dev") if data else []
        self._asked = [each.text for each in public if each.topic in ("vqav2", "gqa", "vizwiz")]

    def chat(self, size: int, *, stream: bool = False) -> Make:
        return self.asking(list, fields=b'"stream":%s,' % orjson.dumps(stream), size=size)

    def asking(
        self,
        before: Callable[[], list[dict[str, Any]]],
        text: Callable[[], str] | None = None,
        fields: bytes = b"",
        size: int = SMALL,
    ) -> Make:
        """The messages `before`, then a turn with an image of about `size` bytes, or with none."""
        said, photos = (
            text or self._questions().__next__,
            self._large if size == LARGE else self._small,
        )

        def make() -> tuple[str, list[bytes]]:
            earlier = b"".join(orjson.dumps(message) + b"," for message in before())
            start = b'{"model":"m",%s"messages":[%s{"role":"user","content":[' % (fields, earlier)
            pieces = [start, orjson.dumps({"type": "text", "text": said()})]
            if size:
                pieces.append(b',{"type":"image_url","image_url":{"url":"data:image/jpeg;base64,')
                pieces += [*self._marked(self._rng.choice(photos)[1]), b'"}}']
            return CHAT, [*pieces, b"]}]}"]

        return make

    def cached_chat(self) -> Make:
        request = self.chat(SMALL)()
        return lambda: request

    def locate(self, size: int = SMALL, *, same_photo: bool = False, absent: float = 0.25) -> Make:
        """A share `absent` of the phrases name something that is not there."""
        photos, turns = self._large if size == LARGE else self._small, itertools.count()

        def make() -> tuple[str, list[bytes]]:
            turn = next(turns)
            subject, photo = photos[0] if same_photo else self._rng.choice(photos)
            is_absent = int((turn + 1) * absent) > int(turn * absent)
            noun = self._rng.choice(_ABSENT) if is_absent else subject
            phrase = f"the {noun} in shot {next(self._numbers)}"
            start = b'{"task":"locate","prompt":%s,"images":["' % orjson.dumps(phrase)
            return CHECK, [start, *self._marked(photo, 0 if same_photo else None), b'"]}']

        return make

    def _questions(self) -> Iterator[str]:
        """Each call starts afresh, so each is marked apart from the others' by a number."""
        nouns = (*_SUBJECTS.values(), *_ABSENT)
        while True:
            parts = (self._rng.choice(each) for each in (_ASKS, nouns, _PLACES))
            text = self._rng.choice(self._asked) if self._asked else "{} the {} {}?".format(*parts)
            yield f"{next(self._numbers)}. {text}"

    def _marked(self, rest: bytes, number: int | None = None) -> list[bytes]:
        """A numbered comment makes the file new. Its length lets the two base64 texts be joined."""
        comment = b"%012d" % (next(self._numbers) if number is None else number)
        return [base64.b64encode(b"\xff\xd8\xff\xfe\x00\x0e" + comment), rest]

    @cached_property
    def _small(self) -> list[tuple[str, bytes]]:
        return [self._photo(name, (1280, 960), SMALL) for name in [*_SUBJECTS] * 3]

    @cached_property
    def _large(self) -> list[tuple[str, bytes]]:
        return [self._photo(name, (4032, 3024), LARGE) for name in [*_SUBJECTS][:2]]

    def _photo(self, name: str, size: tuple[int, int], target: int) -> tuple[str, bytes]:
        """A crop of a real photo, enlarged to a camera's size with a sensor's grain."""
        is_sklearn = name == "flower"
        pixels = load_sample_image("flower.jpg") if is_sklearn else getattr(skimage.data, name)()
        left, top = (self._rng.randrange(side // 8) for side in pixels.shape[1::-1])
        enlarged = np.asarray(Image.fromarray(pixels[top:, left:]).resize(size), np.int16)
        grain = np.random.default_rng(left).integers(-7, 8, (*enlarged.shape[:2], 1), np.int16)
        image = Image.fromarray((enlarged + grain).clip(0, 255).astype(np.uint8))
        low, high = 30, 100
        while low < high:
            quality = (low + high) // 2
            low, high = (
                (quality + 1, high) if len(_jpeg(image, quality)) < target else (low, quality)
            )
        return _SUBJECTS[name], base64.b64encode(_jpeg(image, low)[2:])


def _jpeg(image: Image.Image, quality: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()
