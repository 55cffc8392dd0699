"""The loaded heads, with bounded caches of their recent results."""

import hashlib
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from cachetools import LRUCache

from gate.classifiers.arrays import Floats, use_one_blas_thread
from gate.classifiers.encoders import detr, siglip
from gate.classifiers.encoders import minilm as sentence
from gate.classifiers.encoders.minilm import SentenceEncoder
from gate.classifiers.encoders.siglip import ImageEncoder, PhraseEncoder
from gate.classifiers.encoders.store import Store
from gate.classifiers.errors import ModelFileError
from gate.classifiers.file_versions import Stamp, stamp
from gate.classifiers.heads.edit.head import EditHead, Need, confidences
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.head import IntentHead, Reading
from gate.classifiers.heads.localizer import LocalizerHead
from gate.classifiers.heads.null_logit.graphs import Pointer, View
from gate.classifiers.heads.null_logit.head import NullLogitHead, Pointing, Tile, query_text
from gate.classifiers.heads.reply.head import ReplyHead, ReplyReading
from gate.classifiers.heads.transcript.head import Rating, Separated, TranscriptHead, pain_evidence
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.runtime.priority import about_to_be_slow, let_heavy_work_give_way
from gate.errors import ModelError
from gate.pictures import Picture
from gate.policies.schema import Head

__all__ = ["Models", "let_heavy_work_give_way", "open_store", "prepare", "use_one_blas_thread"]

T = TypeVar("T")


class _Memo(Generic[T]):
    def __init__(self, size: int, *, is_slow: bool = True) -> None:
        self._is_slow = is_slow
        self._values: LRUCache[Hashable, T] = LRUCache(size)
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            value = self._values.get(key)
        if value is None:
            if self._is_slow:
                about_to_be_slow()
            value = compute()  # Outside the lock: a slow miss must not hold up hits.
            with self._lock:
                self._values[key] = value
        return value


