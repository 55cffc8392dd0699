"""Programs written against a release keep working, and what it stored opens whole.

Each folder here was written by `record`, run on that release.
"""

import importlib
import json
import shutil
from pathlib import Path

import pytest

import gate
from gate.log.folder import read_rows
from gate.policies.loading import load_policy
from tests.releases import scenario, surface
from tests.support import read_log, serving_gate

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
# It takes the engine's own objects, which no program outside it could make.
NOT_FOR_PROGRAMS = {"DecisionLog": "write"}


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path, monkeypatch):
    """A copy, as the working folder."""
    monkeypatch.chdir(folder := shutil.copytree(request.param, tmp_path / "release"))
    return folder


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text())


def lost(old, new, place="", tolerance=1e-9):
    """Whatever the old has and the new lacks or has otherwise. The new may have more."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        found = (
            lost(value, new.get(key, "missing"), f"{place}/{key}", tolerance)
            for key, value in old.items()
        )
        return [each for some in found for each in some]
    same = pytest.approx(old, abs=tolerance) if isinstance(old, float) else old
    return [] if new == same else [f"{place}: {old!r} is now {new!r}"]


def test_names_and_arguments(expected):
    now = surface.python_api()
    for name, was in expected["python"].items():
        assert getattr(importlib.import_module(was["module"]), name) is getattr(gate, name)
        assert set(was["bases"]) <= set(now[name]["bases"])
        was["members"].pop(NOT_FOR_PROGRAMS.get(name), None)
        assert lost(was["members"], now[name]["members"], name) == []
        for member, old in was["members"].items():
            new = (now[name]["members"][member] or {}).get("parameters", {})
            added = new.keys() - (old or {}).get("parameters", {}).keys()
            assert [each for each in added if new[each]["default"] is None] == []


def test_commands_flags_and_variables(expected):
    now = surface.command_line()
    for option in (each for old in expected["commands"].values() for each in old.values()):
        if option["default"] is None:  # What was required may become optional.
            del option["default"]
    assert lost(expected["commands"], now) == []
    for command, old in expected["commands"].items():
        added = now[command].keys() - old.keys()
        assert [each for each in added if now[command][each]["default"] is None] == []


def test_routes(expected, tmp_path, upstream):
    with serving_gate(tmp_path, "--upstream", upstream.url) as server:
        assert lost(expected["routes"], scenario.call_routes(server)) == []


def test_its_log_feedback_and_labels_calibrate_to_the_same_result(release, expected, calibrate):
    was = expected["calibration"]
    del was["notes"], was["message"]
    # Corrected since: chat rows counted for a category that the policy refuses only in `locate`.
    absent = was["categories"]["absent_referent"]
    absent |= {"unscored": absent["unscored"] + absent["left_out"], "left_out": 0}
    # Its own policy, since the shipped thresholds go with the shipped heads.
    assert lost(was, calibrate.json(*scenario.CALIBRATE, "--policy", "shown.yaml")) == []
    assert was["labels"]["repeats"] + was["labels"]["random"] > 30
    assert list(read_rows(release / "log")) == read_log(release / "log")


def test_a_gate_shows_its_log_and_feedback_and_writes_beside_them(release):
    old = read_log(release / "log")
    with serving_gate(release, "--policy", "tuned.yaml") as server:
        shown = server.call("/gate/console/decisions").json()["decisions"]
        new = server.row(server.call("/gate/v1/check", {"prompt": "Hello"}).json()["id"])
    assert lost({row["id"]: row for row in old}, {row["id"]: row for row in shown}) == []
    assert sum(row["label"] is not None for row in shown) == 2
    assert set(old[0]) - {"prompt", "system", "evidence", "thumbnails"} <= set(new)


def test_its_policies(release, expected):
    shown, tuned = load_policy(release / "shown.yaml"), load_policy(release / "tuned.yaml")
    assert lost(expected["policy"], shown.model_dump(mode="json")) == []
    assert "not evidence" in shown.wording["en"].templates["unanswerable_diagnosis"]
    was = expected["calibration"]
    assert lost(was["fingerprints"], tuned.calibrated_for) == []
    for name, threshold in was["guarantee"]["thresholds"].items():
        task = "locate" if name == "absent_referent" else "chat"
        assert tuned.thresholds_for(task)[name]["refuse"] == threshold


def test_each_kind_of_head_keeps_its_fingerprint_and_its_scores(release, expected):
    assert lost(expected["heads"], scenario.use_heads(release, release), tolerance=1e-3) == []


def test_its_audit_journal_is_resumed_without_a_call(release, expected, audit, upstream):
    found = audit.json(*scenario.AUDIT, upstream.url, "--resume", "journal.jsonl")
    assert (lost(expected["audit"], found["metrics"]), upstream.received) == ([], [])
    assert found["counts"]["answered"] == 6
