"""Sends the engine's spans to a collector, if OpenTelemetry's own variables name one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from gate import GateError
from gate.engine import tracing

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


def is_wanted() -> bool:
    if (is_named := any(map(os.environ.get, _ENDPOINTS))) and not tracing.IS_INSTALLED:
        raise GateError("To send spans to the OTLP endpoint, install abstention-gate[otel].")
    return is_named


@contextmanager
def exporting_spans() -> Iterator[None]:
    if not is_wanted():
        yield
        return
    from opentelemetry import trace
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    if "service.name" not in os.environ.get("OTEL_RESOURCE_ATTRIBUTES", ""):
        os.environ.setdefault("OTEL_SERVICE_NAME", "abstention-gate")
    provider = TracerProvider()
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)
    try:
        yield
    finally:
        provider.shutdown()
