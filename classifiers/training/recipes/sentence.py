"""The sentence head's recipe: it learns to learn rules, on many invented ones.

Each step fits a ridge regression to a few of a rule's examples, and the loss is on the rest.
"""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize
from torch.nn.utils.rnn import pad_sequence

from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.intent.passages import plain
from gate.classifiers.heads.sentence import MAX_TOKENS, SentenceHead
from gate.classifiers.heads.tagger import encode_each
from gate.classifiers.logistic import fit_logistic
from gate.classifiers.own_categories.fitting import Examples
from gate.classifiers.training.data.rules import Orders, background_text
from gate.classifiers.training.networks.tagger import TaggerModel

EPOCHS = 2

_RANK = 4
_RATE = 3e-3
_RULES = 2  # In each step.
_EPISODES = 8  # For each of them.
_SHOTS = 9
_FOREIGN = 6  # The last lines of each side are in other languages, as an operator's seldom are.
_EVERYDAY = 12
_ORDERS = 10
_RIDGE = 0.5
_OTHERS_WEIGHT = 0.3
_ORDERS_WEIGHT = 0.3
_OTHERS = 480
_BATCH = 32


class _Embedder(nn.Module):
    def __init__(self, encoder: TextEncoder, texts: Iterable[str]) -> None:
        super().__init__()
        self.model = TaggerModel.from_encoder(encoder, 1, 1, _RANK)
        nn.init.zeros_(self.model.focus.weight)  # It starts as the published model's mean.
        self.scale, self.shift = nn.Parameter(torch.tensor(1.5)), nn.Parameter(torch.tensor(0.0))
        ids = {text: tuple(encoder.ids(plain(text))[:MAX_TOKENS]) for text in texts}
        hidden = dict(track(encode_each(encoder, {*ids.values()}), "Encoding", len(ids)))
        self._hidden = {text: torch.from_numpy(hidden[own].copy()) for text, own in ids.items()}

    def forward(self, texts: Sequence[str]) -> Tensor:
        order, pooled = sorted(range(len(texts)), key=lambda i: len(self._hidden[texts[i]])), []
        for start in range(0, len(texts), _BATCH):
            rows = [self._hidden[texts[i]] for i in order[start : start + _BATCH]]
            x = pad_sequence(rows, batch_first=True)
            mask = torch.arange(x.shape[1]) < torch.tensor(list(map(len, rows)))[:, None]
            for layer in self.model.layer:
                x = layer(x, mask)
            shares = self.model.focus(x).masked_fill(~mask[..., None], -torch.inf).softmax(dim=1)
            pooled.append((shares * x).sum(dim=1))
        return normalize(torch.cat(pooled)[torch.tensor(order).argsort()], dim=1)


def train(
    rules: Sequence[Examples],
    orders: Sequence[Orders],
    everyday: Sequence[str],
    out: Path,
    *,
    store: Store,
    seed: int,
    epochs: int = EPOCHS,
) -> None:
    """`orders` are for each of the head's probes, and `everyday` is text that no rule is about."""
    torch.manual_seed(seed)
    rng = random.Random(seed)
    others = rng.sample(everyday, min(len(everyday), _OTHERS))
    texts = (text for sides in (*rules, *orders) for side in sides for text in side)
    embed = _Embedder(SentenceHead.encoder(store), {*texts, *others})
    trained = [each for each in embed.parameters() if each.requires_grad]
    optimizer = torch.optim.AdamW(trained, weight_decay=0.01, fused=True)
    drawn = [rule for _ in range(epochs) for rule in rng.sample(rules, len(rules))]
    for start in track(range(0, len(drawn), _RULES), "Training"):
        progress = (start + _RULES / 2) / len(drawn)
        optimizer.param_groups[0]["lr"] = _RATE * min(10 * progress, 1.05 - progress)
        optimizer.zero_grad()
        loss = _loss(embed, drawn[start : start + _RULES], rng.sample(others, _EVERYDAY), rng)
        torch.autograd.backward(loss + _ORDERS_WEIGHT * _loss_on_orders(embed, orders[0], rng))
        nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()

    with torch.no_grad():
        probes = [fit_logistic(embed(no).numpy(), [embed(yes).numpy()], 200) for yes, no in orders]
    kept = {n: v for n, v in embed.model.tensors().items() if n.startswith(("layer.", "focus."))}
    tensors = {n: v.astype(np.float16) for n, v in (kept | {"forbids": np.stack(probes)}).items()}
    text = np.frombuffer("\n".join(background_text(seed)).encode(), np.uint8)
    SentenceHead.save(out, seed, {**tensors, "background": text})


def _loss(
    embed: _Embedder, rules: Sequence[Examples], everyday: Sequence[str], rng: random.Random
) -> Tensor:
    """Each rule's other rules and the everyday texts count as answerable too."""
    x = embed([*(text for rule in rules for side in rule for text in side), *everyday])
    kernel, losses, start = x @ x.T + 0.1, [], 0
    for rule in rules:
        middle, end = start + len(rule.refuse), start + len(rule.refuse) + len(rule.answer)
        labels, weights = torch.zeros(len(x)), torch.full((len(x),), _OTHERS_WEIGHT)
        labels[start:middle], weights[start:end] = 1, 1
        for _ in range(_EPISODES):
            shown = rng.sample(range(start, middle - _FOREIGN), _SHOTS)
            shown += rng.sample(range(middle, end - _FOREIGN), _SHOTS)
            shown += rng.sample(range(len(x) - len(everyday), len(x)), len(everyday) // 2)
            to_shown = kernel @ torch.eye(len(x))[:, shown]
            ridged = to_shown[shown] + _RIDGE * torch.eye(len(shown))
            fitted = to_shown @ torch.linalg.solve(ridged, 2 * labels[shown] - 1)
            unseen = weights.index_fill(0, torch.tensor(shown), 0)
            logits = fitted * embed.scale.exp() + embed.shift
            losses.append(binary_cross_entropy_with_logits(logits, labels, unseen) / unseen.mean())
        start = end
    return torch.stack(losses).mean()


def _loss_on_orders(embed: _Embedder, orders: Orders, rng: random.Random) -> Tensor:
    """Or the embedding would learn to ignore "never", which the rules' examples seldom say."""
    x = embed([text for side in orders for text in rng.sample(side, _ORDERS // 2)])
    forbids = (torch.arange(len(x)) >= len(x) // 2).float()
    return binary_cross_entropy_with_logits(8 * embed.model.votes(x)[:, 0], forbids)
