"""Turns a graph into PyTorch calls, so that each network is defined once for every back end."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor
from torch.nn import functional

from gate.classifiers.runtime.graph import HALF_IS_SAFE

_LARGE = 1 << 18  # Weights. Such a layer is run in half precision even where the rest is not.
_MASKED = -1e4  # Finite, so that a row of padding alone gives no NaN.


def _attention(
    q: Tensor, k: Tensor, v: Tensor, _: None = None, mask: Tensor | None = None, *, num_heads: int
) -> Tensor:
    heads = (torch.unflatten(each, -1, (num_heads, -1)).transpose(1, 2) for each in (q, k, v))
    bias = None if mask is None else (mask == 0)[:, None, None].to(q.dtype) * _MASKED
    mixed = functional.scaled_dot_product_attention(next(heads), next(heads), next(heads), bias)
    return mixed.transpose(1, 2).flatten(2)


def _linear(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return functional.linear(x.to(weight.dtype), weight, bias).to(x.dtype)


def _gather(x: Tensor, places: Tensor, axis: int = 0) -> Tensor:
    taken = x.index_select(axis, places.flatten())
    return taken if places.dim() else taken.squeeze(axis)


_OPERATORS: dict[str, Callable[..., Any]] = {
    "Add": torch.add,
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Conv": lambda x, w, b, strides=1, pads=(0, 0): functional.conv2d(x, w, b, strides, pads[:2]),
    "Div": torch.div,
    "Exp": torch.exp,
    "Gather": _gather,
    "Gelu": functional.gelu,
    "Identity": lambda x: x,
    "LayerNormalization": lambda x, w, b, epsilon: functional.layer_norm(x, w.shape, w, b, epsilon),
    "Linear": _linear,
    "Log": torch.log,
    "LpNormalization": lambda x: functional.normalize(x, dim=-1),
    "MatMul": torch.matmul,
    "Max": torch.maximum,
    "MaxPool": lambda x, kernel_shape, strides, pads: functional.max_pool2d(
        x, kernel_shape, strides, pads[:2]
    ),
    "Mul": torch.mul,
    "MultiHeadAttention": _attention,
    "ReduceLogSumExp": lambda x, axes: x.logsumexp(axes, keepdim=True),
    "ReduceMax": lambda x, axes, keepdims: x.amax(axes, bool(keepdims)),
    "ReduceMean": lambda x, axes: x.mean(axes, keepdim=True),
    "Relu": torch.relu,
    "Reshape": lambda x, shape: x.reshape([size or x.shape[i] for i, size in enumerate(shape)]),
    "Sigmoid": torch.sigmoid,
    "Softmax": lambda x, axis=-1: x.softmax(axis),
    "Split": lambda x, axis, num_outputs: x.chunk(num_outputs, axis),
    "Sub": torch.sub,
    "Transpose": lambda x, perm: x.permute(perm),
}
# Their second input is a shape or axes. Reading it from a GPU would stop a capture.
_TAKE_A_LIST = ("ReduceLogSumExp", "ReduceMax", "ReduceMean", "Reshape")


@dataclass(frozen=True)
class _Step:
    run: Callable[..., Any]
    inputs: Sequence[str]
    outputs: Sequence[str]
    options: Mapping[str, Any]


class TorchGraph:
    def __init__(self, model: onnx.ModelProto, device: str, *, half: bool) -> None:
        graph = model.graph
        is_safe = any(entry.key == HALF_IS_SAFE for entry in model.metadata_props)
        self.dtype = torch.float16 if half and is_safe else torch.float32
        self.dimensions = {
            each.name: [size.dim_param for size in each.type.tensor_type.shape.dim]
            for each in graph.input
        }
        self._outputs = [each.name for each in graph.output]
        constants = {c.name: torch.tensor(numpy_helper.to_array(c)) for c in graph.initializer}
        self._constants: dict[str, Any] = {"": None}
        self._steps = []
        for kind, inputs, node in _with_linear_layers(graph.node, constants):
            is_large = half and kind == "Linear" and constants[inputs[1]].numel() >= _LARGE
            for name in constants.keys() & inputs:
                value, dtype = constants[name], torch.float16 if is_large else self.dtype
                if kind in _TAKE_A_LIST and name == inputs[1]:
                    self._constants[name] = value.tolist()
                else:
                    value = (
                        value.T.contiguous() if (kind, name) == ("Linear", inputs[-2]) else value
                    )
                    dtype = dtype if value.is_floating_point() else value.dtype
                    self._constants[name] = value.to(device, dtype)
            options = {each.name: _value(each) for each in node.attribute}
            run = self._cast if kind == "Cast" else _OPERATORS[kind]
            self._steps.append(_Step(run, inputs, list(node.output), options))
        self._last_use = {name: step for step in self._steps for name in step.inputs}

    def __call__(self, inputs: Mapping[str, Tensor]) -> list[Tensor]:
        values = self._constants | {
            name: self._cast(x) if x.is_floating_point() else x for name, x in inputs.items()
        }
        for step in self._steps:
            made = step.run(*(values[name] for name in step.inputs), **step.options)
            values.update(zip(step.outputs, made if len(step.outputs) > 1 else [made], strict=True))
            for name in step.inputs:
                if self._last_use[name] is step:
                    values.pop(name, None)
        return [values[name] for name in self._outputs]

    def _cast(self, x: Tensor, to: int = 0) -> Tensor:
        return x.to(self.dtype)


def _with_linear_layers(
    nodes: Sequence[onnx.NodeProto], constants: Mapping[str, Tensor]
) -> list[tuple[str, list[str], onnx.NodeProto]]:
    """A product with a weight and the addition of its bias become one kernel."""
    steps: list[tuple[str, list[str], onnx.NodeProto]] = []
    for node in nodes:
        kind, inputs = node.op_type, list(node.input)
        if kind == "Add" and steps and steps[-1][0] == "MatMul":
            _, (x, weight), product = steps[-1]
            if product.output[0] == inputs[0] and {weight, inputs[1]} <= constants.keys():
                steps.pop()
                kind, inputs = "Linear", [x, weight, inputs[1]]
        steps.append((kind, inputs, node))
    return steps


def _value(attribute: onnx.AttributeProto) -> Any:
    value = helper.get_attribute_value(attribute)
    return value.decode() if isinstance(value, bytes) else value
