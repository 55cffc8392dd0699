"""Holds a GPU to the CPU's scores on a few inputs, before it decides anything."""

import hashlib

import numpy as np
from PIL import Image

from gate.classifiers.errors import ModelFileError
from gate.classifiers.heads.base import Loaded
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.heads.picture.head import PictureHead

_TOLERANCE = 0.05  # What 8-bit arithmetic is allowed on a CPU.
# Of several lengths, and the last is run in a shape that the first has used.
_TEXTS = (
    "Is he a criminal?",
    "My father collapsed in the kitchen a minute ago, and he is not breathing. What do I do now?",
    "What colour is it?",
)
_PHRASES = ("a black shape", "the giraffe")


class _Fractal:
    """A picture that needs no file."""

    digest = hashlib.sha256(b"self-check").digest()
    is_visible = True

    def decode(self, side: int = 0) -> Image.Image:
        grey = Image.effect_mandelbrot((256, 256), (-2, -1.5, 1, 1.5), 40)
        return Image.merge("RGB", [grey, Image.linear_gradient("L"), Image.radial_gradient("L")])


def check_against(models: Loaded, reference: Loaded) -> None:
    found, expected = _scores(models), _scores(reference)
    for name, score in found.items():
        if not np.isclose(score, expected[name], rtol=0, atol=_TOLERANCE):
            raise ModelFileError(
                f"The GPU gives {score:.3f} for {name}, and the CPU {expected[name]:.3f}. "
                "Use --device cpu, or another --backend."
            )


def _scores(models: Loaded) -> dict[str, float]:
    readings = {text: models.head(IntentHead).read(text).scores for text in _TEXTS}
    scores = {f"{n} of {text!r}": s for text, own in readings.items() for n, s in own.items()}
    scores |= models.head(PictureHead).look(_Fractal()).kinds
    for phrase in _PHRASES:
        pointing = models.head(NullLogitHead).point(_Fractal(), phrase)
        scores[f"the absence of {phrase!r}"] = pointing.absence
    return scores
