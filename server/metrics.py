"""Prometheus metrics. With several workers, each reply holds the totals of all."""

import os

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from gate import Decision, Gate

SHARED_DIR = "PROMETHEUS_MULTIPROC_DIR"

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


class Metrics:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._registry = registry = CollectorRegistry()
        self._decisions = Counter(
            "gate_decisions",
            "Decisions made.",
            ["mode", "stage", "action", "category"],
            registry=registry,
        )
        self._stages = Histogram(
            "gate_stage_seconds",
            "Time spent scoring.",
            ["stage"],
            registry=registry,
            buckets=_SECONDS,
        )
        self._errors = Counter(
            "gate_errors", "Bad requests and upstream faults.", ["code"], registry=registry
        )
        self._dropped = Gauge(
            "gate_log_rows_dropped",
            "Decisions that could not be logged.",
            registry=registry,
            multiprocess_mode="sum",
        )
        stale = Gauge(
            "gate_recalibration_needed",
            "1 if the policy's thresholds were chosen for other weights of this head.",
            ["head"],
            registry=registry,
            multiprocess_mode="max",
        )
        for head in gate.fingerprints:
            stale.labels(head).set(head in gate.stale_heads)

    def count_decision(self, decision: Decision) -> None:
        self._decisions.labels(
            self._gate.mode, decision.stage, decision.action, decision.category or ""
        ).inc()
        for stage, milliseconds in decision.timings_ms.items():
            self._stages.labels(stage).observe(milliseconds / 1000)
        self._note_dropped_rows()

    def count_error(self, code: str) -> None:
        self._errors.labels(code).inc()

    def render(self) -> bytes:
        self._note_dropped_rows()
        if SHARED_DIR not in os.environ:
            return generate_latest(self._registry)
        registry = CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry)

    def _note_dropped_rows(self) -> None:
        self._dropped.set(self._gate.log.dropped if self._gate.log else 0)
