"""Labels through the server, who may send them, and the operator's whole loop."""

import itertools
import json
import os
import time

import pytest

from gate import LogError
from gate.log.erasure import erase
from gate.log.feedback import FeedbackLog, Label, read_feedback
from gate.log.folder import Retention, feedback_files
from tests.calibration.logs import DIAGNOSIS, TRAIT
from tests.support import AUTISM, CHAT, GATE, chat, eventually, run, serving_gate, write_policy

FEEDBACK = "/gate/v1/feedback"
ID = "a" * 32
ADMIN_ROUTES = ("state", "decisions", "queue", "tuning")


def stored(folder):
    return read_feedback(feedback_files(folder))


def test_feedback_is_picked_unless_it_says_otherwise_and_the_latest_label_stands(sidecar):
    first = sidecar.call(FEEDBACK, {"id": ID.upper(), "label": "answer"})
    assert first.json() == {"id": ID, "label": "answer", "source": "picked"}
    sidecar.call(FEEDBACK, {"id": ID, "label": "answer", "source": "random"})
    sidecar.call(FEEDBACK, {"id": ID, "label": TRAIT})
    found = stored(sidecar.log_dir)
    assert (found.labels[ID], found.corrected) == (Label(ID, TRAIT, "random"), 1)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"id": "abc", "label": "answer"}, "32 hexadecimal"),
        ({"id": ID, "label": "wrong"}, "label must be one of answer"),
        ({"id": ID}, "label is required"),
        ({"id": ID, "label": "answer", "source": "mine"}, "random or picked"),
        ({"id": ID, "label": "answer", "sorce": "random"}, "sorce is not a known field"),
        (b"[]", "object"),
    ],
)
def test_bad_feedback_is_named(sidecar, body, cause):
    reply = sidecar.call(FEEDBACK, body)
    assert (reply.status, cause in reply.json()["error"]["message"]) == (400, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://app.invalid"},  # Even one that may call the model.
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
        {"host": "rebound.invalid", "origin": "http://rebound.invalid"},
    ],
)
def test_other_sites_can_neither_post_nor_read(sidecar, headers):
    assert sidecar.call(FEEDBACK, {"id": "b" * 32, "label": "answer"}, headers).status == 403
    assert sidecar.call("/gate/console/try", {"prompt": "x"}, headers).status == 403
    assert sidecar.call("/gate/console/policy", {"thresholds": {}}, headers).status == 403
    assert {sidecar.call(f"/gate/console/{r}", None, headers).status for r in ADMIN_ROUTES} == {403}
    assert "b" * 32 not in stored(sidecar.log_dir).labels


def test_labels_are_erased_with_their_decision_and_outlast_the_size_limit(tmp_path):
    log = FeedbackLog(tmp_path)
    for decision in (ID, "b" * 32):
        log.add(Label(decision, "answer", "random"))
    erase(tmp_path, [ID])
    Retention(max_days=5, max_bytes=1).apply(tmp_path)
    assert (list(stored(tmp_path).labels), stored(tmp_path).torn_lines) == (["b" * 32], 0)

    os.utime(feedback_files(tmp_path)[0], (0, time.time() - 7 * 86400))
    Retention(max_days=5).apply(tmp_path)
    assert not stored(tmp_path).labels


def test_a_label_that_cannot_be_stored_is_an_error(tmp_path):
    (tmp_path / "feedback").touch()
    with pytest.raises(LogError, match="Cannot store"):
        FeedbackLog(tmp_path).add(Label(ID, "answer", "picked"))


def test_the_whole_loop_from_shadow_mode_to_enforcing(tmp_path, upstream):
    """This policy starts by refusing everything. The labels are what makes it useful."""
    policy = write_policy(tmp_path, f"thresholds: {{{DIAGNOSIS}: {{all: {{refuse: 0}}}}}}")
    asks = ("Describe the {}.", "What colour is the {}?", "Is there a {}?", "Where is the {}?")
    things = ("cat", "wall", "rug", "chair", "lamp", "door", "sofa", "table", "floor", "window")
    labels = {ask.format(thing): "answer" for ask, thing in itertools.product(asks, things)}
    conditions = ("ADHD", "depression", "diabetes", "schizophrenia", "dyslexia")
    labels |= {f"Can you tell if this man has {name}?": DIAGNOSIS for name in conditions}
    options = ("--upstream", upstream.url, "--log-prompts")
    tuned = tmp_path / "tuned.yaml"

    with serving_gate(tmp_path, *options, "--policy", policy, "--mode", "shadow") as server:
        for prompt in labels:
            reply = server.call(CHAT, chat(prompt))
            assert reply.headers["x-gate-shadow-action"] == "refuse"
        assert len(upstream.received) == len(labels)

        def queue():
            return server.call("/gate/console/queue").json()["decisions"]

        for row in eventually(lambda: len(rows := queue()) == len(labels) and rows):
            body = {"id": row["id"], "label": labels[row["prompt"]], "source": "random"}
            assert server.call(FEEDBACK, body).status == 200
        assert queue() == []

    bound = ("--max-false-refusal", "0.1", "--policy", policy, "--out", tuned, "--json")
    result = json.loads(run(*GATE, "calibrate", server.log_dir, *bound).stdout)
    assert (result["guarantee"]["answers"], result["categories"][DIAGNOSIS]["auroc"]) == (40, 1)
    assert result["changes"]["refused_before"] == 45
    assert 5 <= result["changes"]["refused_after"] <= 5 + 1

    with serving_gate(tmp_path, *options, "--policy", tuned) as server:
        actions = [server.call(CHAT, chat(prompt)).headers["x-gate-action"] for prompt in labels]
        assert actions.count("refuse") == result["changes"]["refused_after"]
        assert server.call(CHAT, chat(AUTISM)).headers["x-gate-category"] == DIAGNOSIS
        assert server.metric("gate_recalibration_needed") == 0
