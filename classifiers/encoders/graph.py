"""Writes ONNX graphs straight from named weights, so that neither setup nor serving needs torch."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

Weights = Callable[[str], NDArray[Any]]
Shape = Sequence[int | str]

_OPSETS = (helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1))
_IR_VERSION = 9


def read_weights(path: Path, prefix: str = "") -> Weights:
    """Look tensors up by name, reading each only when it is asked for."""
    file = safe_open(path, framework="numpy")
    return lambda name: file.get_tensor(prefix + name)


class Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: Weights) -> None:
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

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(np.array(shape, np.int64)))

    def linear(self, x: str, name: str) -> str:
        return self.affine(x, self._weights(f"{name}.weight"), self._weights(f"{name}.bias"))

    def affine(self, x: str, weight: NDArray[Any], bias: NDArray[Any]) -> str:
        return self.op("Add", self.op("MatMul", x, self.constant(weight.T)), self.constant(bias))

    def conv(self, x: str, name: str, **attributes: Any) -> str:
        weight, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("Conv", x, weight, bias, **attributes)

    def layer_norm(self, x: str, name: str, epsilon: float) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, bias, epsilon=epsilon)

    def attention(self, x: str, projections: Sequence[str], heads: int, mask: str = "") -> str:
        """Self-attention, given the names of its query, key and value projections."""
        inputs = [self.linear(x, name) for name in projections]
        if mask:
            inputs += ["", mask]  # The slot between is for a fused bias.
        return self.op("MultiHeadAttention", *inputs, domain="com.microsoft", num_heads=heads)

    def serialize(self, outputs: Mapping[str, str]) -> bytes:
        nodes = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        declared = [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs
        ]
        graph = helper.make_graph(
            self._nodes + nodes, "graph", self._inputs, declared, self._constants
        )
        model = helper.make_model(graph, opset_imports=_OPSETS, ir_version=_IR_VERSION)
        serialized: bytes = model.SerializeToString()
        return serialized


class Session:
    """A loaded graph. Threads may share it."""

    def __init__(self, model: Path | bytes) -> None:
        options = onnxruntime.SessionOptions()
        # Left to itself the runtime counts the host's cores, not those that this process may use.
        if hasattr(os, "sched_getaffinity"):
            options.intra_op_num_threads = min(len(os.sched_getaffinity(0)), 8)
        # Several sessions share the cores with an event loop: an idle one must not spin.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            model, options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[np.float32]]:
        outputs: list[NDArray[np.float32]] = self._session.run(None, inputs)
        return outputs
