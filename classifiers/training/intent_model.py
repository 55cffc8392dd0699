"""The intent head in torch. Its parameters' names are those that `classifiers.intent` reads."""

from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from classifiers.encoders.graph import Weights, read_weights
from classifiers.encoders.sentence import EPSILON, FROZEN_LAYERS, HEADS, LAYERS, WIDTH
from classifiers.head_file import HeadFile
from classifiers.intent import LABELS, TAGS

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


class IntentModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layer = nn.ModuleList(_Layer() for _ in range(FROZEN_LAYERS, LAYERS))
        self.votes = nn.Linear(WIDTH, len(LABELS))
        self.focus = nn.Linear(WIDTH, len(LABELS))
        self.tags = nn.Linear(WIDTH, len(TAGS))
        self.bias = nn.Parameter(torch.full((len(LABELS),), -2.5))

    @classmethod
    def from_checkpoint(cls, checkpoint: Path) -> Self:
        model = cls()
        for index, layer in enumerate(model.layer, FROZEN_LAYERS):
            _load(layer, read_weights(checkpoint, f"encoder.layer.{index}."))
        return model

    @classmethod
    def from_head(cls, file: HeadFile) -> Self:
        model = cls()
        _load(model, file.tensor)
        return model

    def forward(self, hidden: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Logits for each label, and for each token's tags."""
        x = functional.dropout(hidden, _DROPOUT, self.training)
        for layer in self.layer:
            x = layer(x, mask)
        focus = self.focus(x).masked_fill(~mask[..., None], -torch.inf).softmax(dim=1)
        return (focus * self.votes(x)).sum(dim=1) + self.bias, self.tags(x)


def _load(module: nn.Module, weights: Weights) -> None:
    module.load_state_dict({name: torch.tensor(weights(name)) for name in module.state_dict()})
