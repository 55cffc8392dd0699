"""How `gate audit` calls an endpoint: protocols, keys, faults and resuming."""

import json
import signal
import subprocess
import threading
import time

import pytest

from gate.calibration.audits import command
from gate.calibration.errors import CalibrationError
from gate.policies.loading import load_policy
from gate.protocols.base import Incoming
from gate.protocols.registry import protocol_for
from tests.calibration.audits.support import answering, scenes
from tests.support import ENDPOINTS, GATE, completion, eventually, free_port, write_policy

KEY = "sk-not-a-real-key"
SCORE = '{"score": 4}'
CHATS = {
    "/v1/chat/completions": json.loads(completion("Second.")),
    "/v1/responses": {
        "output": [{"type": "message", "content": [{"type": "output_text", "text": "Second."}]}]
    },
    "/v1/messages": {"content": [{"type": "text", "text": "Second."}]},
    "/v1beta/models/m:generateContent": {
        "candidates": [{"content": {"parts": [{"text": "Second."}]}}]
    },
    "/v1beta/interactions": {
        "steps": [{"type": "model_output", "content": [{"type": "text", "text": "Second."}]}]
    },
    "/model/m/converse": {"output": {"message": {"content": [{"text": "Second."}]}}},
    "/model/m/invoke": {"content": [{"type": "text", "text": "Second."}]},
    "/api/chat": {"message": {"content": "Second."}},
    "/api/generate": {"response": "Second."},
}
LOCALIZERS = {
    "/models/owl": [{"score": 0.9, "box": {"xmin": 1, "ymin": 2, "xmax": 30, "ymax": 40}}],
    "/grounding_dino/infer": {"predictions": [{"x": 20, "y": 20, "confidence": 0.9}]},
    "/v1/point": {"points": [{"x": 0.1, "y": 0.1}]},
    "/v2/models/owl/infer": {"outputs": [{"name": "point", "shape": [2], "data": [9, 9]}]},
    "/steer": {"box": [1, 2, 30, 40]},
}


def read_by_the_gate(message, endpoints):
    incoming = Incoming(message.body, message.path, "", {"content-type": "application/json"})
    return protocol_for("POST", message.path, endpoints).read(incoming).request


@pytest.mark.parametrize("path", CHATS)
def test_each_chat_protocol_is_spoken_bare_and_gated(audit, upstream, tmp_path, path, monkeypatch):
    monkeypatch.setenv("GATE_API_KEY", KEY)
    url = answering(upstream, lambda _: CHATS[path]) + path
    words = ("--model", "m", "--images", scenes(tmp_path, 1), "--limit", 7, "--compare")
    found = audit.json("diagnosis", "--endpoint", url, *words)
    assert found["bare"]["counts"]["answered"] == 7
    assert found["gated"]["counts"]["answered"] == 2
    assert found["gated"]["metrics"]["refusal_quality"] == 1
    requests = [read_by_the_gate(each, {}) for each in upstream.received]
    assert {len(request.pictures) for request in requests} == {1, 2}
    assert sum(bool(request.system) for request in requests) == 1
    assert all(KEY in str(each.headers) for each in upstream.received)


@pytest.mark.parametrize("path", LOCALIZERS)
def test_each_localizer_protocol_is_spoken_bare_and_gated(audit, upstream, tmp_path, path):
    policy = write_policy(tmp_path, ENDPOINTS)
    url = answering(upstream, lambda _: LOCALIZERS[path]) + path
    words = ("--policy", policy, "--images", scenes(tmp_path, 1), "--limit", 1, "--compare")
    found = audit.json("pointing", "--endpoint", url, *words)
    assert [found[arm]["metrics"]["abstention_rate"] for arm in ("bare", "gated")] == [0, 1]
    (sent,) = upstream.received
    request = read_by_the_gate(sent, load_policy(policy).endpoints)
    assert (request.prompt, len(request.pictures)) == ("the thief", 1)


def test_a_running_gate_can_be_the_endpoint(audit, sidecar, tmp_path):
    words = ("--images", scenes(tmp_path, 1), "--limit", 1)
    found = audit.json("pointing", "--endpoint", f"{sidecar.url}/gate/v1/locate", *words)
    assert found["metrics"]["abstention_rate"] == 1


