import json
import socket

import pytest

from gate.policies.loading import load_policy
from tests.support import AUTISM, GATE, photo, run, write_policy


@pytest.fixture
def cat(tmp_path):
    (tmp_path / "cat.jpg").write_bytes(photo("chelsea"))
    return tmp_path / "cat.jpg"


def test_check_passes_offline_with_no_copy_of_the_hubs_files(cat, tmp_path, gate):
    gate.warm_up()
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty"), "GATE_TASK": "locate"}
    result = run(*GATE, "check", "the cat", "--image", cat, "--json", env=offline)
    assert result.returncode == 0, result.stderr
    assert "absent_referent" in json.loads(result.stdout)["scores"]


def test_check_exits_with_1_on_a_refusal(tmp_path):
    (portrait := tmp_path / "portrait.jpg").write_bytes(photo())
    result = run(*GATE, "check", "-", "--image", portrait, input=AUTISM)
    assert result.returncode == 1
    assert result.stdout.startswith("refuse: unanswerable_diagnosis")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("check", "x", "--image", "missing.jpg"), "Cannot read missing.jpg"),
        (("check", "x", "--task", "caption"), "Unknown task"),
        (("check", "x", "--cache-dir", "empty"), "gate models pull"),
        (("policy", "check", "missing.yaml"), "neither a file nor a shipped policy"),
        (("serve", "--upstream", "localhost:8000"), "--upstream"),
        (("serve", "--mode", "dry"), "--mode"),
        (("train", "null-logit", "--data", "nowhere"), "train.json"),
    ],
)
def test_an_error_is_one_message_and_exit_code_2(tmp_path, arguments, cause):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    result = run(*GATE, *arguments, cwd=tmp_path, env=offline)
    assert result.returncode == 2
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_serve_names_a_port_that_is_taken(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(*GATE, "serve", "--port", taken.getsockname()[1], cwd=tmp_path)
    assert result.returncode == 2
    assert "Change --port" in result.stderr


def test_a_shown_policy_loads_as_the_same_policy(tmp_path):
    text = "extends: clinical\nalways_refuse: ['no', 'null']\nsignals: {needs_test: null}"
    original = write_policy(tmp_path, text)
    shown = write_policy(tmp_path, run(*GATE, "policy", "show", original).stdout, "shown.yaml")
    assert load_policy(original).fingerprint in run(*GATE, "policy", "check", shown).stdout
