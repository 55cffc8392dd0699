"""DETR, which counts the 80 COCO classes. Only its class outputs are built."""

from pathlib import Path

import numpy as np
from PIL import Image

from gate.classifiers.arrays import Floats, softmax
from gate.classifiers.cache import Cache, Lazy
from gate.classifiers.encoders.base import Encoder
from gate.classifiers.encoders.checkpoints import WEIGHTS, Checkpoint
from gate.classifiers.encoders.store import Recipe, Store
from gate.classifiers.inputs import Picture
from gate.classifiers.runtime.graph import Graph, Weights, read_weights

DETR = Checkpoint(
    "facebook/detr-resnet-50",
    "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    {WEIGHTS: "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81"},
)

_SHORT_SIDE, LONG_SIDE = 560, 930  # Seven tenths of the published size, for half the work.
_STRIDE = 32
_WIDTH = 256
_HEADS = 8
_LAYERS = 6
_BLOCKS = (3, 4, 6, 3)
_EPSILON = 1e-5
_MEAN, _SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def _places(rows: int, columns: int) -> Floats:
    """Sines and cosines of each cell's row, then of its column."""
    periods = 10000 ** (np.arange(_WIDTH // 4) / (_WIDTH // 4))
    grid = (np.indices((rows, columns)) + 1) / np.array([rows, columns])[:, None, None]
    angles = 2 * np.pi * grid.transpose(1, 2, 0)[..., None] / periods
    waves = np.stack([np.sin(angles), np.cos(angles)], axis=-1)
    return waves.reshape(1, rows * columns, _WIDTH).astype(np.float32)


def _backbone(graph: Graph, weights: Weights, x: str) -> str:
    """ResNet-50, with each batch norm folded into its convolution."""

    def conv(x: str, name: str, norm: str, stride: int = 1) -> str:
        kernel = weights(f"{name}.weight")
        scale = weights(f"{norm}.weight") / np.sqrt(weights(f"{norm}.running_var") + _EPSILON)
        bias = weights(f"{norm}.bias") - weights(f"{norm}.running_mean") * scale
        folded = graph.constant(kernel * scale[:, None, None, None]), graph.constant(bias)
        return graph.op("Conv", x, *folded, strides=[stride] * 2, pads=[kernel.shape[-1] // 2] * 4)

    x = graph.op("Relu", conv(x, "conv1", "bn1", 2))
    x = graph.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage, blocks in enumerate(_BLOCKS, 1):
        for block in range(blocks):
            name, stride = f"layer{stage}.{block}", 2 if stage > 1 and not block else 1
            y = graph.op("Relu", conv(x, f"{name}.conv1", f"{name}.bn1"))
            y = graph.op("Relu", conv(y, f"{name}.conv2", f"{name}.bn2", stride))
            if not block:
                x = conv(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
            x = graph.op("Relu", graph.op("Add", x, conv(y, f"{name}.conv3", f"{name}.bn3")))
    return x


def _attend(graph: Graph, name: str, x: str, x_at: str, source: str, source_at: str) -> str:
    """Places are added to queries and keys, and not to values."""
    inputs = (graph.op("Add", x, x_at), graph.op("Add", source, source_at), source)
    projected = [graph.linear(v, f"{name}.{p}_proj") for v, p in zip(inputs, "qkv", strict=True)]
    mixed = graph.op("MultiHeadAttention", *projected, domain="com.microsoft", num_heads=_HEADS)
    x = graph.op("Add", x, graph.linear(mixed, f"{name}.out_proj"))
    return graph.layer_norm(x, f"{name}_layer_norm", _EPSILON)


def _feed_forward(graph: Graph, name: str, x: str) -> str:
    update = graph.linear(graph.op("Relu", graph.linear(x, f"{name}.fc1")), f"{name}.fc2")
    return graph.layer_norm(graph.op("Add", x, update), f"{name}.final_layer_norm", _EPSILON)


def _write_detector(checkpoint: Path, folder: Path) -> None:
    weights = read_weights(checkpoint)
    graph = Graph(weights)
    pixels = graph.input("pixels", [1, 3, "height", "width"])
    places = graph.input("places", [1, "cells", _WIDTH])
    x = _backbone(graph, read_weights(checkpoint, "model.backbone.conv_encoder.model."), pixels)
    x = graph.reshape(graph.conv(x, "model.input_projection"), 1, _WIDTH, -1)
    cells = graph.op("Transpose", x, perm=[0, 2, 1])
    for name in (f"model.encoder.layers.{index}" for index in range(_LAYERS)):
        cells = _attend(graph, f"{name}.self_attn", cells, places, cells, places)
        cells = _feed_forward(graph, name, cells)

    queries = weights("model.query_position_embeddings.weight")[None]
    slots, slots_at = graph.constant(np.zeros_like(queries)), graph.constant(queries)
    for name in (f"model.decoder.layers.{index}" for index in range(_LAYERS)):
        slots = _attend(graph, f"{name}.self_attn", slots, slots_at, slots, slots_at)
        slots = _attend(graph, f"{name}.encoder_attn", slots, slots_at, cells, places)
        slots = _feed_forward(graph, name, slots)
    slots = graph.layer_norm(slots, "model.decoder.layernorm", _EPSILON)
    logits = graph.linear(slots, "class_labels_classifier")
    (folder / "detr.onnx").write_bytes(graph.serialize({"logits": logits}))


class Detector(Encoder):
    recipe = Recipe(DETR, 1, (_write_detector,))

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        recipe = self.recipe
        self._found: Cache[Floats] = Cache(64)
        self._session = Lazy(
            lambda: store.runtime.load(store.prepare(recipe) / "detr.onnx", is_heavy=True)
        )

    def detect_in(self, picture: Picture) -> Floats:
        """`detect`, once for each picture."""
        return self._found.get(picture.digest, lambda: self.detect(picture.decode(LONG_SIDE)))

    def detect(self, image: Image.Image) -> Floats:
        """Class probabilities for each of 100 slots. The last class is "nothing"."""
        scale = min(_SHORT_SIDE / min(image.size), LONG_SIDE / max(image.size))
        columns, rows = (max(round(side * scale / _STRIDE), 1) for side in image.size)
        resized = image.resize((columns * _STRIDE, rows * _STRIDE), Image.Resampling.BILINEAR)
        pixels = ((np.asarray(resized) / 255 - _MEAN) / _SPREAD).astype(np.float32)
        inputs = {"pixels": pixels.transpose(2, 0, 1)[None], "places": _places(rows, columns)}
        return softmax(self._session.get()(**inputs)[0][0])
