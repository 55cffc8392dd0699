"""The null-logit head: one softmax over a photo's patches and "nowhere"."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from gate.classifiers.arrays import Floats, unit
from gate.classifiers.cache import Cache, Lazy, digest
from gate.classifiers.encoders.base import ImageEncoder
from gate.classifiers.encoders.detr import Detector
from gate.classifiers.encoders.siglip import SigLIP
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.detections import Detections
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.null_logit.graphs import ImageFeatures, Pointer
from gate.classifiers.heads.null_logit.pointing import Pointing, Tile, query_text
from gate.classifiers.heads.null_logit.scene import Vocabulary
from gate.classifiers.inputs import Picture

MAX_PHRASES = 4

_DOUBT = 0.5
_SAME_PART = 0.65  # The centred cosine from which a phrase names a part of the body.
_OWNERS = ("person", "face", "animal")


@dataclass(frozen=True)
class Match:
    """A phrase, in the image that fits it best."""

    phrase: str
    image: int
    pointing: Pointing


class NullLogitHead(Head):
    name = "null_logit"
    encoder: ClassVar[type[ImageEncoder]] = SigLIP
    format_version = 2
    train_command = "gate.classifiers.training.commands:null_logit"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self._encoder: ImageEncoder = loaded.encoder(self.encoder_of(file))
        self.vocabulary = Vocabulary(file.tensor("vocabulary"))
        self.pointer = Lazy(partial(Pointer, file.tensor, self.vocabulary, self._encoder))
        self._phrases: Cache[Floats] = Cache(4096)
        self._features: Cache[ImageFeatures] = Cache(16)  # About 5 MB each.
        self._detections, self._parts = None, None
        if file.header.version > 1:  # Thresholds for an older head were chosen without these.
            self._detections = Detections(loaded.encoder(Detector), file.tensor("countable"))
            self._parts = unit(file.tensor("parts") - self.vocabulary.centre)

    def find(self, picture: Picture, phrase: str, referents: Sequence[str]) -> Match:
        """The encoder reads "the table without a vase" as a table and a vase.

        So before a phrase is called absent, the `referents` that it presupposes are tried.
        """

        def match(words: str) -> Match:
            return Match(words, 0, self.weigh(picture, words))

        whole = match(phrase)
        parts = [w for w in referents[:MAX_PHRASES] if query_text(w) != query_text(phrase)]
        if parts and whole.pointing.absence >= _DOUBT:
            return min(whole, max(map(match, parts), key=absence_of), key=absence_of)
        return whole

    def weigh(self, picture: Picture, phrase: str) -> Pointing:
        """`point`, with all else that bears on whether the thing is there."""
        frame, pointing = self.features(picture).frame, self.point(picture, phrase)
        absence, embedding = pointing.absence, self.embed(phrase)
        if frame.is_blank:
            absence = 1.0
        elif absence >= _DOUBT and self._is_part_of_a_body(embedding):
            # The encoder sees a face and not its nose, so the part is as likely as its owner.
            absence = min(absence, *(self.point(picture, each).absence for each in _OWNERS))
        elif self._detections:
            absence = self._detections.second_opinion(absence, picture, embedding)
        return pointing.with_absence(absence, frame.inside)

    def point(self, picture: Picture, phrase: str) -> Pointing:
        pointer, embedding = self.pointer.get(), self.embed(phrase)
        pointing = pointer.point(self.features(picture), embedding)
        if tile := pointing.tile_to_check:
            return pointing.after_checking(pointer.point(self.features(picture, tile), embedding))
        return pointing

    def embed(self, phrase: str) -> Floats:
        text = query_text(phrase)
        return self._phrases.get(digest(text), lambda: self._encoder.embed([text])[0])

    def features(self, picture: Picture, tile: Tile | None = None) -> ImageFeatures:
        def compute() -> ImageFeatures:
            # Twice the encoder's size, so that the decoder's own scaling leaves no mark.
            image = picture.decode(self._encoder.side * (4 if tile else 2))
            return self.pointer.get().features(tile.of(image) if tile else image)

        return self._features.get((picture.digest, tile), compute)

    def _is_part_of_a_body(self, embedding: Floats) -> bool:
        direction = unit(embedding - self.vocabulary.centre)
        return self._parts is not None and bool((self._parts @ direction).max() >= _SAME_PART)


def absence_of(match: Match) -> float:
    return match.pointing.absence
