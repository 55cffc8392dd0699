"""What a head may ask of an encoder. Another one is a subclass, listed in `registry`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gate.classifiers.arrays import Floats, unit
from gate.classifiers.cache import Lazy
from gate.classifiers.encoders import bert
from gate.classifiers.encoders.grid import PATCHES
from gate.classifiers.encoders.store import Recipe, Store
from gate.classifiers.encoders.vocabulary import Tokens
from gate.classifiers.runtime.graph import Graph, Weights
from gate.classifiers.runtime.session import DeviceArray, Session, to_numpy

Mask = NDArray[np.int32]
T = TypeVar("T")

BATCH = 8

_SENTENCE_TOKENS = 128  # What sentence encoders are trained to embed.


def of_like_length(lengths: Mapping[T, int]) -> Iterator[list[T]]:
    """Batches in which little is padding."""
    batch: list[T] = []
    for item in sorted(lengths, key=lengths.__getitem__):
        if batch and (len(batch) == BATCH or lengths[item] > 1.25 * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


class Encoder:
    """A published model, whose weights are never changed."""

    recipe: ClassVar[Recipe]

    def __init__(self, store: Store) -> None:
        self.runtime = store.runtime


class TextEncoder(Encoder, ABC):
    """The heads share its lower layers, and each tunes its own copy of the upper ones."""

    upper: ClassVar[bert.Layers]
    upper_weights: Weights  # By BERT's names, from `layer.0`.

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._untuned = Lazy(self._load_untuned)

    @abstractmethod
    def tokenize(self, text: str) -> Tokens:
        """Every token of the text, without the start and end marks."""

    def ids(self, text: str) -> Sequence[int]:
        """`tokenize` without the offsets, which may be quicker."""
        return self.tokenize(text).ids

    @abstractmethod
    def embeddings(self, ids: Sequence[int]) -> Floats:
        """The tokens' rows of the input table, which know nothing of their context."""

    @abstractmethod
    def hidden_states(self, batch: Sequence[Sequence[int]]) -> tuple[DeviceArray, Mask]:
        """The lower layers' output. Position 0 is the start mark, so token i is at i + 1."""

    def encode(self, batch: Sequence[Sequence[int]]) -> tuple[Floats, Mask]:
        """`hidden_states`, in the host's memory."""
        hidden, mask = self.hidden_states(batch)
        return to_numpy(hidden), mask

    def meaning(self, text: str) -> Floats:
        """The published model's embedding of a short text, at unit length."""
        hidden, mask = self.hidden_states([self.tokenize(text).ids[:_SENTENCE_TOKENS]])
        embedding: Floats = self.pooled(hidden, mask)[0]
        return embedding

    def pooled(self, hidden: DeviceArray, mask: Mask) -> Floats:
        """`meaning`, of each text that the lower layers have read."""
        tokens = self._untuned.get()(hidden=hidden, mask=mask)[0]
        return unit((tokens * mask[..., None].astype(np.float32)).sum(axis=1))

    def _load_untuned(self) -> Session:
        graph = Graph(self.upper_weights, int8=self.runtime.is_int8)
        tokens = self.upper.on_hidden_states(graph)
        return self.runtime.load(graph.serialize({"tokens": tokens}, half_is_safe=True))


class ImageEncoder(Encoder, ABC):
    """Images, regions of images and phrases in one embedding space."""

    side: ClassVar[int]  # In pixels, of the square that it sees.
    width: ClassVar[int]

    @abstractmethod
    def patch_tokens(self, image: Image.Image) -> DeviceArray:
        """For an RGB image, as (1, PATCHES, width)."""

    @abstractmethod
    def embed(self, phrases: Sequence[str]) -> Floats:
        """At unit length."""

    @abstractmethod
    def pooling_graph(self) -> Graph:
        """An empty graph, with the weights that `pool_regions` needs."""

    @abstractmethod
    def pool_regions(self, graph: Graph, tokens: str, groups: Sequence[str]) -> str:
        """Adds a unit embedding for each row of the groups, which are (regions, patches) weights.

        A row of ones gives the ordinary embedding of the whole image.
        """

    def tokens(self, image: Image.Image) -> Floats:
        """`patch_tokens`, in the host's memory, as (PATCHES, width)."""
        tokens: Floats = to_numpy(self.patch_tokens(image))[0]
        return tokens

    def pool(self, tokens: Floats, regions: Floats) -> Floats:
        """Runs `pool_regions` for one image."""
        pooled: Floats = self._pooling(tokens=tokens[None], regions=regions)[0][0]
        return pooled

    @cached_property
    def _pooling(self) -> Session:
        graph = self.pooling_graph()
        tokens = graph.input("tokens", [1, PATCHES, self.width])
        pooled = self.pool_regions(graph, tokens, [graph.input("regions", ["regions", PATCHES])])
        return self.runtime.load(graph.serialize({"pooled": pooled}))
