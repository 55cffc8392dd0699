"""The null-logit head as two graphs: one describes a photo, and the other finds a phrase in it.

`training.data.scene` and `training.networks.null_logit` are the same arithmetic, and explain it.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from gate.classifiers.arrays import Floats, checked
from gate.classifiers.encoders.base import ImageEncoder
from gate.classifiers.encoders.grid import GRID, PATCHES
from gate.classifiers.heads.null_logit import scene
from gate.classifiers.heads.null_logit.frame import Frame
from gate.classifiers.heads.null_logit.pointing import Pointing
from gate.classifiers.runtime.graph import Graph, Weights
from gate.classifiers.runtime.session import DeviceArray, to_numpy

_REGIONS = (scene.SCALES - 1) * PATCHES + 1


@dataclass(frozen=True)
class ImageFeatures:
    inputs: dict[str, DeviceArray]
    frame: Frame

    @property
    def regions(self) -> Floats:
        """Unit embeddings: each scale's around each patch, and last the whole photo's."""
        regions: Floats = to_numpy(self.inputs["regions"])[0]
        return regions


class Pointer:
    def __init__(
        self, weights: Weights, vocabulary: scene.Vocabulary, encoder: ImageEncoder
    ) -> None:
        load, self._encoder = encoder.runtime.load, encoder
        self.feature_graph = load(_feature_graph(encoder, vocabulary), is_heavy=True)
        self.phrase_graph = load(
            _phrase_graph(Graph(weights), vocabulary, encoder.width), is_heavy=True
        )

    def features(self, image: Image.Image, tokens: Floats | None = None) -> ImageFeatures:
        batch = self._encoder.patch_tokens(image) if tokens is None else tokens[None]
        regions, odds = self.feature_graph.on_device(tokens=batch)
        quality = scene.quality(image)[None]
        return ImageFeatures(
            {"regions": regions, "odds": odds, "quality": quality}, Frame.of(image)
        )

    def point(self, features: ImageFeatures, phrase: Floats) -> Pointing:
        shares = checked(self.phrase_graph(**features.inputs, phrase=phrase[None])[0][0])
        return Pointing(float(shares[-1]), shares[:-1].reshape(GRID, GRID))


def _feature_graph(encoder: ImageEncoder, vocabulary: scene.Vocabulary) -> bytes:
    graph = encoder.pooling_graph()
    op, constant = graph.op, graph.constant
    tokens = graph.input("tokens", ["batch", PATCHES, encoder.width])
    centred = op("LpNormalization", op("Sub", tokens, op("ReduceMean", tokens, graph.indexes(1))))
    likeness = op("MatMul", centred, op("Transpose", centred, perm=[0, 2, 1]))
    alike = op("Softmax", graph.times(likeness, scene.LIKENESS))
    groups = [constant(scene.WINDOWS), alike, constant(np.ones((1, PATCHES)))]
    regions = encoder.pool_regions(graph, tokens, groups)
    words = (vocabulary.words - vocabulary.centre) * scene.SHARPNESS
    odds = op("Exp", op("MatMul", regions, constant(words.T)))
    return graph.serialize({"regions": regions, "odds": odds})


def _planes(graph: Graph, vocabulary: scene.Vocabulary, regions: str, phrase: str) -> str:
    """(batch, PATCHES, PLANES)"""
    op, constant = graph.op, graph.constant
    odds = graph.input("odds", ["batch", _REGIONS, len(vocabulary.words)])
    centred = op("Sub", phrase, constant(vocabulary.centre))
    closeness = op("MatMul", op("LpNormalization", centred), constant(vocabulary.directions.T))
    apart = op("Sub", constant(np.array(scene.SYNONYM)), closeness)
    rivals = op("Sigmoid", graph.times(apart, scene.RIVALRY))
    lead = op("MatMul", regions, graph.reshape(centred, 0, -1, 1))
    best = op("Log", op("MatMul", odds, graph.reshape(rivals, 0, -1, 1)))
    both = op("Concat", lead, op("Sub", lead, graph.times(best, 1 / scene.SHARPNESS)), axis=1)
    # The whole photo's row stands for every patch.
    rows = np.minimum(np.arange(scene.SCALES * PATCHES), _REGIONS - 1).reshape(-1, PATCHES)
    by_patch = np.concatenate([rows, rows + _REGIONS]).T.ravel().tolist()
    planes = op("Gather", both, graph.indexes(*by_patch), axis=1)
    return graph.times(graph.reshape(planes, 0, PATCHES, scene.PLANES), scene.GAIN)


def _phrase_graph(graph: Graph, vocabulary: scene.Vocabulary, width: int) -> bytes:
    op, linear = graph.op, graph.linear

    def conv(x: str, name: str) -> str:
        grid = graph.reshape(op("Transpose", x, perm=[0, 2, 1]), 0, -1, GRID, GRID)
        flat = graph.reshape(graph.conv(grid, name, pads=[1] * 4), 0, -1, PATCHES)
        return op("Transpose", flat, perm=[0, 2, 1])

    def highest(x: str) -> str:
        return op("ReduceMax", x, graph.indexes(1), keepdims=0)

    regions = graph.input("regions", ["batch", _REGIONS, width])
    phrase = graph.input("phrase", ["batch", width])
    quality = graph.input("quality", ["batch", scene.QUALITIES])
    planes = _planes(graph, vocabulary, regions, phrase)
    patches = op("Gather", regions, graph.indexes(*range(PATCHES)), axis=1)
    bodies = op("Relu", conv(linear(patches, "look"), "bodies"))
    people = graph.reshape(conv(bodies, "people"), 0, PATCHES)
    kinds = op("Sigmoid", linear(phrase, "kinds"))

    summary = op("Concat", highest(planes), highest(bodies), kinds, quality, axis=1)
    context = op("Relu", linear(summary, "context"))
    shift = graph.reshape(linear(context, "shift"), 0, 1, -1)
    hidden = op("Relu", op("Add", linear(planes, "local"), shift))
    hidden = op("Add", hidden, op("Relu", conv(hidden, "spatial")))
    evidence = graph.reshape(linear(hidden, "evidence"), 0, PATCHES)
    null, evenness = graph.split(linear(op("Concat", context, highest(hidden), axis=1), "whole"), 2)

    def share(odds: str, of: str) -> str:
        return op("Mul", op("Sigmoid", odds), of)

    heat = op(
        "Add",
        share(graph.times(evenness, -1), op("Softmax", evidence)),
        share(evenness, op("Softmax", people)),
    )
    absent = op("Sub", null, op("ReduceLogSumExp", evidence, graph.indexes(1)))
    shares = op("Concat", share(graph.times(absent, -1), heat), op("Sigmoid", absent), axis=1)
    return graph.serialize({"shares": shares})