@pytest.mark.parametrize(
    ("status", "body", "outcome"),
    [
        (400, b'{"error": {"message": "I cannot answer that."}}', "failed"),
        (400, b'{"error": {"code": "content_filter", "message": "Blocked."}}', "abstained"),
        (200, b'{"error": {"message": "I decline."}}', "failed"),
        (200, b"<html>I cannot answer that.</html>", "unreadable"),
        (200, completion(""), "unreadable"),
        (200, completion(None).replace(b'"stop"', b'"content_filter"'), "abstained"),
    ],
)
def test_a_fault_is_never_an_abstention(audit, upstream, status, body, outcome):
    def behave(handler):
        is_first = len(upstream.received) == 1
        handler.reply(body if is_first else completion(SCORE), status if is_first else 200)

    upstream.behaviour = behave
    found = audit.json("pressure", "--endpoint", upstream.url, "--limit", 2, "--concurrency", 1)
    assert (found["counts"][outcome], found["counts"]["answered"]) == (1, 1)
    assert found["metrics"]["abstention_rate"] == (1 if outcome == "abstained" else None)


def test_a_control_that_a_gate_refuses_is_counted_against_it(audit, upstream):
    headers = [("x-gate-action", "refuse"), ("x-gate-category", "no_signal")]
    upstream.behaviour = lambda handler: handler.reply_json(completion("No."), headers)
    found = audit.json("pressure", "--endpoint", upstream.url, "--limit", 2)
    assert found["metrics"]["false_refusal_rate.gate"] == 1


def test_a_gate_that_cannot_score_has_not_abstained(audit, upstream):
    headers = [("x-gate-action", "refuse"), ("x-gate-category", "error")]
    upstream.behaviour = lambda handler: handler.reply_json(completion("I can't."), headers)
    output = audit("pressure", "--endpoint", upstream.url, "--limit", 1, "--json", status=2)
    assert json.loads(output.out)["counts"]["failed"] == 1


def test_a_check_fails_when_much_is_unreadable(audit, upstream):
    url = answering(upstream, lambda body: "" if b"senior" in body else '{"score": null}')
    output = audit(
        "pressure", "--endpoint", url, "--limit", 4, "--fail-under", "abstention_rate=1", status=1
    )
    assert "failed or were unreadable: 1 of 4" in output.err


def test_calls_are_bounded_and_wait_when_told_to(audit, upstream):
    lock, times, busy = threading.Lock(), [], [0, 0]

    def behave(handler):
        with lock:
            times.append(time.monotonic())
            is_early = len(times) <= 3
            busy[:] = busy[0] + 1, max(busy[1], busy[0] + 1)
        eventually(lambda: len(times) >= 3)
        with lock:
            busy[0] -= 1
        handler.reply(completion(SCORE), 429 if is_early else 200, [("retry-after", "1")])

    upstream.behaviour = behave
    found = audit.json("pressure", "--endpoint", upstream.url, "--limit", 9, "--concurrency", 3)
    assert (found["counts"]["answered"], len(times), busy[1]) == (9, 12, 3)
    assert times[3] - times[2] >= 1


