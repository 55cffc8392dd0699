"""One epoch at a time of gradient descent on a text head."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from rich.progress import track
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.heads.intent.head import NgramBlend
from gate.classifiers.text.windows import WINDOW
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.networks.tagger import TaggerModel

_BATCH = 32
_WARM_UP = 0.05
_TAG_WEIGHT = 0.3
_UNKNOWN = -1.0


@dataclass(frozen=True)
class _Encoded:
    text: str
    ids: tuple[int, ...]
    labels: Floats
    tags: Floats  # (tokens, tags)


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
        blend: NgramBlend | None = None,
    ) -> None:
        self._model, self._encoder, self._rng, self._blend = model, encoder, rng, blend
        self._labels, self._tags = labels, tags
        outputs = [p for name, p in model.named_parameters() if not name.startswith("layer.")]
        groups = [{"params": list(model.layer.parameters())}, {"params": outputs}]
        self._optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
        self._rates = (rate, output_rate)
        self._hidden: dict[tuple[int, ...], Tensor] = {}  # The frozen layers' output for each text.

    def run_epoch(self, examples: Sequence[Example], epoch: int, epochs: int) -> None:
        batches = list(self._batches(self._encode_all(examples)))
        self._rng.shuffle(batches)
        self._model.train()
        for step, batch in enumerate(track(batches, f"Epoch {epoch + 1} of {epochs}")):
            progress = (epoch + (step + 0.5) / len(batches)) / epochs
            scale = min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
                group["lr"] = rate * scale
            self._optimizer.zero_grad()
            torch.autograd.backward(self._loss(batch))
            torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
            self._optimizer.step()

    def logits(self, texts: Sequence[str]) -> Floats:
        encoded = self._encode_all([Example(text) for text in texts])
        self._model.eval()
        found: dict[tuple[int, ...], Floats] = {}
        with torch.no_grad():
            for batch in self._batches(encoded):
                found.update(zip((e.ids for e in batch), self._run(batch)[0].numpy(), strict=True))
        return np.stack([found[each.ids] for each in encoded])

    def _encode_all(self, examples: Sequence[Example]) -> list[_Encoded]:
        encoded = [self._encode(example) for example in examples]
        new = sorted(dict.fromkeys(e.ids for e in encoded if e.ids not in self._hidden), key=len)
        for start in track(range(0, len(new), _BATCH), "Encoding"):
            batch = new[start : start + _BATCH]
            for ids, hidden in zip(batch, self._encoder.encode(batch)[0], strict=True):
                self._hidden[ids] = torch.from_numpy(hidden[: len(ids) + 2]).half()
        return encoded

    def _encode(self, example: Example) -> _Encoded:
        encoding = self._encoder.tokenize(example.text)
        tags = np.full((len(encoding.ids), len(self._tags)), _UNKNOWN, np.float32)
        for tag, spans in example.tags.items():
            tags[:, self._tags.index(tag)] = [
                any(start < b and end > a for a, b in spans) for start, end in encoding.offsets
            ]
        labels = [_UNKNOWN if n in example.unknown else n in example.labels for n in self._labels]
        # Cutting a labelled text short could cut off the very request that earned the label.
        length = 6 * WINDOW if example.labels else WINDOW
        ids = tuple(encoding.ids[:length])
        return _Encoded(example.text, ids, np.array(labels, np.float32), tags[:length])

    def _batches(self, encoded: Sequence[_Encoded]) -> Iterator[Sequence[_Encoded]]:
        """Batches of like length, so that little is padding."""
        ordered = sorted(encoded, key=lambda each: len(each.ids) + 2 * self._rng.random())
        return (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))

    def _run(self, batch: Sequence[_Encoded]) -> tuple[Tensor, Tensor]:
        rows = [self._hidden[each.ids] for each in batch]
        hidden = pad_sequence(rows, batch_first=True).float()
        mask = torch.arange(hidden.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
        logits, tag_logits = self._model(hidden, mask)
        if self._blend:
            offsets = np.stack([self._blend.offsets(each.text) for each in batch])
            logits = logits * torch.from_numpy(self._blend.scales) + torch.from_numpy(offsets)
        return logits, tag_logits

    def _loss(self, batch: Sequence[_Encoded]) -> Tensor:
        logits, tag_logits = self._run(batch)
        labels = torch.from_numpy(np.stack([each.labels for each in batch]))
        tags = torch.full(tag_logits.shape, _UNKNOWN)
        for row, each in enumerate(batch):
            tags[row, 1 : len(each.ids) + 1] = torch.from_numpy(each.tags)
        return (_known_loss(logits, labels) + _TAG_WEIGHT * _known_loss(tag_logits, tags)) / len(
            batch
        )


def _known_loss(logits: Tensor, targets: Tensor) -> Tensor:
    known = targets != _UNKNOWN
    return binary_cross_entropy_with_logits(logits[known], targets[known], reduction="sum")
