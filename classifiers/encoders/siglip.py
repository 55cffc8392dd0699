"""SigLIP 2: photos, regions of photos and phrases in one embedding space."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from classifiers.arrays import Floats, unit
from classifiers.encoders.checkpoints import SIGLIP, TOKENIZER
from classifiers.encoders.graph import Graph, Session, read_weights
from classifiers.encoders.store import Recipe, Store

SIDE = 224
GRID = 14
PATCHES = GRID * GRID
WIDTH = 768
PHRASE_TOKENS = 64

_LAYERS = 12
_HEADS = 12
_EPSILON = 1e-6


class ImageEncoder:
    def __init__(self, store: Store) -> None:
        folder = store.prepare(RECIPE)
        self._tower = Session(folder / "image.onnx")
        self._pool = Session(folder / "pool.onnx")

    def tokens(self, image: Image.Image) -> Floats:
        """The tower's output for an RGB image, as (patches, width)."""
        resized = image.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
        pixels = np.asarray(resized, np.float32).transpose(2, 0, 1)[None] / 127.5 - 1
        tokens: Floats = self._tower(pixels=pixels)[0][0]
        return tokens

    def pool(self, tokens: Floats, regions: Floats) -> Floats:
        """A unit embedding for each row of `regions`, a (regions, patches) matrix of weights.

        The model's pooling head attends to the region's patches alone, so a row of ones gives the
        ordinary image embedding.
        """
        return unit(self._pool(tokens=tokens, regions=regions)[0])


class PhraseEncoder:
    def __init__(self, store: Store) -> None:
        folder = store.prepare(RECIPE)
        self._tower = Session(folder / "text.onnx")
        self._table = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        # The tower was trained on lower-case text padded to this length, with no attention mask.
        self._tokenizer.enable_truncation(PHRASE_TOKENS)
        self._tokenizer.enable_padding(length=PHRASE_TOKENS, pad_id=0)
        self._tokenizer.encode_special_tokens = True

    def embed(self, phrases: Sequence[str]) -> Floats:
        ids = [self._tokenizer.encode(phrase.lower()).ids for phrase in phrases]
        return unit(self._tower(embeddings=self._table[np.array(ids)].astype(np.float32))[0])


def _mlp(graph: Graph, x: str, norm: str, mlp: str) -> str:
    hidden = graph.linear(graph.layer_norm(x, norm, _EPSILON), f"{mlp}.fc1")
    hidden = graph.op("Gelu", hidden, approximate="tanh")
    return graph.op("Add", x, graph.linear(hidden, f"{mlp}.fc2"))


def _transformer(graph: Graph, x: str) -> str:
    x = graph.op("Add", x, graph.weight("embeddings.position_embedding.weight"))
    for index in range(_LAYERS):
        layer = f"encoder.layers.{index}"
        normed = graph.layer_norm(x, f"{layer}.layer_norm1", _EPSILON)
        attended = graph.attention(normed, [f"{layer}.self_attn.{p}_proj" for p in "qkv"], _HEADS)
        x = graph.op("Add", x, graph.linear(attended, f"{layer}.self_attn.out_proj"))
        x = _mlp(graph, x, f"{layer}.layer_norm2", f"{layer}.mlp")
    return x


def _write_image_tower(checkpoint: Path, folder: Path) -> None:
    graph = Graph(read_weights(checkpoint, "vision_model."))
    pixels = graph.input("pixels", ["batch", 3, SIDE, SIDE])
    x = graph.conv(pixels, "embeddings.patch_embedding", strides=[SIDE // GRID] * 2)
    x = graph.op("Transpose", graph.reshape(x, 0, WIDTH, PATCHES), perm=[0, 2, 1])
    x = graph.layer_norm(_transformer(graph, x), "post_layernorm", _EPSILON)
    (folder / "image.onnx").write_bytes(graph.serialize({"tokens": x}))


def _write_pool(checkpoint: Path, folder: Path) -> None:
    weights = read_weights(checkpoint, "vision_model.head.")
    query_weight, key_weight, value_weight = np.split(weights("attention.in_proj_weight"), 3)
    query_bias, _, value_bias = np.split(weights("attention.in_proj_bias"), 3)
    # The one query is a constant, so it folds into the key projection. The key's bias is the same
    # for every patch, and cancels in the softmax.
    size = WIDTH // _HEADS
    query = (query_weight @ weights("probe").ravel() + query_bias).reshape(_HEADS, size)
    scorer = np.einsum("hs,hsw->wh", query, key_weight.reshape(_HEADS, size, WIDTH)) / size**0.5

    graph = Graph(weights)
    tokens = graph.input("tokens", [PATCHES, WIDTH])
    regions = graph.input("regions", ["regions", PATCHES])
    logits = graph.op("MatMul", tokens, graph.constant(scorer))
    # The floor keeps a region that a head ignores from dividing zero by zero.
    shares = graph.op("Max", graph.op("Softmax", logits, axis=0), graph.constant(np.array(1e-30)))
    values = graph.reshape(graph.affine(tokens, value_weight, value_bias), -1, _HEADS, size)
    weighted = graph.op("Mul", values, graph.reshape(shares, -1, _HEADS, 1))
    sums = graph.op("MatMul", regions, graph.reshape(weighted, -1, WIDTH))
    totals = graph.reshape(graph.op("MatMul", regions, shares), -1, _HEADS, 1)
    means = graph.op("Div", graph.reshape(sums, -1, _HEADS, size), totals)
    x = graph.linear(graph.reshape(means, -1, WIDTH), "attention.out_proj")
    x = _mlp(graph, x, "layernorm", "mlp")
    (folder / "pool.onnx").write_bytes(graph.serialize({"pooled": x}))


def _write_text_tower(checkpoint: Path, folder: Path) -> None:
    graph = Graph(read_weights(checkpoint, "text_model."))
    x = _transformer(graph, graph.input("embeddings", ["batch", PHRASE_TOKENS, WIDTH]))
    x = graph.op("Gather", x, graph.constant(np.array(PHRASE_TOKENS - 1, np.int64)), axis=1)
    x = graph.linear(graph.layer_norm(x, "final_layer_norm", _EPSILON), "head")
    (folder / "text.onnx").write_bytes(graph.serialize({"pooled": x}))


def _write_embeddings(checkpoint: Path, folder: Path) -> None:
    table = read_weights(checkpoint)("text_model.embeddings.token_embedding.weight")
    np.save(folder / "embeddings.npy", table.astype(np.float16))


RECIPE = Recipe(SIGLIP, 1, (_write_image_tower, _write_pool, _write_text_tower, _write_embeddings))