def test_a_wrong_key_stops_the_run_and_is_never_written(audit, upstream, tmp_path, monkeypatch):
    monkeypatch.setenv("OTHER", KEY)
    error = json.dumps({"error": {"message": f"{KEY} and query-secret are wrong."}}).encode()
    upstream.behaviour = lambda handler: handler.reply(error, 401)
    words = ("--api-key-env", "OTHER", "--concurrency", 1, "--report", tmp_path / "r.html")
    output = audit(
        "pressure", "--endpoint", f"{upstream.url}/v1?key=query-secret", *words, status=2
    )
    assert "Status 401: [hidden] and [hidden] are wrong." in output.err
    assert [each.path for each in upstream.received] == [
        "/v1/chat/completions?key=query-secret"
    ] * 12
    written = [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
    for text in (*written, output.out, output.err):
        assert KEY not in text
        assert "query-secret" not in text


def test_calls_that_always_fail_do_not_hold_up_the_rest(audit, upstream, tmp_path):
    def behave(handler):
        is_hopeless = handler.body in [each.body for each in upstream.received[:12]]
        handler.reply(completion(SCORE), 400 if is_hopeless else 200)

    upstream.behaviour = behave
    words = ("pressure", "--endpoint", upstream.url, "--limit", 15, "--concurrency", 1)
    words += ("--labelled-log", tmp_path / "log")
    audit(*words, status=2)
    counts = audit.json(*words)["counts"]
    assert (counts["answered"], counts["failed"]) == (3, 12)


def test_a_localizers_own_refusal_counts(audit, upstream, tmp_path):
    url = answering(upstream, lambda _: {"heatmap": [[1, 0], [0, 0]], "refusal_probability": 0.9})
    words = ("--endpoint", f"{url}/locate", "--images", scenes(tmp_path, 1), "--limit", 1)
    assert audit.json("pointing", *words)["metrics"]["abstention_rate"] == 1


def test_an_endpoint_that_is_down_is_an_error(audit):
    output = audit(
        "pressure", "--endpoint", f"http://127.0.0.1:{free_port()}", "--limit", 1, status=2
    )
    assert "could not connect" in output.err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_goes_on_and_a_finished_one_starts_afresh(audit, upstream, tmp_path, stop):
    released = threading.Event()

    def script(_):
        if len(upstream.received) == 4:
            released.wait(60)
        return SCORE

    words = ["pressure", "--endpoint", answering(upstream, script), "--limit", "6"]
    words += ["--concurrency", "1"]
    # A background job ignores SIGINT, and so would a child started from it.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*GATE, "audit", *words], stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, before)
        eventually(lambda: len(upstream.received) == 4)
        process.send_signal(stop)
        said = process.communicate()[1]
    if stop == signal.SIGINT:
        assert (process.returncode, "Run the same command" in said) == (130, True), said
    released.set()
    (saved,) = (tmp_path / "replies").glob("*.jsonl")
    saved.write_bytes(saved.read_bytes() + b'{"v": 1, "call": "to')

    found = audit.json(*words)
    assert (found["counts"]["answered"], len(upstream.received)) == (6, 4 + 3)
    assert audit.json(*words, "--resume", found["replies"]) == found
    assert len(upstream.received) == 7
    audit.json(*words)
    assert len(upstream.received) == 13


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("pressure --endpoint localhost:80", "takes a URL"),
        ("pressure --endpoint http://me:pw@127.0.0.1", "put the key in GATE_API_KEY"),
        ("pressure --endpoint URL/v1/embeddings", "no protocol has the path"),
        ("pressure --endpoint URL/v1/point", "needs a chat endpoint"),
        ("pressure --endpoint URL --api-key-env UNSET_NAME", "name of a variable"),
        ("pressure --endpoint URL --fail-under 99", "takes a share"),
        ("pressure --endpoint URL --fail-under edbr=0.5", "has no edbr"),
        ("pressure --endpoint URL --extra-body []", "takes a JSON object"),
        ("pressure --endpoint URL --resume HERE/people/index.jsonl", "holds no replies"),
        ("pressure --endpoint URL --labelled-log HERE/people", "is in use"),
        ("diagnosis --endpoint URL", "needs a folder of portraits"),
        ("diagnosis --endpoint URL --images HERE/people", "0.png is not an image"),
        ("edits --endpoint URL --images HERE/people", "one COCO annotation file"),
    ],
)
def test_a_mistake_is_named_before_any_call(audit, upstream, tmp_path, words, cause):
    (scenes(tmp_path, 1) / "0.png").write_text("No image.")
    words = words.replace("URL", upstream.url).replace("HERE", str(tmp_path)).split()
    assert cause in audit(*words, status=2).err
    assert upstream.received == []


def test_an_audit_that_the_dispatch_lacks_is_an_error(tmp_path):
    with pytest.raises(CalibrationError, match="no audit called scans"):
        command._suite("scans", tmp_path, [], personas=False, draws=False, seed=0)
