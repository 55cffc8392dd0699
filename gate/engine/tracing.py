"""An OpenTelemetry span for each decision, with one inside it for each stage that ran.

They are made afterwards, from the stages' times, since a decision moves between threads. They hold
nothing that the user wrote.
"""

import sys
import time
from importlib.util import find_spec
from typing import Any

from gate.decision import Decision
from gate.engine.state import State

IS_INSTALLED = bool(find_spec("opentelemetry") and find_spec("opentelemetry.sdk"))


def trace_decision(decision: Decision, state: State) -> None:
    if "opentelemetry.sdk.trace" not in sys.modules:  # Then nothing has set up a provider.
        return
    from opentelemetry import trace
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    def nanoseconds(moment: float) -> int:
        return now + int((moment - clock) * 1e9)

    now, clock, request = time.time_ns(), time.perf_counter(), state.request
    tracer, traceparent = trace.get_tracer("abstention-gate"), request.traceparent
    carrier = {"traceparent": traceparent}
    parent = TraceContextTextMapPropagator().extract(carrier) if traceparent else None
    facts: dict[str, Any] = {"decision_id": decision.id, "task": request.task}
    facts |= {"protocol": request.protocol, "images": len(request.pictures)}
    facts |= {n: getattr(decision, n) for n in ("action", "category", "rule", "tenant", "mode")}
    attributes = {f"gate.{name}": value for name, value in facts.items() if value is not None}
    whole = tracer.start_span(
        f"gate.{decision.stage}",
        parent,
        attributes=attributes,
        start_time=nanoseconds(state.steps[0].start if state.steps else clock),
    )
    inside = trace.set_span_in_context(whole)
    for step in state.steps if whole.is_recording() else ():
        span = tracer.start_span(f"gate.{step.stage}", inside, start_time=nanoseconds(step.start))
        if step.has_failed:
            span.set_status(trace.StatusCode.ERROR)
        span.end(nanoseconds(step.end))
    whole.end(now)
