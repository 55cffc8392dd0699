"""Times the encoders and heads alone, in this process, at several batch sizes."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np
import torch
from transformers import AutoModel

from bench.latency.random_weights import RandomStore, random_model
from bench.latency.reference import pretrained
from gate.classifiers.encoders.minilm import MINILM
from gate.classifiers.encoders.siglip import PHRASE_TOKENS, SIDE, SIGLIP, WIDTH, SigLIP
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.heads.null_logit.scene import QUALITIES
from gate.classifiers.models import Models

WHOLE, IMAGES, EAGER = (
    "All of them, in turn",
    "Image tower and head",
    "Eager PyTorch, encoders only",
)

_TOKENS = 14  # Of a usual question.
_RUNS = (3, 200)


@dataclass(frozen=True)
class Timing:
    stage: str
    batch: int
    milliseconds: float

    @property
    def per_second(self) -> float:
        return 1000 * self.batch / self.milliseconds


def timings(store: Store, batches: Sequence[int], seconds: float) -> Iterator[Timing]:
    """From inputs in the host's memory to results there. Decoding and tokenizing are left out."""
    can_compare = store.runtime.device == "cpu" or torch.cuda.is_available()
    gate, eager = _Gate(store), _Eager(store) if can_compare else None
    for batch in batches:
        stages = gate.stages(batch) | ({EAGER: eager.work(batch)} if eager else {})
        for stage, work in stages.items():
            yield Timing(stage, batch, 1000 * _median_seconds(work, seconds))


def _median_seconds(work: Callable[[], object], seconds: float) -> float:
    work()
    found: list[float] = []
    while len(found) < _RUNS[0] or (sum(found) < seconds and len(found) < _RUNS[1]):
        start = time.perf_counter()
        work()
        found.append(time.perf_counter() - start)
    return median(found)


class _Gate:
    def __init__(self, store: Store) -> None:
        models = Models(store, {})
        self._words, encoder = models.head(IntentHead).tagger, models.encoder(SigLIP)
        self._images, self._phrases = encoder.image_tower.get(), encoder.text_tower.get()
        self._pointer = models.head(NullLogitHead).pointer.get()

    def stages(self, batch: int) -> dict[str, Callable[[], object]]:
        rng = np.random.default_rng(0)
        ids = rng.integers(5, 50, (batch, _TOKENS)).tolist()
        pixels = rng.integers(256, size=(batch, SIDE, SIDE, 3), dtype=np.uint8)
        embeddings = rng.normal(size=(batch, PHRASE_TOKENS, WIDTH)).astype(np.float32)
        quality = np.zeros((batch, QUALITIES), np.float32)

        def phrase() -> Any:
            return self._phrases(embeddings=embeddings)[0]

        def tower() -> Any:
            return self._images.on_device(pixels=pixels)[0]

        def head(tokens: Any, sought: Any) -> object:
            regions, odds = self._pointer.feature_graph.on_device(tokens=tokens)
            return self._pointer.phrase_graph(
                regions=regions, odds=odds, quality=quality, phrase=sought
            )

        tokens, sought = tower(), phrase()
        return {
            "MiniLM and the intent head": lambda: self._words.run(ids),
            "Text tower": phrase,
            "Image tower": tower,
            "Null-logit head": lambda: head(tokens, sought),
            IMAGES: lambda: head(tower(), sought),
            WHOLE: lambda: (self._words.run(ids), head(tower(), phrase())),
        }


class _Eager:
    def __init__(self, store: Store) -> None:
        self._device, is_random = store.runtime.device, isinstance(store, RandomStore)
        self._minilm, self._siglip = (
            (random_model(each) if is_random else pretrained(AutoModel, each)).to(self._device)
            for each in (MINILM, SIGLIP)
        )

    def work(self, batch: int) -> Callable[[], object]:
        words, phrases = (torch.randint(5, 50, (batch, n)) for n in (_TOKENS + 2, PHRASE_TOKENS))
        pixels, device = torch.rand(batch, 3, SIDE, SIDE), self._device

        @torch.inference_mode()
        def run() -> object:
            self._minilm(words.to(device)).last_hidden_state.cpu()
            return self._siglip(phrases.to(device), pixels.to(device)).logits_per_image.cpu()

        return run
