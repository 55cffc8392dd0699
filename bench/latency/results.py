"""One run's figures, and how they stand against the targets."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from bench.latency import models, scenarios
from bench.latency.contenders import DIRECT, GATE, LITELLM, PYTORCH
from bench.latency.models import Timing
from bench.latency.scenarios import Result


@dataclass
class Run:
    hardware: str
    device: str
    backend: str
    random_weights: bool
    missing: dict[str, str] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    ready_seconds: float = math.nan
    warm_megabytes: dict[str, float] = field(default_factory=dict)
    final_megabytes: dict[str, float] = field(default_factory=dict)
    models: list[Timing] = field(default_factory=list)
    need_pixels: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Target:
    measure: str
    value: float  # NaN where a contender is missing, or answered with errors.
    bound: float
    is_a_floor: bool = False

    @property
    def is_met(self) -> bool:
        return self.value >= self.bound if self.is_a_floor else self.value <= self.bound


def targets(run: Run) -> list[Target]:
    if run.device == "cuda":
        return list(_on_a_gpu(run))
    return list(_on_a_cpu(run)) if run.results else []


def _on_a_cpu(run: Run) -> Iterator[Target]:
    results = {(each.scenario, each.contender): each for each in run.results if not each.errors}

    def get(scenario: str, contender: str, figure: str = "p50") -> float:
        return float(getattr(results.get((scenario, contender)), figure, math.nan))

    def added(scenario: str) -> float:
        ours, theirs = (get(scenario, name) - get(scenario, DIRECT) for name in (GATE, LITELLM))
        return ours / theirs

    def against_pytorch(scenario: str) -> float:
        return get(scenario, GATE) / get(scenario, PYTORCH)

    ours, theirs = (get(scenarios.BUSY, name, "per_second") for name in (GATE, LITELLM))
    idle = get(scenarios.CHAT, GATE)
    yield Target("Chat decided by text: added p50 ÷ LiteLLM's", added(scenarios.CHAT), 0.25)
    yield Target("… throughput at 16 connections ÷ LiteLLM's", ours / theirs, 4, True)
    yield Target("No image: added p50 ÷ LiteLLM's", added(scenarios.PLAIN), 0.1)
    yield Target("A cached verdict: added p50 ÷ LiteLLM's", added(scenarios.CACHED), 0.1)
    yield Target("New photo and phrase ÷ plain PyTorch", against_pytorch(scenarios.LOCATE), 0.5)
    yield Target("Same photo, new phrase ÷ plain PyTorch", against_pytorch(scenarios.AGAIN), 0.1)
    yield Target("Text p99 beside images ÷ idle p50", get(scenarios.CROWDED, GATE, "p99") / idle, 5)
    yield Target("A 100 kB prompt ÷ a short one", get(scenarios.LONG, GATE) / idle, 30)
    yield Target("Resident MB, warm", run.warm_megabytes.get(GATE, math.nan), 900)
    yield Target("Seconds to ready", run.ready_seconds, 5)


def _on_a_gpu(run: Run) -> Iterator[Target]:
    single = {each.stage: each.milliseconds for each in run.models if each.batch == 1}
    whole, eager = (single.get(stage, math.nan) for stage in (models.WHOLE, models.EAGER))
    rates = (each.per_second for each in run.models if each.stage == models.IMAGES)
    yield Target("Both encoders and heads at batch 1, ms", whole, 3)
    yield Target("Images a second, batched", max(rates, default=math.nan), 5000, True)
    yield Target("Speed at batch 1 ÷ eager PyTorch's", eager / whole, 3, True)
