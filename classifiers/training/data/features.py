"""SigLIP's outputs, kept on disk by content so that a second training run skips the encoders."""

import hashlib
import os
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from PIL import Image
from rich.progress import track

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.checkpoints import SIGLIP
from gate.classifiers.encoders.siglip import ImageEncoder, PhraseEncoder
from gate.classifiers.encoders.store import Store


class FeatureCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._folder = store.cache_dir / f"features-{SIGLIP.digest}"
        self._folder.mkdir(parents=True, exist_ok=True)

    @cached_property
    def image_encoder(self) -> ImageEncoder:
        return ImageEncoder(self._store)

    @cached_property
    def _phrase_encoder(self) -> PhraseEncoder:
        return PhraseEncoder(self._store)

    def tokens(self, image: Image.Image) -> Floats:
        key = b"image %d " % image.width + image.tobytes()
        return self._remember(key, lambda: self.image_encoder.tokens(image))

    def phrase(self, text: str) -> Floats:
        key = b"phrase " + text.encode()
        return self._remember(key, lambda: self._phrase_encoder.embed([text])[0])

    def phrases(self, texts: Sequence[str]) -> Floats:
        return np.stack([self.phrase(text) for text in track(texts, "Encoding phrases")])

    def _remember(self, key: bytes, compute: Callable[[], Floats]) -> Floats:
        path = self._folder / f"{hashlib.sha256(key).hexdigest()}.npy"
        if not path.exists():
            partial = path.with_suffix(f".{os.getpid()}.npy")
            np.save(partial, compute().astype(np.float16))
            partial.replace(path)
        # Read back even when fresh, so that a first run and a second see the same rounding.
        values: Floats = np.load(path).astype(np.float32)
        return values
