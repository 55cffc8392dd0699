"""Prometheus metrics. With several workers, each reply holds the totals of all."""

import os
import re
from itertools import product

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gate import Decision, DecisionLog, Gate, Request
from gate.classifiers.heads.registry import head_names
from gate.classifiers.own_categories.fitting import EXAMPLES

SHARED_DIR = "PROMETHEUS_MULTIPROC_DIR"

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
_TYPE = re.compile(r"[\w.-]+", re.ASCII)
_MOST_TYPES = 50  # Clients choose these names.


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(name, text, labels, registry=registry)

        def state(name: str, text: str, *labels: str) -> Gauge:
            """The latest value stands, so a worker that has died cannot keep an alert on."""
            return Gauge(name, text, labels, registry=registry, multiprocess_mode="mostrecent")

        labels = ("mode", "stage", "action", "category", "tenant")
        self._decisions = counter("gate_decisions", "Decisions made.", *labels)
        self._responses = counter("gate_responses", "Replies begun.", "route", "status")
        self._errors = counter("gate_errors", "Bad requests and faults.", "code")
        self._reloads = counter("gate_policy_reloads", "Reloads, by each worker.", "result")
        self._dropped = counter("gate_log_rows_dropped", "Decisions that could not be logged.")
        self._uploads = counter("gate_log_upload_failures", "Failed copies to the log's archive.")
        self._unknown = counter(
            "gate_unknown_content", "Requests with a type that the gate lacks.", "protocol", "type"
        )
        self._types: set[str] = set()
        self._counted: dict[Counter, int] = {}
        self._tenants: set[str] = set()
        self._stages = Histogram(
            "gate_stage_seconds",
            "Time spent scoring.",
            ["stage", "tenant"],
            registry=registry,
            buckets=_SECONDS,
        )
        self._broken = state("gate_policy_broken", "1 if the policy's files cannot be used.")
        self._stale = state(
            "gate_recalibration_needed",
            "1 if the policy's thresholds were chosen for other weights of this head.",
            "head",
            "tenant",
        )

    def count_decision(self, decision: Decision) -> None:
        tenant, category = decision.tenant or "", decision.category or ""
        self._decisions.labels(
            decision.mode, decision.stage, decision.action, category, tenant
        ).inc()
        for stage, milliseconds in decision.timings_ms.items():
            self._stages.labels(stage, tenant).observe(milliseconds / 1000)

    def count_response(self, path: str, status: int) -> None:
        self._responses.labels("gate" if path.startswith("/gate/") else "proxy", status).inc()

    def count_error(self, code: str) -> None:
        self._errors.labels(code).inc()

    def count_unknown(self, request: Request) -> None:
        for part in request.unknown:
            if len(self._types) < _MOST_TYPES and _TYPE.fullmatch(part.type):
                self._types.add(part.type)
            kind = part.type if part.type in self._types else "other"
            self._unknown.labels(request.protocol, kind).inc()

    def note_policy(self, gate: Gate, *, reloaded: bool = False) -> None:
        self._reloads.labels("loaded").inc(reloaded)
        self._broken.set(0)
        tenants = {name: gate.for_tenant(name) for name in gate.tenants.settings} | {"": gate}
        self._tenants.update(tenants)  # One that was removed must not keep an alert on.
        for name, head in product(self._tenants, [*head_names(), EXAMPLES]):
            self._stale.labels(head, name).set(
                name in tenants and head in tenants[name].stale_heads
            )

    def note_broken_policy(self) -> None:
        self._reloads.labels("failed").inc()
        self._broken.set(1)

    def note_log_faults(self, log: DecisionLog) -> None:
        for counter, total in ((self._dropped, log.dropped), (self._uploads, log.failed_uploads)):
            counter.inc(total - self._counted.get(counter, 0))
            self._counted[counter] = total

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
