"""Prometheus metrics. With several workers, each reply holds the totals of all."""

import os

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gate import Decision, Gate
from gate.classifiers.heads.registry import head_names

SHARED_DIR = "PROMETHEUS_MULTIPROC_DIR"

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(name, text, labels, registry=registry)

        def state(name: str, text: str, *labels: str) -> Gauge:
            """The latest value stands, so a worker that has died cannot keep an alert on."""
            return Gauge(name, text, labels, registry=registry, multiprocess_mode="mostrecent")

        labels = ("mode", "stage", "action", "category")
        self._decisions = counter("gate_decisions", "Decisions made.", *labels)
        self._responses = counter("gate_responses", "Replies begun.", "route", "status")
        self._errors = counter("gate_errors", "Bad requests and faults.", "code")
        self._reloads = counter("gate_policy_reloads", "Reloads, by each worker.", "result")
        self._dropped = counter("gate_log_rows_dropped", "Decisions that could not be logged.")
        self._counted_drops = 0
        self._stages = Histogram(
            "gate_stage_seconds",
            "Time spent scoring.",
            ["stage"],
            registry=registry,
            buckets=_SECONDS,
        )
        self._broken = state("gate_policy_broken", "1 if the policy's files cannot be used.")
        self._stale = state(
            "gate_recalibration_needed",
            "1 if the policy's thresholds were chosen for other weights of this head.",
            "head",
        )

    def count_decision(self, mode: str, decision: Decision) -> None:
        self._decisions.labels(mode, decision.stage, decision.action, decision.category or "").inc()
        for stage, milliseconds in decision.timings_ms.items():
            self._stages.labels(stage).observe(milliseconds / 1000)

    def count_response(self, path: str, status: int) -> None:
        self._responses.labels("gate" if path.startswith("/gate/") else "proxy", status).inc()

    def count_error(self, code: str) -> None:
        self._errors.labels(code).inc()

    def note_policy(self, gate: Gate, *, reloaded: bool = False) -> None:
        self._reloads.labels("loaded").inc(reloaded)
        self._broken.set(0)
        for head in head_names():
            self._stale.labels(head).set(head in gate.stale_heads)

    def note_broken_policy(self) -> None:
        self._reloads.labels("failed").inc()
        self._broken.set(1)

    def note_dropped_rows(self, gate: Gate) -> None:
        dropped = gate.log.dropped if gate.log else 0
        self._dropped.inc(dropped - self._counted_drops)
        self._counted_drops = dropped

    def render(self) -> bytes:
        if SHARED_DIR not in os.environ:
            return generate_latest(self._registry)
        registry = CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry)


def counting(app: ASGIApp, metrics: Metrics) -> ASGIApp:
    async def counted(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_and_count(message: Message) -> None:
            if message["type"] == "http.response.start":
                metrics.count_response(scope["path"], message["status"])
            await send(message)

        await app(scope, receive, send_and_count)

    return counted