class Models:
    """The text side loads at once. SigLIP and DETR are large, and load when first needed."""

    def __init__(self, store: Store, heads: Mapping[Head, Path]) -> None:
        self.store = store
        self._files = _stamps(heads)
        with _translated_errors():
            self.localizer = LocalizerHead(heads["localizer"]) if "localizer" in heads else None
            self._null_logit = NullLogitHead(heads.get("null_logit"))
            encoder = SentenceEncoder(store)
            self._intent = IntentHead(encoder, heads.get("intent"))
            self._transcript = TranscriptHead(encoder, heads.get("transcript"))
            self._edit = EditHead(encoder, heads.get("edit"))
            self._reply = ReplyHead(encoder, heads.get("reply"))
        self.fingerprints: dict[Head, str] = {
            "intent": self._intent.fingerprint,
            "null_logit": self._null_logit.fingerprint,
            "transcript": self._transcript.fingerprint,
            "edit": self._edit.fingerprint,
            "reply": self._reply.fingerprint,
        }
        if self.localizer:
            self.fingerprints["localizer"] = self.localizer.fingerprint
        self._siglip: tuple[Pointer, PhraseEncoder] | None = None
        self._siglip_lock = threading.Lock()
        self._detector: detr.Detector | None = None
        self._detector_lock = threading.Lock()
        self._detections: _Memo[Floats] = _Memo(64)
        self._ratings: _Memo[list[Rating]] = _Memo(1024)
        self._separated: _Memo[Separated] = _Memo(128)  # Each may be as long as a prompt.
        self._probes: _Memo[Callable[[str], float]] = _Memo(64)
        self._needs: _Memo[tuple[Need, ...]] = _Memo(1024)
        self._readings: _Memo[Reading] = _Memo(4096)
        self._skimmed: _Memo[Reading] = _Memo(4096, is_slow=False)  # The head says when it is.
        self._phrases: _Memo[Floats] = _Memo(4096)
        self._scenes: _Memo[View] = _Memo(16)  # About 5 MB each.

    def are_from(self, heads: Mapping[Head, Path]) -> bool:
        return self._files == _stamps(heads)

    def siglip(self) -> tuple[Pointer, PhraseEncoder]:
        with self._siglip_lock, _translated_errors():
            if self._siglip is None:
                pointer = Pointer(self._null_logit, ImageEncoder(self.store))
                self._siglip = pointer, PhraseEncoder(self.store)
            return self._siglip

    def read(self, text: str) -> Reading:
        return self._readings.get(_digest(text), lambda: self._intent.read(text))

    def skim(self, text: str) -> Reading:
        """`read`, with the screen first."""
        return self._skimmed.get(_digest(text), lambda: self._intent.read(text, screened=True))

    def language(self, text: str) -> str:
        return self._intent.language(text)

    def ratings(self, text: str, terms: Hashable, is_wanted: Callable[[str], bool]) -> list[Rating]:
        """`terms` stands for `is_wanted` in the cache."""
        return self._ratings.get(
            (_digest(text), terms), lambda: self._transcript.ratings(text, is_wanted)
        )

    def transcript(self, message: str) -> str:
        return self._separate(message).speech

    def urgency(self, text: str) -> float:
        return self._separate(text).urgency

    def pain_evidence(self, message: str, speech: str) -> float:
        return pain_evidence([self._separate(text) for text in (message, speech or message)])

    def probe(
        self, evidence: tuple[str, ...], no_evidence: tuple[str, ...]
    ) -> Callable[[str], float]:
        return self._probes.get(
            (evidence, no_evidence), lambda: self._transcript.probe(evidence, no_evidence)
        )

    def needs(self, text: str) -> tuple[Need, ...]:
        return self._needs.get(_digest(text), lambda: self._edit.needs(text))

    def read_reply(self, text: str) -> ReplyReading:
        return self._reply.read(text)

    def is_evidence(self, picture: Picture) -> float:
        return self._reply.is_evidence(self._scene(picture, None).regions[-1])

    def attribute_conflict(self, picture: Picture, thing: str, attribute: str) -> float:
        heatmap = self.point(picture, thing).heatmap
        return self._edit.attribute_conflict(self._scene(picture, None).regions, heatmap, attribute)

    def detect(self, picture: Picture, thing: str, *, exactly: bool = False) -> Floats | None:
        """The detector's confidences, highest first. None for a thing that it does not know."""
        if (name := self._edit.countable_as(self._phrase(thing), exactly=exactly)) is None:
            return None
        with self._detector_lock, _translated_errors():
            detector = self._detector = self._detector or detr.Detector(self.store)
        found = self._detections.get(
            picture.digest, lambda: detector.detect(picture.decode(detr.LONG_SIDE))
        )
        return confidences(found, name)

    def point(self, picture: Picture, phrase: str) -> Pointing:
        pointer, embedding = self.siglip()[0], self._phrase(phrase)
        pointing = pointer.point(self._scene(picture, None), embedding)
        if tile := pointing.tile_to_check:
            closer = pointer.point(self._scene(picture, tile), embedding)
            return pointing.after_checking(closer)
        return pointing

    def _separate(self, text: str) -> Separated:
        return self._separated.get(_digest(text), lambda: self._transcript.separate(text))

    def _phrase(self, phrase: str) -> Floats:
        text = query_text(phrase)
        return self._phrases.get(_digest(text), lambda: self.siglip()[1].embed([text])[0])

    def _scene(self, picture: Picture, tile: Tile | None) -> View:
        def view() -> View:
            # Twice the tower's size, so that the decoder's own scaling leaves no mark.
            image = picture.decode(siglip.SIDE * (4 if tile else 2))
            return self.siglip()[0].view(tile.of(image) if tile else image)

        return self._scenes.get((picture.digest, tile), view)


def open_store(cache_dir: Path | None, models_dir: Path | None, device: str, backend: str) -> Store:
    with _translated_errors():
        return Store.at(cache_dir, models_dir, Runtime.choose(device, backend))


def prepare(heads: Mapping[Head, Path], store: Store) -> None:
    """Check the heads' files and fill the cache of encoders, without loading any model."""
    with _translated_errors():
        for kind in ("intent", "transcript", "edit", "reply"):
            HeadFile.read(heads.get(kind), kind, sentence.RECIPE.checkpoint)
        HeadFile.read(heads.get("null_logit"), "null_logit", siglip.RECIPE.checkpoint)
        if "localizer" in heads:
            LocalizerHead(heads["localizer"])
        for recipe in (sentence.RECIPE, siglip.RECIPE, detr.RECIPE):
            store.prepare(recipe)


def _stamps(heads: Mapping[Head, Path]) -> dict[Head, Stamp]:
    return {name: stamp(path) for name, path in heads.items()}


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except ModelFileError as error:
        raise ModelError(str(error)) from error
