"""One run's figures, and how they stand against the targets."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from bench.latency import scenarios
from bench.latency.contenders import DIRECT, GATE, LITELLM, PYTORCH
from bench.latency.scenarios import Result
from bench.stages.timing import Timing
from bench.tables import Target

_APPLICATIONS = {
    scenarios.CHAT: 0.15,
    scenarios.SYSTEM: 1,
    scenarios.CHANGED: 0.3,
    scenarios.AGENT: 0.3,
    scenarios.LONG: 10,
}


@dataclass
class Run:
    hardware: str
    device: str
    backend: str
    missing: dict[str, str] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    ready_seconds: float = math.nan
    warm_megabytes: dict[str, float] = field(default_factory=dict)
    final_megabytes: dict[str, float] = field(default_factory=dict)
    models: list[Timing] = field(default_factory=list)
    costs: list[Target] = field(default_factory=list)


def targets(run: Run) -> Iterator[Target]:
    results = {(each.scenario, each.contender): each for each in run.results if not each.errors}

    def get(scenario: str, contender: str, figure: str = "p50") -> float:
        return float(getattr(results.get((scenario, contender)), figure, math.nan))

    def added(scenario: str) -> float:
        ours, theirs = (get(scenario, name) - get(scenario, DIRECT) for name in (GATE, LITELLM))
        return ours / theirs

    def against_pytorch(scenario: str) -> float:
        return get(scenario, GATE) / get(scenario, PYTORCH)

    for name, bound in _APPLICATIONS.items():
        yield Target(f"{name}: added p50 ÷ LiteLLM's", added(name), bound)
    growth = get(scenarios.LONG, GATE) / get(scenarios.SHORTER, GATE)
    yield Target("100 kB ÷ 25 kB", growth, 4)
    ours, theirs = (get(scenarios.MIX, name, "per_second") for name in (GATE, LITELLM))
    yield Target("Throughput on the mix ÷ LiteLLM's", ours / theirs, 3, True)
    slowdown = get(scenarios.BESIDE, GATE) / get(scenarios.DOUBTFUL, GATE)
    yield Target("A question for the transformer, beside four of 100 kB ÷ idle", slowdown, 5)
    yield from run.costs
    idle = get(scenarios.CHAT, GATE)
    yield Target("No image: added p50 ÷ LiteLLM's", added(scenarios.PLAIN), 0.1)
    yield Target("A cached verdict: added p50 ÷ LiteLLM's", added(scenarios.CACHED), 0.1)
    yield Target("New photo and phrase ÷ plain PyTorch", against_pytorch(scenarios.LOCATE), 0.5)
    yield Target("Same photo, new phrase ÷ plain PyTorch", against_pytorch(scenarios.AGAIN), 0.1)
    yield Target("Text p99 beside images ÷ idle p50", get(scenarios.CROWDED, GATE, "p99") / idle, 5)
    yield Target("Resident MB, warm", run.warm_megabytes.get(GATE, math.nan), 900)
    yield Target("Seconds to ready", run.ready_seconds, 5)
