"""The files in deploy/ name only settings and routes that the gate has."""

import re

import pytest
import typer.main
import yaml

from gate.__main__ import app
from gate.policies.loading import load_policy
from gate.server.settings import Settings
from tests.support import ROOT, write_policy

FILES = sorted(path for path in (ROOT / "deploy").rglob("*") if path.is_file())


def test_every_variable_and_route_exists(sidecar):
    options = typer.main.get_command(app).commands["serve"].params
    known = {option.envvar for option in options} | {"GATE_ADMIN_TOKEN", "GATE_LOG_KEY"}
    text = "\n".join(file.read_text() for file in FILES)
    assert set() < set(re.findall(r"GATE_\w+", text)) <= known
    routes = set(re.findall(r"(?<![a-z])/gate/\w+|(?<=8080)/gate/\w+", text))
    assert {sidecar.call(route).status for route in routes} == {200}


@pytest.mark.parametrize("name", ["sidecar", "scaled"])
def test_a_manifests_policy_loads_and_its_pod_outlasts_the_drain(tmp_path, name):
    text = (ROOT / "deploy" / "kubernetes" / f"{name}.yaml").read_text()
    found = {each["kind"]: each for each in yaml.safe_load_all(text)}
    assert load_policy(write_policy(tmp_path, found["ConfigMap"]["data"]["policy.yaml"])).thresholds
    pod = found["Deployment"]["spec"]["template"]["spec"]
    waits = int(pod["containers"][0]["lifecycle"]["preStop"]["exec"]["command"][1])
    assert pod["terminationGracePeriodSeconds"] > waits + Settings().drain_seconds
