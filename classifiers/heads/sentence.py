"""The sentence head: an embedding in which a few examples are enough to define a request."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from gate.classifiers.arrays import Floats, softmax, unit
from gate.classifiers.cache import Cache, Lazy, digest
from gate.classifiers.encoders.base import TextEncoder, of_like_length
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.passages import plain
from gate.classifiers.heads.tagger import adapted_weights
from gate.classifiers.runtime.graph import Graph, Weights
from gate.classifiers.runtime.pacing import checkpoint
from gate.classifiers.runtime.session import Session

MAX_TOKENS = 96
PROBES = ("sentence", "heading")  # Each tells whether such a text forbids what it is about.


class SentenceHead(Head):
    name = "sentence"
    encoder: ClassVar[type[TextEncoder]] = MiniLM
    scores_requests = False  # Where it does, it is part of the examples' fingerprint.
    train_command = "gate.classifiers.training.commands:sentence"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self._encoder: TextEncoder = loaded.encoder(self.encoder_of(file))
        self._session = Lazy(partial(_load, self._encoder, adapted_weights(self._encoder, file)))
        self._probes = file.tensor("forbids")
        # Everyday requests and instructions, which no category is about.
        self.background = file.tensors["background"].tobytes().decode().split("\n")
        self._known: Cache[Floats] = Cache(4096)

    def embed(self, texts: Sequence[str]) -> Floats:
        """Three embeddings of each text: the tuned one, the published model's, and its sketch.

        The first tells best what is asked, and the others what it is asked about.
        """
        keys = list(map(digest, texts))
        known = self._known.peek_all(keys)
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        ids = {key: self._encoder.ids(plain(text))[:MAX_TOKENS] for key, text in new.items()}
        for batch in of_like_length({key: len(own) + 2 for key, own in ids.items()}):
            hidden, mask = self._encoder.hidden_states([ids[key] for key in batch])
            tokens, focus = self._session.get()(hidden=hidden, mask=mask)
            shares = softmax(np.where(mask, focus[..., 0], -np.inf))
            tuned = unit((tokens * shares[..., None]).sum(axis=1))
            others = self._encoder.pooled(hidden, mask), self.sketch([new[key] for key in batch])
            for key, *rows in zip(batch, tuned, *others, strict=True):
                known[key] = self._known.put(key, np.stack(rows))
        return np.array([known[key] for key in keys], np.float32).reshape(-1, 3, self.width)

    def sketch(self, texts: Sequence[str]) -> Floats:
        """A far rougher embedding, from the input table alone."""
        checkpoint()
        ids = [self._encoder.ids(plain(text)) or [0] for text in texts]
        distinct, places = np.unique(list(chain.from_iterable(ids)), return_inverse=True)
        table = self._encoder.embeddings(distinct.tolist())
        parts = np.split(places, np.cumsum(list(map(len, ids)))[:-1])
        return unit(np.stack([table[part].sum(axis=0) for part in parts]))

    def forbids(self, embeddings: Floats, kind: str) -> NDArray[np.bool_]:
        weights = self._probes[PROBES.index(kind)]
        return np.asarray(embeddings[:, 0] @ weights[:-1] + weights[-1] > 0)

    @property
    def width(self) -> int:
        return self._encoder.upper.width


def _load(encoder: TextEncoder, weights: Weights) -> Session:
    graph = Graph(weights, int8=encoder.runtime.is_int8)
    tokens = encoder.upper.on_hidden_states(graph)
    outputs = {"tokens": tokens, "focus": graph.linear(tokens, "focus")}
    return encoder.runtime.load(graph.serialize(outputs, half_is_safe=True))
