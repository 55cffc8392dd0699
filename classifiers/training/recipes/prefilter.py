"""The recipe for the intent head's prefilter."""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from rich.progress import track
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding, pad, relu
from torch.nn.utils.rnn import pad_sequence

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.labels import LABELS
from gate.classifiers.heads.intent.prefilter import PREFIX, inputs
from gate.classifiers.text.windows import WINDOW
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.networks.tagger_trainer import known_loss

_WIDTH = 128
_BATCH = 128
_RATE = 3e-3
_DROPOUT = 0.2
_ADAPT_RATE = 2e-4
_ADAPT_EPOCHS = 4
_KEPT = 8000
_OWN_SHARE = 0.03


class PrefilterModel(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, _WIDTH)
        self.before, self.here, self.after = (nn.Linear(_WIDTH, _WIDTH) for _ in range(3))
        self.hidden = nn.Linear(2 * _WIDTH, _WIDTH)
        self.labels = nn.Linear(_WIDTH, len(LABELS))

    def tensors(self) -> dict[str, Floats]:
        return {PREFIX + name: value.numpy() for name, value in self.state_dict().items()}

    def forward(self, table: Tensor, places: Tensor) -> Tensor:
        """`places` are each token's row in the `table` of inputs, or -1 for padding."""
        mask = (places >= 0)[..., None]
        rows, places = torch.unique(places, return_inverse=True)
        # Indexing would sum its gradients across threads, in an order that differs from run to run.
        words = embedding(places, relu(self.project(dropout(table[rows], _DROPOUT, self.training))))
        context = self.here(words)
        context = context + pad((self.before(words) * mask)[:, :-1], (0, 0, 1, 0))
        context = context + pad((self.after(words) * mask)[:, 1:], (0, 0, 0, 1))
        tokens = (words + relu(context)) * mask
        pooled = torch.cat([tokens.amax(1), tokens.sum(1) / mask.sum(1)], 1)
        logits: Tensor = self.labels(relu(self.hidden(dropout(pooled, _DROPOUT, self.training))))
        return logits


def fit_prefilter(
    encoder: TextEncoder, draw: Callable[[random.Random], Sequence[Example]], seed: int, epochs: int
) -> PrefilterModel:
    """It sees no context, so it learns to doubt what is a request in any."""
    torch.manual_seed(seed)
    rng, model = random.Random(seed), PrefilterModel(encoder.upper.width)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    for epoch in track(range(epochs), "Prefilter"):
        examples = draw(rng)
        batches = list(_batches(encoder, examples, rng))
        rng.shuffle(batches)
        for step, (table, places, rows) in enumerate(batches):
            progress = (epoch + (step + 0.5) / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = _RATE * min(20 * progress, 1 - progress)
            labels = torch.tensor([_targets(examples[row]) for row in rows])
            optimizer.zero_grad()
            torch.autograd.backward(known_loss(model(table, places), labels).mean())
            optimizer.step()
    return model.eval()


def adapt_prefilter(
    file: HeadFile,
    encoder: TextEncoder,
    own: Sequence[Example],
    others: Sequence[Example],
    seed: int,
) -> PrefilterModel:
    """Learns to doubt the labelled ones of `own`, and keeps its scores for `others`.

    Those scores are its targets, and not their labels, since it learned on far more than them.
    """
    torch.manual_seed(seed)
    rng, model = random.Random(seed), PrefilterModel(encoder.upper.width).eval()
    model.load_state_dict({n: torch.tensor(file.tensor(PREFIX + n)) for n in model.state_dict()})
    if not (asking := [each for each in own if each.labels]):
        return model
    kept = rng.sample(others, min(len(others), _KEPT))
    examples = [*kept, *asking * max(int(_OWN_SHARE * len(kept)) // len(asking), 1)]
    labels = np.array([_targets(each) for each in examples], np.float32)
    labels[: len(kept)] = 0
    targets = torch.from_numpy(np.maximum(prefilter_scores(model, encoder, examples), labels))
    optimizer = torch.optim.AdamW(model.parameters(), _ADAPT_RATE, weight_decay=0, fused=True)
    batches = list(_batches(encoder, examples, rng))
    for _ in track(range(_ADAPT_EPOCHS), "Prefilter"):
        for table, places, rows in rng.sample(batches, len(batches)):
            optimizer.zero_grad()
            torch.autograd.backward(known_loss(model(table, places), targets[rows]).mean())
            optimizer.step()
    return model


def prefilter_scores(
    model: PrefilterModel, encoder: TextEncoder, examples: Sequence[Example]
) -> Floats:
    scores = np.zeros((len(examples), len(LABELS)), np.float32)
    with torch.no_grad():
        for table, places, rows in _batches(encoder, examples, random.Random(0)):
            scores[rows] = model(table, places).sigmoid().numpy()
    return scores


def _targets(example: Example) -> list[float]:
    return [-1.0 if name in example.unknown else float(name in example.labels) for name in LABELS]


def _batches(
    encoder: TextEncoder, examples: Sequence[Example], rng: random.Random
) -> Iterator[tuple[Tensor, Tensor, list[int]]]:
    """A table of inputs, each token's row in it, and each text's position among the examples."""
    ids = {
        i: own for i, each in enumerate(examples) if (own := encoder.ids(each.text)[: 3 * WINDOW])
    }
    order = sorted(ids, key=lambda i: len(ids[i]) + 2 * rng.random())
    row_of = {token: row for row, token in enumerate({t for own in ids.values() for t in own})}
    table = torch.from_numpy(inputs(encoder, list(row_of)))
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        rows = [torch.tensor([row_of[token] for token in ids[i]]) for i in batch]
        yield table, pad_sequence(rows, batch_first=True, padding_value=-1), batch
