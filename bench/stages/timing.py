"""Times the encoders and heads in this process, at several batch sizes."""

import math
import os
import platform
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import torch
from torch import nn

from bench.stages import skeletons
from bench.tables import Target, number, table, target_table
from gate.classifiers.arrays import Floats
from gate.classifiers.heads.picture.content import KINDS, PROBES, Sorter
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.runtime.session import to_numpy

WHOLE, IMAGES = "Both encoders and their heads, in turn", "Image tower and null-logit head"
EAGER = "Eager PyTorch, encoders only"

_BATCHES = {"cpu": [1, 4], "cuda": [1, 8, 32, 64]}
_GRAPHS = ("trunk", "upper", "text_tower", "image_tower", "features", "phrase")
_TOKENS = 16  # Of a usual question.
_CAPTIONS = 16  # For each kind of picture.
_RUNS = (3, 200)

Work = Callable[[], object]


@dataclass(frozen=True)
class Timing:
    stage: str
    batch: int
    milliseconds: float


def timings(runtime: Runtime, batches: Sequence[int] | None, seconds: float) -> Iterator[Timing]:
    """From inputs in the host's memory to results there. Decoding and tokenizing are left out."""
    can_compare = runtime.device == "cpu" or torch.cuda.is_available()
    gate, eager = _Gate(runtime), _Eager(runtime.device) if can_compare else None
    for batch in batches or _BATCHES[runtime.device]:
        stages = gate.stages(batch) | ({EAGER: eager.work(batch)} if eager else {})
        for stage, work in stages.items():
            yield Timing(stage, batch, 1000 * _median_seconds(work, seconds))


def markdown(found: Sequence[Timing], device: str) -> Iterator[str]:
    times = {(each.stage, each.batch): each.milliseconds for each in found}
    stages, batches = dict.fromkeys(s for s, _ in times), dict.fromkeys(b for _, b in times)
    yield from table(
        ("Stage, ms for the batch", *(f"Batch {batch}" for batch in batches)),
        ((stage, *(number(times[stage, batch]) for batch in batches)) for stage in stages),
    )
    if device == "cuda":
        whole, eager = (times.get((stage, 1), math.nan) for stage in (WHOLE, EAGER))
        rate = max(1000 * batch / times[IMAGES, batch] for batch in batches)
        yield from target_table(
            [
                Target("Both encoders and heads at batch 1, ms", whole, 3),
                Target("Images a second, batched", rate, 5000, True),
                Target("Speed at batch 1 ÷ eager PyTorch's", eager / whole, 3, True),
            ]
        )


def hardware(device: str) -> str:
    name = platform.processor() or platform.machine()
    with suppress(OSError):
        name = [*re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()), name][0]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    has_gpu = device == "cuda" and torch.cuda.is_available()
    return f"{cores} cores of {name}" + (f", {torch.cuda.get_device_name()}" if has_gpu else "")


def _median_seconds(work: Work, seconds: float) -> float:
    work()
    found: list[float] = []
    while len(found) < _RUNS[0] or (sum(found) < seconds and len(found) < _RUNS[1]):
        start = time.perf_counter()
        work()
        found.append(time.perf_counter() - start)
    return median(found)


class _Gate:
    def __init__(self, runtime: Runtime) -> None:
        self._rng = np.random.default_rng(0)
        self._graphs = {n: runtime.load(skeletons.filled(n, int8=runtime.is_int8)) for n in _GRAPHS}

    def stages(self, batch: int) -> dict[str, Work]:
        graphs = self._graphs
        mask, positions = np.ones((batch, _TOKENS), np.int32), np.arange(_TOKENS, dtype=np.int32)
        question, phrase = (self._input(n, "embeddings", batch) for n in ("trunk", "text_tower"))
        quality = self._input("phrase", "quality", batch)
        pixels = self._rng.integers(
            256, size=self._input("image_tower", "pixels", batch).shape, dtype=np.uint8
        )

        def words() -> object:
            (hidden,) = graphs["trunk"].on_device(
                embeddings=question, positions=positions, mask=mask
            )
            return graphs["upper"](hidden=hidden, mask=mask)

        def text() -> Any:
            return graphs["text_tower"](embeddings=phrase)[0]

        def tower() -> Any:
            return graphs["image_tower"].on_device(pixels=pixels)[0]

        def null_logit(tokens: Any, sought: Any) -> Any:
            regions, odds = graphs["features"].on_device(tokens=tokens)
            graphs["phrase"](regions=regions, odds=odds, quality=quality, phrase=sought)
            return regions

        def picture(regions: Any) -> object:
            return list(map(sorter.content, to_numpy(regions)))

        tokens, sought = tower(), text()
        regions, sorter = null_logit(tokens, sought), self._sorter(sought.shape[-1])
        return {
            "MiniLM and the intent head": words,
            "Text tower": text,
            "Image tower": tower,
            "Null-logit head": lambda: null_logit(tokens, sought),
            "Picture head, on the null-logit head's regions": lambda: picture(regions),
            IMAGES: lambda: null_logit(tower(), sought),
            WHOLE: lambda: (words(), picture(null_logit(tower(), text()))),
        }

    def _input(self, graph: str, name: str, batch: int) -> Floats:
        declared = next(
            each for each in skeletons.read(graph, int8=False).graph.input if each.name == name
        )
        sizes = {"batch": batch, "tokens": _TOKENS}
        return self._random(
            *(d.dim_value or sizes[d.dim_param] for d in declared.type.tensor_type.shape.dim)
        )

    def _sorter(self, width: int) -> Sorter:
        shapes: dict[str, tuple[int, ...]] = {f"captions.{k}": (_CAPTIONS, width) for k in KINDS}
        for probe in PROBES:
            shapes |= {f"{probe}.patch.weight": (2 * width,), f"{probe}.whole.weight": (4,)}
        return Sorter(lambda name: self._random(*shapes.get(name, (1,))))

    def _random(self, *shape: int) -> Floats:
        return self._rng.normal(0, 0.05, shape).astype(np.float32)


class _Eager:
    """Encoders of the same sizes, in 32-bit floats: MiniLM, and SigLIP's two towers."""

    def __init__(self, device: str) -> None:
        def encoder(width: int) -> nn.Module:
            layer = nn.TransformerEncoderLayer(width, 12, 4 * width, 0, "gelu", batch_first=True)
            return nn.TransformerEncoder(layer, 12).to(device).eval()

        self._device = device
        self._words, self._text, self._image = map(encoder, (384, 768, 768))
        self._patches = nn.Conv2d(3, 768, 16, 16).to(device)

    def work(self, batch: int) -> Work:
        words, phrases = torch.rand(batch, _TOKENS, 384), torch.rand(batch, 64, 768)
        pixels, device = torch.rand(batch, 3, 224, 224), self._device

        @torch.inference_mode()
        def run() -> object:
            self._words(words.to(device)).cpu()
            self._text(phrases.to(device))[:, -1].cpu()
            patches = self._patches(pixels.to(device)).flatten(2).transpose(1, 2)
            return self._image(patches).mean(dim=1).cpu()

        return run
