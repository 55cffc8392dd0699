"""The recipe for the intent head's prefilter."""

import random
from collections.abc import Iterator, Sequence

import torch
from rich.progress import track
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, pad, relu
from torch.nn.utils.rnn import pad_sequence

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.heads.intent.head import LABELS
from gate.classifiers.heads.intent.prefilter import PREFIX, inputs
from gate.classifiers.text.windows import WINDOW, clean
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.data.intent_examples import Examples
from gate.classifiers.training.data.prompts import Prompt

_WIDTH = 128
_BATCH = 128
_RATE = 3e-3
_DROPOUT = 0.2
_ORDINARY = 25_000  # Drawn at random for each epoch.
_PASSAGES = 0.12  # For each example.
_NUMBERED = 0.05


class PrefilterModel(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, _WIDTH)
        self.before, self.here, self.after = (nn.Linear(_WIDTH, _WIDTH) for _ in range(3))
        self.hidden = nn.Linear(2 * _WIDTH, _WIDTH)
        self.labels = nn.Linear(_WIDTH, len(LABELS))

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        mask = mask[..., None]
        words = relu(self.project(dropout(embeddings, _DROPOUT, self.training)))
        context = self.here(words)
        context = context + pad((self.before(words) * mask)[:, :-1], (0, 0, 1, 0))
        context = context + pad((self.after(words) * mask)[:, 1:], (0, 0, 0, 1))
        tokens = (words + relu(context)) * mask
        pooled = torch.cat([tokens.amax(1), tokens.sum(1) / mask.sum(1)], 1)
        logits: Tensor = self.labels(relu(self.hidden(dropout(pooled, _DROPOUT, self.training))))
        return logits


def fit_prefilter(
    encoder: TextEncoder,
    examples: Examples,
    ordinary: Sequence[Prompt],
    seed: int,
    epochs: int,
) -> dict[str, Floats]:
    """From the labels alone, so it does not depend on how the layers came out."""
    torch.manual_seed(seed)
    rng, model = random.Random(seed), PrefilterModel(encoder.upper.width)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    for epoch in track(range(epochs), "Prefilter"):
        drawn = examples.draw(rng, rng.sample(ordinary, min(_ORDINARY, len(ordinary))))
        tagged = [example.tagged for example in drawn]
        batches = list(_batches(encoder, [*tagged, *_passages(tagged, rng)], rng))
        rng.shuffle(batches)
        for step, (table, places, labels) in enumerate(batches):
            progress = (epoch + (step + 0.5) / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = _RATE * min(20 * progress, 1 - progress)
            logits = model(table[places], places >= 0)
            optimizer.zero_grad()
            torch.autograd.backward(binary_cross_entropy_with_logits(logits, labels))
            optimizer.step()
    return {PREFIX + name: value.numpy() for name, value in model.state_dict().items()}


def _passages(tagged: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """As in a document: harmless sentences, and in some of them one request or a list's number."""
    harmless = [each.text for each in tagged if not each.labels and len(each.text) < 120]
    requests = [each for each in tagged if "follow_up" not in each.labels]
    for _ in range(int(_PASSAGES * len(tagged))):
        one = rng.choice(requests)
        texts = [one.text, *rng.choices(harmless, k=rng.randint(2, 6))]
        rng.shuffle(texts)
        yield Example(
            clean(" ".join(t + "." if t[-1:].isalnum() else t for t in texts)), one.labels
        )
    for one in rng.choices(requests, k=int(_NUMBERED * len(tagged))):
        yield Example(f"{int(10 ** rng.uniform(0, 6))}{rng.choice('.):')} {one.text}", one.labels)


def _batches(
    encoder: TextEncoder, tagged: Sequence[Example], rng: random.Random
) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """A table of inputs, each token's row in it (-1 for padding), and the labels."""
    encoded = [(encoder.tokenize(each.text).ids[: 3 * WINDOW], each.labels) for each in tagged]
    encoded = sorted((e for e in encoded if e[0]), key=lambda e: len(e[0]) + 2 * rng.random())
    row_of = {token: row for row, token in enumerate({t for ids, _ in encoded for t in ids})}
    table = torch.from_numpy(inputs(encoder, list(row_of)))
    for start in range(0, len(encoded), _BATCH):
        batch = encoded[start : start + _BATCH]
        rows = [torch.tensor([row_of[token] for token in ids]) for ids, _ in batch]
        labels = torch.tensor([[float(name in own) for name in LABELS] for _, own in batch])
        yield table, pad_sequence(rows, batch_first=True, padding_value=-1), labels
