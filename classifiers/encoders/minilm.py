"""Multilingual MiniLM. The text heads share its lower layers, and each tunes the upper ones."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from gate.classifiers.arrays import Floats, unit
from gate.classifiers.encoders.checkpoints import MINILM
from gate.classifiers.encoders.store import Recipe, Store
from gate.classifiers.encoders.vocabulary import Tokens, Vocabulary, write_vocabulary
from gate.classifiers.runtime.backends import Held, LazySession, Session, fetch
from gate.classifiers.runtime.graph import Graph, Weights, read_weights, write_both

WIDTH = 384
HEADS = 12
LAYERS = 12
FROZEN_LAYERS = 8
EPSILON = 1e-12

_UPPER = "upper.safetensors"
_MAX_TOKENS = 128  # What the model was trained to embed.
_START, _PAD, _END = 0, 1, 2


class SentenceEncoder:
    def __init__(self, store: Store) -> None:
        folder = store.prepare(RECIPE)
        self.runtime = store.runtime
        self.upper_weights = read_weights(folder / _UPPER)
        self._trunk = store.load(RECIPE, "trunk")
        self._vocabulary = Vocabulary(folder)
        self._untuned = LazySession(self._build_untuned)

    def tokenize(self, text: str) -> Tokens:
        """Every token of the text, without the start and end marks."""
        return self._vocabulary.tokens(text)

    def embeddings(self, ids: Sequence[int]) -> Floats:
        """The tokens' rows of the input table, which know nothing of their context."""
        return self._vocabulary.embeddings(np.array(ids, np.int64))

    def encode(self, batch: Sequence[Sequence[int]]) -> tuple[Floats, NDArray[np.int32]]:
        """Hidden states and their mask. Position 0 is the start mark, so token i is at i + 1."""
        hidden, mask = self.held(batch)
        return fetch(hidden), mask

    def held(self, batch: Sequence[Sequence[int]]) -> tuple[Held, NDArray[np.int32]]:
        ids = np.full((len(batch), max(map(len, batch)) + 2), _PAD)
        mask = np.zeros(ids.shape, np.int32)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens) + 2] = [_START, *tokens, _END]
            mask[row, : len(tokens) + 2] = 1
        positions = np.arange(ids.shape[1], dtype=np.int32)
        embeddings = self._vocabulary.embeddings(ids)
        return self._trunk.held(embeddings=embeddings, positions=positions, mask=mask)[0], mask

    def meaning(self, text: str) -> Floats:
        """The published model's embedding of a short text, at unit length."""
        hidden, mask = self.held([self.tokenize(text).ids[:_MAX_TOKENS]])
        return unit(self._untuned(hidden=hidden, mask=mask)[0][0].mean(axis=0))

    def _build_untuned(self) -> Session:
        graph = Graph(self.upper_weights, int8=self.runtime.is_int8)
        x = upper_layers(
            graph, graph.input("hidden", ["batch", "tokens", WIDTH]), mask_input(graph)
        )
        return self.runtime.load(graph.serialize({"tokens": x}, half_is_safe=True))


def mask_input(graph: Graph) -> str:
    return graph.input("mask", ["batch", "tokens"], onnx.TensorProto.INT32)


def upper_layers(graph: Graph, x: str, mask: str) -> str:
    for index in range(LAYERS - FROZEN_LAYERS):
        x = _layer(graph, x, mask, f"layer.{index}")
    return x


def _layer(graph: Graph, x: str, mask: str, name: str) -> str:
    projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
    attended = graph.attention(x, projections, HEADS, mask)
    x = graph.op("Add", x, graph.linear(attended, f"{name}.attention.output.dense"))
    x = graph.layer_norm(x, f"{name}.attention.output.LayerNorm", EPSILON)
    hidden = graph.op("Gelu", graph.linear(x, f"{name}.intermediate.dense"))
    x = graph.op("Add", x, graph.linear(hidden, f"{name}.output.dense"))
    return graph.layer_norm(x, f"{name}.output.LayerNorm", EPSILON)


def _write_trunk(checkpoint: Path, folder: Path) -> None:
    weights = read_weights(checkpoint)
    write_both(folder, "trunk", weights, lambda graph: _trunk(graph, weights))


def _trunk(graph: Graph, weights: Weights) -> bytes:
    x = graph.input("embeddings", ["batch", "tokens", WIDTH])
    positions = graph.input("positions", ["tokens"], onnx.TensorProto.INT32)
    mask = mask_input(graph)
    offsets = weights("embeddings.position_embeddings.weight")
    offsets = offsets + weights("embeddings.token_type_embeddings.weight")[0]
    x = graph.op("Add", x, graph.op("Gather", graph.constant(offsets), positions))
    x = graph.layer_norm(x, "embeddings.LayerNorm", EPSILON)
    for index in range(FROZEN_LAYERS):
        x = _layer(graph, x, mask, f"encoder.layer.{index}")
    return graph.serialize({"hidden": x}, half_is_safe=True)


def _write_embeddings(checkpoint: Path, folder: Path) -> None:
    write_vocabulary(read_weights(checkpoint)("embeddings.word_embeddings.weight"), folder)


def _write_upper(checkpoint: Path, folder: Path) -> None:
    """Numbered from 0, as in the heads."""
    tensors = load_file(checkpoint)
    upper = {
        name.replace(prefix, f"layer.{index}."): value
        for index in range(LAYERS - FROZEN_LAYERS)
        for name, value in tensors.items()
        if name.startswith(prefix := f"encoder.layer.{FROZEN_LAYERS + index}.")
    }
    (folder / _UPPER).write_bytes(save(upper))


RECIPE = Recipe(MINILM, 3, (_write_trunk, _write_embeddings, _write_upper))
