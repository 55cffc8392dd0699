"""Writes ONNX graphs straight from named weights, so that neither setup nor serving needs torch."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Weights = Callable[[str], NDArray[Any]]
Shape = Sequence[int | str]

HALF_IS_SAFE = "half_is_safe"  # In a graph's metadata: none of its values overflows 16 bits.

_BLOCK = 128
_OPSETS = (helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1))
_IR_VERSION = 9


def read_weights(path: Path, prefix: str = "") -> Weights:
    """Look tensors up by name, reading each only when it is asked for."""
    from safetensors import safe_open  # The benchmark of the stages runs without it.

    file = safe_open(path, framework="numpy")
    return lambda name: file.get_tensor(prefix + name)


def graph_file(folder: Path, name: str, *, int8: bool) -> Path:
    return folder / f"{name}{'.int8' * int8}.onnx"


def write_both(
    folder: Path, name: str, weights: Weights, build: Callable[["Graph"], bytes]
) -> None:
    """In 32-bit floats, and in 8-bit integers."""
    for int8 in (False, True):
        graph_file(folder, name, int8=int8).write_bytes(build(Graph(weights, int8=int8)))


class Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: Weights, *, int8: bool = False) -> None:
        self._int8 = int8
        self._weights = weights
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, shape: Shape, kind: int = onnx.TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: NDArray[Any]) -> str:
        if value.dtype.kind == "f":
            value = value.astype(np.float32)
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def weight(self, name: str) -> str:
        return self.constant(self._weights(name))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def indexes(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.indexes(*shape))

    def times(self, x: str, factor: float) -> str:
        return self.op("Mul", x, self.constant(np.array(factor, np.float32)))

    def split(self, x: str, parts: int) -> list[str]:
        names = [f"n{len(self._nodes)}.{part}" for part in range(parts)]
        self._nodes.append(helper.make_node("Split", [x], names, axis=-1, num_outputs=parts))
        return names

    def linear(self, x: str, name: str) -> str:
        return self.affine(x, self._weights(f"{name}.weight"), self._weights(f"{name}.bias"))

    def affine(self, x: str, weight: NDArray[Any], bias: NDArray[Any]) -> str:
        if self._int8 and min(weight.shape) >= _BLOCK:
            return self._affine_in_int8(x, weight, bias)
        return self.op("Add", self.op("MatMul", x, self.constant(weight.T)), self.constant(bias))

    def _affine_in_int8(self, x: str, weight: NDArray[Any], bias: NDArray[Any]) -> str:
        """Each block of a row has its own scale, in the weights and in the input.

        With one scale for a whole input, SigLIP's few huge values leave nothing of the others, and
        a text's score would depend on what shares its batch.
        """
        outputs, inputs = weight.shape
        blocks = weight.reshape(outputs, -1, _BLOCK)
        scales = np.abs(blocks).max(axis=-1, keepdims=True) / 127 + 1e-12
        levels = (np.rint(blocks / scales) + 128).astype(np.uint8)
        return self.op(
            "MatMulNBits",
            *(x, self.constant(levels), self.constant(scales[..., 0]), "", "", self.constant(bias)),
            domain="com.microsoft",
            K=inputs,
            N=outputs,
            bits=8,
            block_size=_BLOCK,
            accuracy_level=4,
        )

    def conv(self, x: str, name: str, **attributes: Any) -> str:
        weight, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("Conv", x, weight, bias, **attributes)

    def layer_norm(self, x: str, name: str, epsilon: float) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, bias, epsilon=epsilon)

    def attention(self, x: str, projections: Sequence[str], heads: int, mask: str = "") -> str:
        """Self-attention, given the names of its query, key and value projections."""
        weight, bias = (
            np.concatenate([self._weights(f"{name}.{part}") for name in projections])
            for part in ("weight", "bias")
        )
        inputs = self.split(self.affine(x, weight, bias), len(projections))
        if mask:
            inputs += ["", mask]  # The slot between is for a fused bias.
        return self.op("MultiHeadAttention", *inputs, domain="com.microsoft", num_heads=heads)

    def serialize(self, outputs: Mapping[str, str], *, half_is_safe: bool = False) -> bytes:
        nodes = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        declared = [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs
        ]
        graph = helper.make_graph(
            self._nodes + nodes, "graph", self._inputs, declared, self._constants
        )
        model = helper.make_model(graph, opset_imports=_OPSETS, ir_version=_IR_VERSION)
        if half_is_safe:
            helper.set_model_props(model, {HALF_IS_SAFE: "1"})
        serialized: bytes = model.SerializeToString()
        return serialized
