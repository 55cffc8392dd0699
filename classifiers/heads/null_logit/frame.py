"""Which of an image's patches have anything in them."""

from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.grid import GRID

_CELLS = 4  # Along each side of a patch. A cell's mean is free of a sensor's noise.
_FLAT = 2  # Levels, of 255.


class Frame(NamedTuple):
    is_blank: bool
    inside: Floats  # (GRID, GRID): 0 in the plain margins, where the encoder parks its summaries.

    @classmethod
    def of(cls, image: Image.Image) -> Self:
        cells = np.asarray(image.resize((GRID * _CELLS,) * 2, Image.Resampling.BOX))
        patches = cells.reshape(GRID, _CELLS, GRID, _CELLS, -1)
        is_busy = np.ptp(patches, axis=(1, 3)).max(axis=-1) > _FLAT
        inside = np.ones((GRID, GRID), np.float32)
        if is_busy.any():
            rows, columns = np.nonzero(is_busy)
            inside[:] = 0
            inside[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] = 1
        return cls(bool(np.ptp(cells, axis=(0, 1)).max() <= _FLAT), inside)
