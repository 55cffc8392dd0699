"""The image encoder's outputs, kept on disk by content so that a second run skips it."""

import hashlib
import os
from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image
from rich.progress import track

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.null_logit.head import NullLogitHead


class FeatureCache:
    def __init__(self, store: Store) -> None:
        self.image_encoder = encoder = NullLogitHead.encoder(store)
        self._folder = store.cache_dir / f"features-{encoder.recipe.checkpoint.digest}"
        self._folder.mkdir(parents=True, exist_ok=True)

    def tokens(self, image: Image.Image) -> Floats:
        key = b"image %d " % image.width + image.tobytes()
        return self._remember(key, lambda: self.image_encoder.tokens(image))

    def phrase(self, text: str) -> Floats:
        key = b"phrase " + text.encode()
        return self._remember(key, lambda: self.image_encoder.embed([text])[0])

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
