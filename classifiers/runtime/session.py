"""What every back end offers."""

from typing import Any, Protocol

import numpy as np

from gate.classifiers.arrays import Floats

DeviceArray = Any  # It may be on a GPU. A session takes it as it is, and `to_numpy` reads it.


class Session(Protocol):
    """A loaded graph. Threads may share it."""

    def __call__(self, **inputs: DeviceArray) -> list[Floats]: ...

    def on_device(self, **inputs: DeviceArray) -> list[DeviceArray]:
        """The same outputs, left where they were computed."""


def to_numpy(array: DeviceArray) -> Floats:
    return np.asarray(array if isinstance(array, np.ndarray) else array.float().cpu(), np.float32)
