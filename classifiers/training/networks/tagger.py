"""A text head in torch. Its parameters' names are those that `heads.tagger` reads."""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.bert import Layers
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.runtime.graph import Weights

_DROPOUT = 0.1
_ROLE_SCALE = 0.08


class _AddAndNorm(nn.Module):
    def __init__(self, inputs: int, shape: Layers) -> None:
        super().__init__()
        self.dense = nn.Linear(inputs, shape.width)
        self.LayerNorm = nn.LayerNorm(shape.width, shape.epsilon)

    def forward(self, update: Tensor, x: Tensor) -> Tensor:
        normed: Tensor = self.LayerNorm(x + self.dense(update))
        return normed


class _Layer(nn.Module):
    def __init__(self, shape: Layers) -> None:
        super().__init__()
        self._heads = shape.attention_heads
        projections = {
            name: nn.Linear(shape.width, shape.width) for name in ("query", "key", "value")
        }
        self.attention = nn.ModuleDict(
            {"self": nn.ModuleDict(projections), "output": _AddAndNorm(shape.width, shape)}
        )
        self.intermediate = nn.ModuleDict({"dense": nn.Linear(shape.width, 4 * shape.width)})
        self.output = _AddAndNorm(4 * shape.width, shape)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            projection(x).unflatten(-1, (self._heads, -1)).transpose(1, 2)
            for projection in self.attention["self"].children()
        )
        mixed = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        x = self.attention["output"](mixed.transpose(1, 2).flatten(2), x)
        output: Tensor = self.output(functional.gelu(self.intermediate["dense"](x)), x)
        return output


class _LowRankChange(nn.Module):
    def __init__(self, outputs: int, inputs: int, rank: int) -> None:
        super().__init__()
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)

    def forward(self, weight: Tensor) -> Tensor:
        return weight + self.up @ self.down


class TaggerModel(nn.Module):
    def __init__(self, shape: Layers, labels: int, tags: int, roles: int = 0) -> None:
        super().__init__()
        self.roles = nn.Embedding(roles, shape.width, padding_idx=0) if roles else None
        if self.roles:
            self.roles.weight.data *= _ROLE_SCALE
        self.layer = nn.ModuleList(_Layer(shape) for _ in range(shape.count))
        self.votes = nn.Linear(shape.width, labels)
        self.focus = nn.Linear(shape.width, labels)
        self.tags = nn.Linear(shape.width, tags)
        self.bias = nn.Parameter(torch.full((labels,), -2.5))

    @classmethod
    def from_encoder(
        cls, encoder: TextEncoder, labels: int, tags: int, rank: int = 0, roles: int = 0
    ) -> Self:
        """With a `rank`, the layers' matrices learn only a change of that rank."""
        model = cls(encoder.upper, labels, tags, roles)
        _load(model.layer, lambda name: encoder.upper_weights(f"layer.{name}"))
        for module in list(model.layer.modules()) if rank else ():
            if isinstance(module, nn.Linear):
                module.weight.requires_grad_(False)
                change = _LowRankChange(module.out_features, module.in_features, rank)
                parametrize.register_parametrization(module, "weight", change)
        return model

    def start_from(self, file: HeadFile) -> None:
        """Takes what the head has. One with fewer labels gives the first ones."""
        for name, value in self.tensors().items():  # They share the parameters' memory.
            if name in file.tensors:
                value[: len(file.tensors[name])] = file.tensor(name)

    def tensors(self) -> dict[str, Floats]:
        """What training changed."""
        return {
            name.replace("parametrizations.weight.0", "weight"): value.detach().numpy()
            for name, value in self.named_parameters()
            if value.requires_grad
        }

    def forward(
        self, hidden: Tensor, mask: Tensor, roles: Tensor, own: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Logits for each label, and for each token's tags. `own` leaves out the context."""
        x = functional.dropout(hidden, _DROPOUT, self.training)
        if self.roles:
            x = x + self.roles(roles)
        for layer in self.layer:
            x = layer(x, mask)
        focus = self.focus(x).masked_fill(~own[..., None], -torch.inf).softmax(dim=1)
        return (focus * self.votes(x)).sum(dim=1) + self.bias, self.tags(x)


def _load(module: nn.Module, weights: Weights) -> None:
    module.load_state_dict({name: torch.tensor(weights(name)) for name in module.state_dict()})
