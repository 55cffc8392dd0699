"""The files in deploy/ name only settings and routes that the gate has."""

import re
import tomllib

import pytest
import typer.main
import yaml

from gate.__main__ import app
from gate.asgi.routes import route_of
from gate.policies.loading import load_policy
from gate.server.settings import Settings
from tests.support import ROOT, write_policy

FILES = sorted(path for path in (ROOT / "deploy").rglob("*") if path.is_file())


def manifest(name):
    text = (ROOT / "deploy" / "kubernetes" / f"{name}.yaml").read_text()
    return {each["kind"]: each for each in yaml.safe_load_all(text)}


def test_every_variable_and_route_exists(sidecar):
    options = typer.main.get_command(app).commands["serve"].params
    known = {option.envvar for option in options} | {"GATE_ADMIN_TOKEN", "GATE_LOG_KEY"}
    text = "\n".join(file.read_text() for file in FILES)
    assert set() < set(re.findall(r"GATE_\w+", text)) <= known
    routes = set(re.findall(r"(?<![a-z])/gate/\w+|(?<=8080)/gate/\w+", text))
    assert {sidecar.call(route).status for route in routes} == {200}


@pytest.mark.parametrize("name", ["sidecar", "scaled"])
def test_a_manifests_policy_loads_and_its_pod_outlasts_the_drain(tmp_path, name):
    found = manifest(name)
    assert load_policy(write_policy(tmp_path, found["ConfigMap"]["data"]["policy.yaml"])).thresholds
    pod = found["Deployment"]["spec"]["template"]["spec"]
    waits = int(pod["containers"][0]["lifecycle"]["preStop"]["exec"]["command"][1])
    assert pod["terminationGracePeriodSeconds"] > waits + Settings().drain_seconds


def test_compose_pulls_a_model_before_the_gate_starts_and_publishes_only_the_gate():
    services = yaml.safe_load((ROOT / "deploy" / "compose.yaml").read_text())["services"]
    [(first, needed)] = dict(services["gate"]["depends_on"]).items()
    assert needed == {"condition": "service_completed_successfully"}
    assert "ollama pull" in services[first]["entrypoint"][-1]
    assert [name for name, each in services.items() if "ports" in each] == ["gate"]
    assert all(re.search(r":v?\d", each["image"]) for each in services.values())


def test_vllm_is_pinned_has_shared_memory_shows_its_metrics_and_updates_on_one_gpu():
    found = manifest("sidecar")
    deployment = found["Deployment"]["spec"]
    pod = deployment["template"]["spec"]
    gate, model = pod["containers"]
    assert re.search(r":v\d", model["image"])
    assert deployment["strategy"]["rollingUpdate"]["maxSurge"] == 0

    [shm] = [each["name"] for each in model["volumeMounts"] if each["mountPath"] == "/dev/shm"]  # noqa: S108
    assert [each["emptyDir"]["medium"] for each in pod["volumes"] if each["name"] == shm] == [
        "Memory"
    ]

    path = found["Service"]["metadata"]["annotations"]["prometheus.io/path"]
    allowed = [each["value"] for each in gate["env"] if each["name"] == "GATE_ALLOW_ROUTE"]
    assert route_of({"method": "GET", "path": path, "headers": []}, {}, allowed).is_open


def test_the_image_has_every_extra_that_serving_on_a_cpu_can_use():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    installed = re.search(r"/source\[(.+)\]", (ROOT / "deploy" / "Dockerfile").read_text())[1]
    assert set(installed.split(",")) == set(extras) - {"cuda", "dev", "train"}
