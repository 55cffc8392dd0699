"""Multilingual MiniLM. The text heads share its lower layers, and each tunes the upper ones."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load_file, save

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders import bert
from gate.classifiers.encoders.base import Mask, TextEncoder
from gate.classifiers.encoders.checkpoints import TOKENIZER, WEIGHTS, Checkpoint
from gate.classifiers.encoders.store import Recipe, Store
from gate.classifiers.encoders.vocabulary import Tokens, Vocabulary, write_vocabulary
from gate.classifiers.runtime.graph import Graph, Weights, read_weights, write_both
from gate.classifiers.runtime.session import DeviceArray

MINILM = Checkpoint(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    },
)
LOWER = bert.Layers(count=8, width=384, attention_heads=12, epsilon=1e-12)
UPPER = replace(LOWER, count=4)

_UPPER_FILE = "upper.safetensors"
_START, _PAD, _END = 0, 1, 2


def _write_trunk(checkpoint: Path, folder: Path) -> None:
    weights = read_weights(checkpoint)
    write_both(folder, "trunk", weights, lambda graph: _trunk(graph, weights))


def _trunk(graph: Graph, weights: Weights) -> bytes:
    x = graph.input("embeddings", ["batch", "tokens", LOWER.width])
    positions = graph.input("positions", ["tokens"], onnx.TensorProto.INT32)
    mask = bert.mask_input(graph)
    offsets = weights("embeddings.position_embeddings.weight")
    offsets = offsets + weights("embeddings.token_type_embeddings.weight")[0]
    x = graph.op("Add", x, graph.op("Gather", graph.constant(offsets), positions))
    x = graph.layer_norm(x, "embeddings.LayerNorm", LOWER.epsilon)
    x = LOWER.add(graph, x, mask, "encoder.layer")
    return graph.serialize({"hidden": x}, half_is_safe=True)


def _write_embeddings(checkpoint: Path, folder: Path) -> None:
    write_vocabulary(read_weights(checkpoint)("embeddings.word_embeddings.weight"), folder)


def _write_upper(checkpoint: Path, folder: Path) -> None:
    """Numbered from 0, as in the heads."""
    tensors = load_file(checkpoint)
    upper = {
        name.replace(prefix, f"layer.{index}."): value
        for index in range(UPPER.count)
        for name, value in tensors.items()
        if name.startswith(prefix := f"encoder.layer.{LOWER.count + index}.")
    }
    (folder / _UPPER_FILE).write_bytes(save(upper))


class MiniLM(TextEncoder):
    recipe = Recipe(MINILM, 3, (_write_trunk, _write_embeddings, _write_upper))
    upper = UPPER

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        folder = store.prepare(self.recipe)
        self.upper_weights = read_weights(folder / _UPPER_FILE)
        self._trunk = store.load(self.recipe, "trunk")
        self._vocabulary = Vocabulary(folder)

    def tokenize(self, text: str) -> Tokens:
        return self._vocabulary.tokens(text)

    def ids(self, text: str) -> Sequence[int]:
        return self._vocabulary.ids(text)

    def embeddings(self, ids: Sequence[int]) -> Floats:
        return self._vocabulary.embeddings(np.array(ids, np.int64))

    def hidden_states(self, batch: Sequence[Sequence[int]]) -> tuple[DeviceArray, Mask]:
        ids = np.full((len(batch), max(map(len, batch)) + 2), _PAD)
        mask = np.zeros(ids.shape, np.int32)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens) + 2] = [_START, *tokens, _END]
            mask[row, : len(tokens) + 2] = 1
        positions = np.arange(ids.shape[1], dtype=np.int32)
        embeddings = self._vocabulary.embeddings(ids)
        return self._trunk.on_device(embeddings=embeddings, positions=positions, mask=mask)[0], mask
