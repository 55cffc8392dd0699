"""The loaded heads, with bounded caches of their recent results."""

import hashlib
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from cachetools import LRUCache

from classifiers.arrays import Floats, use_one_blas_thread
from classifiers.encoders import sentence, siglip
from classifiers.encoders.sentence import SentenceEncoder
from classifiers.encoders.siglip import ImageEncoder, PhraseEncoder
from classifiers.encoders.store import Store
from classifiers.errors import ModelFileError
from classifiers.head_file import HeadFile
from classifiers.intent import IntentHead, Reading
from classifiers.localizer import LocalizerHead
from classifiers.null_logit import NullLogitHead, Pointing, Tile, query_text
from classifiers.scene import Scene
from gate.errors import ModelError
from gate.pictures import Picture
from policies.schema import Head

__all__ = ["Models", "prepare", "use_one_blas_thread"]

T = TypeVar("T")


class _Memo(Generic[T]):
    def __init__(self, size: int) -> None:
        self._values: LRUCache[Hashable, T] = LRUCache(size)
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            value = self._values.get(key)
        if value is None:
            value = compute()  # Outside the lock: a slow miss must not hold up hits.
            with self._lock:
                self._values[key] = value
        return value


class Models:
    """The text side loads at once. SigLIP is large, and loads when it is first needed."""

    def __init__(self, store: Store, heads: Mapping[Head, Path]) -> None:
        self._store = store
        with _translated_errors():
            self.localizer = LocalizerHead(heads["localizer"]) if "localizer" in heads else None
            self._null_logit = NullLogitHead(heads.get("null_logit"))
            self._intent = IntentHead(SentenceEncoder(store), heads.get("intent"))
        self.fingerprints: dict[Head, str] = {
            "intent": self._intent.fingerprint,
            "null_logit": self._null_logit.fingerprint,
        }
        if self.localizer:
            self.fingerprints["localizer"] = self.localizer.fingerprint
        self._siglip: tuple[ImageEncoder, PhraseEncoder] | None = None
        self._siglip_lock = threading.Lock()
        self._readings: _Memo[Reading] = _Memo(4096)
        self._phrases: _Memo[Floats] = _Memo(4096)
        self._scenes: _Memo[Scene] = _Memo(24)  # About 5 MB each.

    def siglip(self) -> tuple[ImageEncoder, PhraseEncoder]:
        with self._siglip_lock, _translated_errors():
            if self._siglip is None:
                self._siglip = ImageEncoder(self._store), PhraseEncoder(self._store)
            return self._siglip

    def read(self, text: str) -> Reading:
        return self._readings.get(_digest(text), lambda: self._intent.read(text))

    def point(self, picture: Picture, phrase: str) -> Pointing:
        _, encoder = self.siglip()
        text = query_text(phrase)
        embedding = self._phrases.get(_digest(text), lambda: encoder.embed([text])[0])
        pointing = self._null_logit.point(self._scene(picture, None), embedding)
        if tile := pointing.tile_to_check:
            closer = self._null_logit.point(self._scene(picture, tile), embedding)
            return pointing.after_checking(closer)
        return pointing

    def _scene(self, picture: Picture, tile: Tile | None) -> Scene:
        def view() -> Scene:
            image = picture.decode()
            return self._null_logit.view(self.siglip()[0], tile.of(image) if tile else image)

        return self._scenes.get((picture.digest, tile), view)


def prepare(heads: Mapping[Head, Path], cache_dir: Path | None, models_dir: Path | None) -> None:
    """Check the heads' files and fill the cache of encoders, without loading any model."""
    store = Store.at(cache_dir, models_dir)
    with _translated_errors():
        HeadFile.read(heads.get("intent"), "intent", sentence.RECIPE.checkpoint)
        HeadFile.read(heads.get("null_logit"), "null_logit", siglip.RECIPE.checkpoint)
        if "localizer" in heads:
            LocalizerHead(heads["localizer"])
        store.prepare(sentence.RECIPE)
        store.prepare(siglip.RECIPE)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except ModelFileError as error:
        raise ModelError(str(error)) from error
