"""One epoch at a time of gradient descent on a text head."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from rich.progress import track
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.heads.intent.passages import clipped
from gate.classifiers.heads.tagger import encode_each
from gate.classifiers.text.windows import WINDOW
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.networks.tagger import TaggerModel

# The factor and the offset that serving applies to each of an example's logits.
Blend = Callable[[Example], tuple[Floats, Floats]]

_BATCH = 32
_WARM_UP = 0.05
_TAG_WEIGHT = 0.3
_UNKNOWN = -1.0


@dataclass(frozen=True)
class _Encoded:
    position: int
    example: Example
    ids: tuple[int, ...]
    context: Sequence[tuple[int, tuple[int, ...]]]
    labels: Floats
    tags: Floats  # (tokens, tags)

    @property
    def roles(self) -> list[int]:
        own = [self.example.role.value] * (len(self.ids) + 2)
        return own + [role for role, ids in self.context for _ in ids]


class Trainer:
    """With a `blend`, the loss is on the blended logits, so the layers can outvote the n-grams."""

    def __init__(
        self,
        model: TaggerModel,
        encoder: TextEncoder,
        rng: random.Random,
        *,
        labels: Sequence[str],
        tags: Sequence[str],
        rate: float,
        output_rate: float,
        blend: Blend | None = None,
        weights: Mapping[str, float] | None = None,
    ) -> None:
        self._model, self._encoder, self._rng, self._blend = model, encoder, rng, blend
        self._labels, self._tags = labels, tags
        self._weights = torch.tensor([(weights or {}).get(name, 1.0) for name in labels])
        outputs = [p for name, p in model.named_parameters() if not name.startswith("layer.")]
        groups = [{"params": list(model.layer.parameters())}, {"params": outputs}]
        self._optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
        self._rates = (rate, output_rate)
        self._hidden: dict[tuple[int, ...], Tensor] = {}  # The frozen layers' output for each text.

    def run_epoch(self, examples: Sequence[Example], epoch: int, epochs: int) -> Floats:
        """Returns each example's loss on its labels, from just before it was learned."""
        batches = list(self._batches(self._encode_all(examples)))
        self._rng.shuffle(batches)
        self._model.train()
        losses = np.zeros(len(examples), np.float32)
        for step, batch in enumerate(track(batches, f"Epoch {epoch + 1} of {epochs}")):
            progress = (epoch + (step + 0.5) / len(batches)) / epochs
            scale = min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
                group["lr"] = rate * scale
            self._optimizer.zero_grad()
            on_labels, on_tags = self._losses(batch)
            torch.autograd.backward((on_labels + _TAG_WEIGHT * on_tags).mean())
            torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
            self._optimizer.step()
            losses[[each.position for each in batch]] = on_labels.detach().numpy()
        return losses

    def logits(self, examples: Sequence[Example]) -> Floats:
        found = np.zeros((len(examples), len(self._labels)), np.float32)
        self._model.eval()
        with torch.no_grad():
            for batch in self._batches(self._encode_all(examples)):
                found[[each.position for each in batch]] = self._run(batch)[0].numpy()
        return found

    def _encode_all(self, examples: Sequence[Example]) -> list[_Encoded]:
        encoded = [self._encode(position, example) for position, example in enumerate(examples)]
        texts = {ids for each in encoded for _, ids in ((0, each.ids), *each.context)}
        new = texts - self._hidden.keys()
        for ids, hidden in track(encode_each(self._encoder, new), "Encoding", len(new)):
            self._hidden[ids] = torch.from_numpy(hidden).half()
        return encoded

    def _encode(self, position: int, example: Example) -> _Encoded:
        encoding = self._encoder.tokenize(example.text)
        tags = np.full((len(encoding.ids), len(self._tags)), _UNKNOWN, np.float32)
        for tag, spans in example.tags.items():
            tags[:, self._tags.index(tag)] = [
                any(start < b and end > a for a, b in spans) for start, end in encoding.offsets
            ]
        labels = [_UNKNOWN if n in example.unknown else n in example.labels for n in self._labels]
        # Cutting a labelled text short could cut off the very request that earned the label.
        length = 6 * WINDOW if example.labels else WINDOW
        context = [(r.value, clipped(self._encoder.ids(text), r)) for r, text in example.context]
        ids = tuple(encoding.ids[:length])
        return _Encoded(
            position, example, ids, context, np.array(labels, np.float32), tags[:length]
        )

    def _batches(self, encoded: Sequence[_Encoded]) -> Iterator[Sequence[_Encoded]]:
        """Batches of like length, so that little is padding."""
        ordered = sorted(encoded, key=lambda each: len(each.roles) + 2 * self._rng.random())
        return (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))

    def _run(self, batch: Sequence[_Encoded]) -> tuple[Tensor, Tensor]:
        known = self._hidden
        rows = [
            torch.cat([known[e.ids], *(known[ids][1:-1] for _, ids in e.context)]) for e in batch
        ]
        hidden = pad_sequence(rows, batch_first=True).float()
        roles = pad_sequence([torch.tensor(each.roles) for each in batch], batch_first=True)
        places = torch.arange(hidden.shape[1])
        mask = places < torch.tensor([len(row) for row in rows])[:, None]
        own = places < torch.tensor([len(each.ids) + 2 for each in batch])[:, None]
        logits, tag_logits = self._model(hidden, mask, roles, own)
        if self._blend:
            blends = torch.from_numpy(np.array([self._blend(each.example) for each in batch]))
            logits = logits * blends[:, 0] + blends[:, 1]
        return logits, tag_logits

    def _losses(self, batch: Sequence[_Encoded]) -> tuple[Tensor, Tensor]:
        logits, tag_logits = self._run(batch)
        labels = torch.from_numpy(np.stack([each.labels for each in batch]))
        tags = torch.full(tag_logits.shape, _UNKNOWN)
        for row, each in enumerate(batch):
            tags[row, 1 : len(each.ids) + 1] = torch.from_numpy(each.tags)
        on_labels = (known_loss(logits, labels) * self._weights).sum(dim=1)
        return on_labels, known_loss(tag_logits, tags).sum(dim=(1, 2))


def known_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Zero where a target is negative, which means that it is unknown."""
    losses = binary_cross_entropy_with_logits(logits, targets.clamp(min=0), reduction="none")
    return losses * (targets >= 0)
