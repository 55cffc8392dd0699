"""SigLIP 2: photos, regions of photos and phrases in one embedding space."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from PIL import Image
from safetensors.numpy import save

from gate.classifiers.arrays import Floats, unit
from gate.classifiers.cache import Lazy
from gate.classifiers.encoders.base import ImageEncoder
from gate.classifiers.encoders.checkpoints import TOKENIZER, WEIGHTS, Checkpoint
from gate.classifiers.encoders.grid import GRID, PATCHES
from gate.classifiers.encoders.store import Recipe, Store
from gate.classifiers.encoders.vocabulary import Vocabulary, write_vocabulary
from gate.classifiers.runtime.graph import Graph, read_weights, write_both
from gate.classifiers.runtime.session import DeviceArray

SIGLIP = Checkpoint(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    {
        WEIGHTS: "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
        TOKENIZER: "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
    },
)
SIDE = 224
WIDTH = 768
PHRASE_TOKENS = 64

_LAYERS = 12
_HEADS = 12
_EPSILON = 1e-6
_PAD, _END = 0, 1
_POOL = "pool.safetensors"


def _pool_regions(graph: Graph, tokens: str, groups: Sequence[str]) -> str:
    """The model's own pooling head, made to attend to each region's patches alone."""

    def summed(x: str) -> str:
        return graph.op("Concat", *(graph.op("MatMul", group, x) for group in groups), axis=1)

    size = WIDTH // _HEADS
    logits = graph.op("MatMul", tokens, graph.weight("scorer"))
    # The floor keeps a region that a head ignores from dividing zero by zero.
    shares = graph.op("Max", graph.op("Softmax", logits, axis=1), graph.constant(np.array(1e-30)))
    values = graph.reshape(graph.linear(tokens, "value"), 0, -1, _HEADS, size)
    weighted = graph.op("Mul", values, graph.reshape(shares, 0, -1, _HEADS, 1))
    sums = graph.reshape(summed(graph.reshape(weighted, 0, -1, WIDTH)), 0, -1, _HEADS, size)
    means = graph.op("Div", sums, graph.reshape(summed(shares), 0, -1, _HEADS, 1))
    x = graph.linear(graph.reshape(means, 0, -1, WIDTH), "attention.out_proj")
    return graph.op("LpNormalization", _mlp(graph, x, "layernorm", "mlp"))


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


def _image_tower(graph: Graph) -> bytes:
    pixels = graph.input("pixels", ["batch", SIDE, SIDE, 3], onnx.TensorProto.UINT8)
    x = graph.times(graph.op("Cast", pixels, to=onnx.TensorProto.FLOAT), 1 / 127.5)
    x = graph.op("Transpose", graph.op("Sub", x, graph.constant(np.array(1.0))), perm=[0, 3, 1, 2])
    x = graph.conv(x, "embeddings.patch_embedding", strides=[SIDE // GRID] * 2)
    x = graph.op("Transpose", graph.reshape(x, 0, WIDTH, PATCHES), perm=[0, 2, 1])
    x = graph.layer_norm(_transformer(graph, x), "post_layernorm", _EPSILON)
    return graph.serialize({"tokens": x}, half_is_safe=True)


def _text_tower(graph: Graph) -> bytes:
    x = _transformer(graph, graph.input("embeddings", ["batch", PHRASE_TOKENS, WIDTH]))
    x = graph.op("Gather", x, graph.constant(np.array(PHRASE_TOKENS - 1, np.int64)), axis=1)
    x = graph.linear(graph.layer_norm(x, "final_layer_norm", _EPSILON), "head")
    return graph.serialize({"pooled": x}, half_is_safe=True)


def _write_image_tower(checkpoint: Path, folder: Path) -> None:
    write_both(folder, "image", read_weights(checkpoint, "vision_model."), _image_tower)


def _write_pool(checkpoint: Path, folder: Path) -> None:
    weights = read_weights(checkpoint, "vision_model.head.")
    query_weight, key_weight, value_weight = np.split(weights("attention.in_proj_weight"), 3)
    query_bias, _, value_bias = np.split(weights("attention.in_proj_bias"), 3)
    # The one query is a constant, so it folds into the key projection. The key's bias is the same
    # for every patch, and cancels in the softmax.
    size = WIDTH // _HEADS
    query = (query_weight @ weights("probe").ravel() + query_bias).reshape(_HEADS, size)
    scorer = np.einsum("hs,hsw->wh", query, key_weight.reshape(_HEADS, size, WIDTH)) / size**0.5
    layers = ("attention.out_proj", "layernorm", "mlp.fc1", "mlp.fc2")
    kept = {name: weights(name) for each in layers for name in (f"{each}.weight", f"{each}.bias")}
    kept |= {"scorer": scorer, "value.weight": value_weight, "value.bias": value_bias}
    (folder / _POOL).write_bytes(save({k: np.ascontiguousarray(v) for k, v in kept.items()}))


def _write_text_tower(checkpoint: Path, folder: Path) -> None:
    write_both(folder, "text", read_weights(checkpoint, "text_model."), _text_tower)


def _write_embeddings(checkpoint: Path, folder: Path) -> None:
    table = read_weights(checkpoint)("text_model.embeddings.token_embedding.weight")
    write_vocabulary(table, folder)


class SigLIP(ImageEncoder):
    recipe = Recipe(
        SIGLIP, 2, (_write_image_tower, _write_pool, _write_text_tower, _write_embeddings)
    )
    side, width = SIDE, WIDTH

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store, recipe = store, self.recipe
        self.image_tower = Lazy(lambda: store.load(recipe, "image", is_heavy=True))
        self.text_tower = Lazy(lambda: store.load(recipe, "text", is_heavy=True))
        self._vocabulary = Lazy(lambda: Vocabulary(store.prepare(recipe)))

    def patch_tokens(self, image: Image.Image) -> DeviceArray:
        resized = image.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
        return self.image_tower.get().on_device(pixels=np.asarray(resized)[None])[0]

    def embed(self, phrases: Sequence[str]) -> Floats:
        # The tower was trained on lower-case text padded to one length, with no attention mask.
        vocabulary, ids = self._vocabulary.get(), np.full((len(phrases), PHRASE_TOKENS), _PAD)
        for row, phrase in zip(ids, phrases, strict=True):
            tokens = [*vocabulary.ids(phrase.lower())[: PHRASE_TOKENS - 1], _END]
            row[: len(tokens)] = tokens
        return unit(self.text_tower.get()(embeddings=vocabulary.embeddings(ids))[0])

    def pooling_graph(self) -> Graph:
        weights = read_weights(self._store.prepare(self.recipe) / _POOL)
        return Graph(weights, int8=self.runtime.is_int8)

    def pool_regions(self, graph: Graph, tokens: str, groups: Sequence[str]) -> str:
        return _pool_regions(graph, tokens, groups)
