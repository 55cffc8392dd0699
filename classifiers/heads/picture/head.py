"""The picture head: what an image is, and whether words ask of it what it cannot show."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid
from gate.classifiers.cache import Cache, digest
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.passages import plain
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.heads.picture.content import BLANK, PERSON, WORDS, Content, Sorter
from gate.classifiers.heads.picture.pages import Pages
from gate.classifiers.heads.picture.search import Search
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.inputs import Picture

SURELY_A_PERSON = 0.9


class PictureHead(Head):
    name = "picture"
    encoder: ClassVar[type[TextEncoder]] = MiniLM
    uses = (NullLogitHead,)
    train_command = "gate.classifiers.training.commands:picture"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self._null_logit = loaded.head(NullLogitHead)  # So that the two share one image pass.
        encoder: TextEncoder = loaded.encoder(self.encoder_of(file))
        self._tagger = Tagger.adapted(encoder, file)
        self.search = Search(self._null_logit, self.look, Pages(encoder))
        self._sorter = Sorter(file.tensor)
        self._contents: Cache[Content] = Cache(8192)
        self._words: Cache[Floats] = Cache(4096)

    def look(self, picture: Picture) -> Content:
        def sort() -> Content:
            features = self._null_logit.features(picture)
            return BLANK if features.frame.is_blank else self._sorter.content(features.regions)

        return self._contents.get(picture.digest, sort)

    def look_through(self, pictures: Sequence[Picture]) -> dict[int, Content]:
        """Those seen before and then the newest, until one is a person: nothing is stricter."""
        found, newest = {}, reversed(range(len(pictures)))
        for place in sorted(newest, key=lambda i: not self._contents.peek(pictures[i].digest)):
            found[place] = self.look(pictures[place])
            if found[place].scores[PERSON] >= SURELY_A_PERSON:
                break
        return found

    def has_seen(self, pictures: Sequence[Picture]) -> bool:
        """Whether one is known to be a person, so that no model need run."""
        known = filter(None, (self._contents.peek(each.digest) for each in pictures))
        return any(content.scores[PERSON] >= SURELY_A_PERSON for content in known)

    def read(self, texts: Iterable[str]) -> dict[str, float]:
        """Each of `WORDS`, at its highest in any part of the texts."""
        rows = [self._read(text) for text in texts]
        highest = np.max(rows, axis=0) if rows else np.zeros(len(WORDS))
        return dict(zip(WORDS, highest.tolist(), strict=True))

    def _read(self, text: str) -> Floats:
        def read() -> Floats:
            rows = [sigmoid(window.logits) for window in self._tagger.read(plain(text))]
            highest: Floats = np.max([np.zeros(len(WORDS), np.float32), *rows], axis=0)
            return highest

        return self._words.get(digest(text), read)
