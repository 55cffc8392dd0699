"""The null-logit head: one softmax over a photo's patches and "nowhere"."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from classifiers.arrays import Floats, sigmoid, softmax
from classifiers.encoders.checkpoints import SIGLIP
from classifiers.encoders.siglip import GRID, ImageEncoder
from classifiers.head_file import HeadFile
from classifiers.scene import Scene, Vocabulary

PREPROCESSING = 1
_ARTICLE = re.compile(r"^(the|an?) ")
_DOUBT = (0.3, 0.985)  # Between these null shares, a closer look pays for its image pass.
_BLUR = np.exp(-((np.arange(GRID)[:, None] - np.arange(GRID)) ** 2) / 2).astype(np.float32)
_MAX_PHRASE = 400  # Characters; more than fits the text tower.


def query_text(phrase: str) -> str:
    """What the text tower is given for a phrase. It was trained on captions."""
    words = _ARTICLE.sub("", " ".join(phrase[:_MAX_PHRASE].lower().split()))
    return f"a photo of a {words.rstrip('.?!')}."


@dataclass(frozen=True)
class Tile:
    """One of 3 x 3 overlapping tiles, each half the photo's width and height."""

    column: int
    row: int

    def of(self, image: Image.Image) -> Image.Image:
        left, top = self.column * image.width // 4, self.row * image.height // 4
        return image.crop((left, top, left + (image.width + 1) // 2, top + (image.height + 1) // 2))


@dataclass(frozen=True)
class Pointing:
    absence: float  # The null logit's share.
    heatmap: Floats  # The patches' shares, as (rows, columns). They sum to 1 - absence.

    @property
    def peak(self) -> tuple[float, float]:
        """The centre of the strongest area, as shares of the width and the height.

        SigLIP parks a summary of the whole photo in a background patch or two, which can outshine
        a large object. Capping the very highest patches and blurring leaves the object on top.
        """
        capped = np.minimum(self.heatmap, np.sort(self.heatmap, axis=None)[-3])
        return _centre_of_highest(_BLUR @ capped @ _BLUR)

    @property
    def tile_to_check(self) -> Tile | None:
        """In doubt, the tile around the best patch. Closer up, a look-alike shows as one."""
        if not _DOUBT[0] < self.absence < _DOUBT[1]:
            return None
        column, row = (
            min(max(round(4 * share) - 1, 0), 2) for share in _centre_of_highest(self.heatmap)
        )
        return Tile(column, row)

    def after_checking(self, closer: "Pointing") -> "Pointing":
        """The null logit moves to the mean of both views' odds. The heatmap keeps its shape."""
        shares = np.clip([self.absence, closer.absence], 1e-6, 1 - 1e-6)
        absence = float(sigmoid(np.log(shares / (1 - shares)).mean(keepdims=True))[0])
        return Pointing(absence, self.heatmap * ((1 - absence) / (1 - self.absence)))


class NullLogitHead:
    """`classifiers.training.null_logit_model` is the same network in torch, and explains it."""

    def __init__(self, path: Path | None = None) -> None:
        file = HeadFile.read(path, "null_logit", SIGLIP)
        self.fingerprint = file.fingerprint(PREPROCESSING)
        self._tensors = {name: file.tensor(name) for name in file.tensors}
        self.vocabulary = Vocabulary(file.tensor("vocabulary"))

    def view(self, encoder: ImageEncoder, image: Image.Image) -> Scene:
        return Scene.of(image, encoder.tokens(image), encoder, self.vocabulary)

    def point(self, scene: Scene, phrase: Floats) -> Pointing:
        planes = scene.planes(phrase[None], self.vocabulary)[0]
        look = self._linear("look", scene.patches).reshape(GRID, GRID, -1)
        kinds = sigmoid(self._linear("kinds", phrase))

        bodies = _relu(self._conv("bodies", look))
        people = self._conv("people", bodies).ravel()
        summary = [planes.max(axis=(0, 1)), bodies.max(axis=(0, 1)), kinds, scene.quality]
        context = _relu(self._linear("context", np.concatenate(summary)))
        hidden = _relu(self._linear("local", planes) + self._linear("shift", context))
        hidden = hidden + _relu(self._conv("spatial", hidden))
        evidence = self._linear("evidence", hidden).ravel()
        null, evenness = self._linear("whole", np.concatenate([context, hidden.max(axis=(0, 1))]))

        even = sigmoid(evenness)
        heat = (1 - even) * softmax(evidence) + even * softmax(people)
        patch_logits = np.log(heat + 1e-30) + np.logaddexp.reduce(evidence)
        shares = softmax(np.append(patch_logits, null))
        return Pointing(float(shares[-1]), shares[:-1].reshape(GRID, GRID))

    def _linear(self, name: str, x: Floats) -> Floats:
        return x @ self._tensors[f"{name}.weight"].T + self._tensors[f"{name}.bias"]

    def _conv(self, name: str, x: Floats) -> Floats:
        """3 x 3, on (rows, columns, channels)."""
        neighbours = sliding_window_view(np.pad(x, ((1, 1), (1, 1), (0, 0))), (3, 3), axis=(0, 1))
        weight = self._tensors[f"{name}.weight"]
        summed: Floats = neighbours.reshape(GRID, GRID, -1) @ weight.reshape(len(weight), -1).T
        return summed + self._tensors[f"{name}.bias"]


def _centre_of_highest(grid: Floats) -> tuple[float, float]:
    row, column = divmod(int(grid.argmax()), GRID)
    return (column + 0.5) / GRID, (row + 0.5) / GRID


def _relu(x: Floats) -> Floats:
    return np.maximum(x, 0)
