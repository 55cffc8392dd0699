"""A text head in torch. Its parameters' names are those that `classifiers.tagger` reads."""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.minilm import EPSILON, FROZEN_LAYERS, HEADS, LAYERS, WIDTH
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.runtime.graph import Weights

_DROPOUT = 0.1


class _AddAndNorm(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.dense = nn.Linear(inputs, WIDTH)
        self.LayerNorm = nn.LayerNorm(WIDTH, EPSILON)

    def forward(self, update: Tensor, x: Tensor) -> Tensor:
        normed: Tensor = self.LayerNorm(x + self.dense(update))
        return normed


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        projections = {name: nn.Linear(WIDTH, WIDTH) for name in ("query", "key", "value")}
        self.attention = nn.ModuleDict(
            {"self": nn.ModuleDict(projections), "output": _AddAndNorm(WIDTH)}
        )
        self.intermediate = nn.ModuleDict({"dense": nn.Linear(WIDTH, 4 * WIDTH)})
        self.output = _AddAndNorm(4 * WIDTH)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            projection(x).unflatten(-1, (HEADS, -1)).transpose(1, 2)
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
    def __init__(self, labels: int, tags: int) -> None:
        super().__init__()
        self.layer = nn.ModuleList(_Layer() for _ in range(FROZEN_LAYERS, LAYERS))
        self.votes = nn.Linear(WIDTH, labels)
        self.focus = nn.Linear(WIDTH, labels)
        self.tags = nn.Linear(WIDTH, tags)
        self.bias = nn.Parameter(torch.full((labels,), -2.5))

    @classmethod
    def from_encoder(cls, upper: Weights, labels: int, tags: int, rank: int = 0) -> Self:
        """With a `rank`, the layers' matrices learn only a change of that rank."""
        model = cls(labels, tags)
        _load(model.layer, lambda name: upper(f"layer.{name}"))
        for module in list(model.layer.modules()) if rank else ():
            if isinstance(module, nn.Linear):
                module.weight.requires_grad_(False)
                change = _LowRankChange(module.out_features, module.in_features, rank)
                parametrize.register_parametrization(module, "weight", change)
        return model

    @classmethod
    def from_head(cls, file: HeadFile) -> Self:
        model = cls(len(file.tensor("bias")), len(file.tensor("tags.bias")))
        _load(model, file.tensor)
        return model

    def tensors(self) -> dict[str, Floats]:
        """What training changed."""
        return {
            name.replace("parametrizations.weight.0", "weight"): value.detach().numpy()
            for name, value in self.named_parameters()
            if value.requires_grad
        }

    def forward(self, hidden: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Logits for each label, and for each token's tags."""
        x = functional.dropout(hidden, _DROPOUT, self.training)
        for layer in self.layer:
            x = layer(x, mask)
        focus = self.focus(x).masked_fill(~mask[..., None], -torch.inf).softmax(dim=1)
        return (focus * self.votes(x)).sum(dim=1) + self.bias, self.tags(x)


def _load(module: nn.Module, weights: Weights) -> None:
    module.load_state_dict({name: torch.tensor(weights(name)) for name in module.state_dict()})
