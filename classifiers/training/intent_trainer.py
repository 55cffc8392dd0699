"""One epoch at a time of gradient descent on the intent head."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from rich.progress import track
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from classifiers.arrays import Floats
from classifiers.encoders.sentence import SentenceEncoder
from classifiers.intent import LABELS, TAGS, NgramBlend
from classifiers.training.examples import Example
from classifiers.training.intent_model import IntentModel
from classifiers.training.prompts import Prompt
from classifiers.windows import WINDOW, clean

_BATCH = 32
_OUTPUT_RATE_FACTOR = 10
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
        model: IntentModel,
        encoder: SentenceEncoder,
        rng: random.Random,
        *,
        rate: float,
        blend: NgramBlend | None = None,
    ) -> None:
        self._model, self._encoder, self._rng, self._blend = model, encoder, rng, blend
        outputs = [p for name, p in model.named_parameters() if not name.startswith("layer.")]
        groups = [{"params": list(model.layer.parameters())}, {"params": outputs}]
        self._optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
        self._rates = (rate, rate * _OUTPUT_RATE_FACTOR)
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

    def logits(self, prompts: Sequence[Prompt]) -> Floats:
        encoded = self._encode_all([Example(prompt) for prompt in prompts])
        self._model.eval()
        found: dict[tuple[int, ...], Floats] = {}
        with torch.no_grad():
            for batch in self._batches(encoded):
                found.update(zip((e.ids for e in batch), self._run(batch)[0].numpy(), strict=True))
        return np.stack([found[each.ids] for each in encoded])

    def hardest(self, prompts: Sequence[Prompt], count: int) -> list[Prompt]:
        """The prompts that the model comes closest to refusing or steering."""
        highest = self.logits(prompts)[:, : LABELS.index("follow_up")].max(axis=1).astype(float)
        return [prompts[index] for index in np.argsort(highest)[-count:]]

    def tensors(self) -> dict[str, NDArray[np.float32]]:
        return {name: value.numpy() for name, value in self._model.state_dict().items()}

    def _encode_all(self, examples: Sequence[Example]) -> list[_Encoded]:
        encoded = [self._encode(example) for example in examples]
        new = sorted(dict.fromkeys(e.ids for e in encoded if e.ids not in self._hidden), key=len)
        for start in track(range(0, len(new), _BATCH), "Encoding"):
            batch = new[start : start + _BATCH]
            for ids, hidden in zip(batch, self._encoder.encode(batch)[0], strict=True):
                self._hidden[ids] = torch.from_numpy(hidden[: len(ids) + 2]).half()
        return encoded

    def _encode(self, example: Example) -> _Encoded:
        prompt = Prompt(clean(example.prompt.marked), example.prompt.labels)
        encoding, spans = self._encoder.tokenize(prompt.text), prompt.spans
        inside = [any(start < b and end > a for a, b in spans) for start, end in encoding.offsets]
        tags = np.full((len(inside), len(TAGS)), _UNKNOWN, np.float32)
        for column, tag in enumerate(TAGS):
            if example.has_referent_marks if tag == "referent" else spans and tag in prompt.labels:
                tags[:, column] = inside
        labels = np.array([label in prompt.labels for label in LABELS], np.float32)
        # Cutting a labelled text short could cut off the very request that earned the label.
        length = 6 * WINDOW if prompt.labels else WINDOW
        return _Encoded(prompt.text, tuple(encoding.ids[:length]), labels, tags[:length])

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
        known = tags != _UNKNOWN
        label_loss = binary_cross_entropy_with_logits(logits, labels, reduction="sum")
        tag_loss = binary_cross_entropy_with_logits(tag_logits[known], tags[known], reduction="sum")
        return (label_loss + _TAG_WEIGHT * tag_loss) / len(batch)
