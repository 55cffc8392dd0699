"""The null-logit head's answer for one phrase, and the closer look that it may call for."""

import re
from dataclasses import dataclass

import numpy as np
from PIL import Image

from gate.classifiers.arrays import Floats, sigmoid
from gate.classifiers.encoders.grid import GRID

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
    exactly: tuple[float, float] | None = None  # The peak, where more is known than its patch.

    @property
    def peak(self) -> tuple[float, float]:
        """The centre of the strongest area, as shares of the width and the height.

        SigLIP parks a summary of the whole photo in a background patch or two, which can outshine
        a large object. Capping the very highest patches and blurring leaves the object on top.
        """
        if self.exactly:
            return self.exactly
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
        return self.with_absence(absence)

    def with_absence(self, absence: float, within: Floats | None = None) -> "Pointing":
        """The heatmap keeps its shape, in the patches that are `within`."""
        heat = (self.heatmap + np.float32(1e-20)) * (1 if within is None else within)
        return Pointing(absence, heat * np.float32((1 - absence) / heat.sum()), self.exactly)


def _centre_of_highest(grid: Floats) -> tuple[float, float]:
    row, column = divmod(int(grid.argmax()), GRID)
    return (column + 0.5) / GRID, (row + 0.5) / GRID
