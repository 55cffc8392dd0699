"""Spans at a collector, and the shipped alerts and dashboard against a running gate."""

import json
import re
import shutil

import pytest
import yaml
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support import AUTISM, ROOT, Upstream, data_url, eventually, photo, run, serving_gate

FOLDER = ROOT / "deploy" / "monitoring"
TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"

needs_promtool = pytest.mark.skipif(
    not shutil.which("promtool"), reason="promtool is not installed"
)


@pytest.fixture(scope="module")
def collector():
    with Upstream() as server:
        server.behaviour = lambda handler: handler.reply(b"")
        yield server


@pytest.fixture(scope="module")
def server(collector, tmp_path_factory):
    variables = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "OTEL_BSP_SCHEDULE_DELAY": "100"}
    with serving_gate(tmp_path_factory.mktemp("monitored"), env=variables) as running:
        body = {"prompt": AUTISM, "images": [data_url(photo())]}
        running.call("/gate/v1/check", body, {"traceparent": f"00-{TRACE}-{PARENT}-01"})
        running.call("/gate/v1/check", {})
        yield running


def dashboard_queries():
    panels = json.loads((FOLDER / "dashboard.json").read_text())["panels"]
    return [target["expr"] for panel in panels for target in panel["targets"]]


def test_each_stage_has_a_span_in_the_callers_trace(server, collector):
    def spans():
        sent = (ExportTraceServiceRequest.FromString(each.body) for each in collector.received)
        scopes = (scope for each in sent for of in each.resource_spans for scope in of.scope_spans)
        return {span.name: span for scope in scopes for span in scope.spans}

    whole = eventually(lambda: spans().get("gate.request"))
    assert (whole.trace_id.hex(), whole.parent_span_id.hex()) == (TRACE, PARENT)
    facts = {each.key: each.value.string_value for each in whole.attributes}
    assert (facts["gate.action"], facts["gate.category"]) == ("refuse", "unanswerable_diagnosis")
    text, picture = spans()["gate.Intent"], spans()["gate.PictureContent"]
    assert text.parent_span_id == picture.parent_span_id == whole.span_id
    assert whole.start_time_unix_nano <= text.start_time_unix_nano < text.end_time_unix_nano
    assert text.end_time_unix_nano <= picture.start_time_unix_nano < whole.end_time_unix_nano
    assert not any(b"autism" in each.body for each in collector.received)


def test_the_alerts_and_the_dashboard_name_only_what_the_gate_exports(server):
    groups = yaml.safe_load((FOLDER / "alerts.yaml").read_text())["groups"]
    queries = " ".join([*dashboard_queries(), *(r["expr"] for g in groups for r in g["rules"])])
    exported = server.call("/gate/metrics").body.decode()
    names = set(re.findall(r"\bgate_\w+", queries))
    assert len(names) > 6
    assert [name for name in names if not re.search(rf"^{name}[{{ ]", exported, re.M)] == []


@needs_promtool
def test_promtool_accepts_the_alerts_and_they_fire(tmp_path):
    queries = (each.replace("$__rate_interval", "5m") for each in dashboard_queries())
    rules = [{"record": f"panel:{number}", "expr": each} for number, each in enumerate(queries)]
    (tmp_path / "panels.yaml").write_text(json.dumps({"groups": [{"name": "p", "rules": rules}]}))
    for words in (
        ("check", "rules", FOLDER / "alerts.yaml", tmp_path / "panels.yaml"),
        ("test", "rules", ROOT / "tests" / "server" / "alert_cases.yaml"),
    ):
        result = run("promtool", *words)
        assert result.returncode == 0, result.stdout + result.stderr
