"""Transformer layers as BERT arranges and names them."""

from dataclasses import dataclass

import onnx

from gate.classifiers.runtime.graph import Graph


@dataclass(frozen=True, kw_only=True)
class Layers:
    count: int
    width: int
    attention_heads: int
    epsilon: float

    def on_hidden_states(self, graph: Graph) -> str:
        """As a whole graph, with the inputs `hidden` and `mask`."""
        hidden = graph.input("hidden", ["batch", "tokens", self.width])
        return self.add(graph, hidden, mask_input(graph), "layer")

    def add(self, graph: Graph, x: str, mask: str, prefix: str) -> str:
        for name in (f"{prefix}.{index}" for index in range(self.count)):
            projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
            attended = graph.attention(x, projections, self.attention_heads, mask)
            x = graph.op("Add", x, graph.linear(attended, f"{name}.attention.output.dense"))
            x = graph.layer_norm(x, f"{name}.attention.output.LayerNorm", self.epsilon)
            hidden = graph.op("Gelu", graph.linear(x, f"{name}.intermediate.dense"))
            x = graph.op("Add", x, graph.linear(hidden, f"{name}.output.dense"))
            x = graph.layer_norm(x, f"{name}.output.LayerNorm", self.epsilon)
        return x


def mask_input(graph: Graph) -> str:
    return graph.input("mask", ["batch", "tokens"], onnx.TensorProto.INT32)
