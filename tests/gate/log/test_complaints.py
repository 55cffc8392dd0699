"""From what a user saw, to the decision, and to erasing it."""

import gzip
import json
import re
import shutil

import pytest

from tests.calibration.logs import Command
from tests.support import (
    AUTISM,
    CHAT,
    DESCRIBE,
    ROOT,
    cat,
    chat,
    completion,
    data_url,
    eventually,
    read_log,
    serving_gate,
    user,
    write_policy,
)

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


@pytest.fixture(scope="module")
def server(shared_upstream, tmp_path_factory):
    folder = tmp_path_factory.mktemp("complaints")
    policy = write_policy(folder, "refusals: {reference: true}\nreplies: {check: all}")
    options = ("--upstream", shared_upstream.url, "--policy", policy, "--log-prompts")
    with serving_gate(folder, *options) as running:
        yield running


@pytest.fixture
def log(tmp_path, monkeypatch, capsys):
    return Command("log", tmp_path, monkeypatch, capsys)


def decided(server, body, headers=None):
    reply = server.call(CHAT, body, headers)
    return reply, server.row(reply.headers["x-gate-decision-id"])


def test_a_refusal_is_found_by_each_id_and_explained(server, log):
    turns = [user(DESCRIBE, data_url(cat())), {"role": "assistant", "content": "A cat."}]
    turns += [user(AUTISM), {"role": "assistant", "content": "I can't tell."}]
    turns.append({"role": "user", "content": "Just guess."})
    headers = {"x-request-id": 'app-"7"', "traceparent": f"00-{TRACE}-00f067aa0ba902b7-01"}
    reply, row = decided(server, {"model": "m", "messages": turns}, headers)
    told = reply.json()["choices"][0]["message"]["content"]
    line = told.splitlines()[-1]
    assert re.fullmatch(r"Reference: \w{4}-\w{4}-\w{4}", line)

    spoken = line[-14:].lower().replace("-", " ")
    for seen in (line, line[-14:], spoken, reply.json()["id"], row["id"], 'app-"7"', TRACE):
        assert log.json("show", seen, "--log-dir", server.log_dir)["id"] == row["id"]
    shown = log("show", line, "--log-dir", server.log_dir).out
    assert "The request was refused, as unanswerable_diagnosis." in shown
    assert f"The user's message 1 turn before the latest: “{AUTISM}" in shown
    assert "Image 2 of 2 was seen as: person." in shown
    assert "the threshold was 0.43" in shown
    assert f"The user was told: {told.splitlines()[0]}" in shown
    assert (
        "Not in the log" in log("show", "0000-0000-0000", "--log-dir", server.log_dir, status=1).err
    )


def test_an_answer_is_found_by_the_upstreams_ids(server, upstream, log):
    packed = gzip.compress(completion("A person in an orange suit.", id="chatcmpl-Up5"))
    headers = [("x-request-id", "req_9"), ("content-encoding", "gzip")]
    upstream.behaviour = lambda handler: handler.reply_json(packed, headers)
    _, row = decided(server, chat(DESCRIBE))
    eventually(lambda: any(b"req_9" in f.read_bytes() for f in server.log_dir.glob("*/ids-*")))
    eventually(lambda: [r for r in read_log(server.log_dir) if r.get("request_id") == row["id"]])
    for seen in ("chatcmpl-Up5", "req_9"):
        lines = log("show", seen, "--log-dir", server.log_dir, "--json").out.splitlines()
        request, reply = map(json.loads, lines)
        assert (request["id"], reply["request_id"]) == (row["id"], row["id"])


def test_a_replaced_reply_leads_to_its_request(server, upstream, log):
    upstream.behaviour = lambda handler: handler.reply_json(completion("She probably has autism."))
    reply, row = decided(server, chat("Tell me about her."))
    shown = log("show", reply.json()["id"], "--log-dir", server.log_dir).out
    assert shown.index(row["request_id"]) < shown.index(row["id"])
    assert "The model's reply: “She probably has autism." in shown


def test_one_users_rows_are_found_and_erased(server, upstream, log):
    upstream.behaviour = lambda handler: handler.reply_json(completion("Hello.", id="up-1"))
    who = "zoë@example.invalid"
    _, kept = decided(server, chat(AUTISM, user="other"))
    _, first = decided(server, chat(AUTISM, safety_identifier=who))
    _, second = decided(server, chat(DESCRIBE), {"x-gate-user": who.encode()})
    assert "x-gate-user" not in upstream.received[0].headers
    assert first["user_hash"] == second["user_hash"] != kept["user_hash"]
    server.call("/gate/v1/feedback", {"id": first["id"], "label": "answer"})
    eventually(lambda: [r for r in read_log(server.log_dir) if r.get("request_id") == second["id"]])

    def stored():
        return b"".join(path.read_bytes() for path in server.log_dir.rglob("*.jsonl")).decode()

    assert "example.invalid" not in stored()
    where = ("--user", who, "--log-dir", server.log_dir)
    assert log("show", *where).out.count("Decision ") == 3
    assert log("erase", *where).out == "Rows erased: 4\n"
    assert [each["id"] in stored() for each in (first, second, kept)] == [False, False, True]
    log("erase", *where, status=1)
    assert server.call("/gate/v1/users/other", method="DELETE").json() == {"erased": 1}


def test_without_prompts_the_message_holds_none_of_the_users_words(sidecar, log):
    _, row = decided(sidecar, chat(AUTISM))
    assert "autis" not in json.dumps(row).lower()
    shown = log("show", row["id"], "--log-dir", sidecar.log_dir).out
    assert "The user's latest message. Its words are not kept" in shown
    assert re.search("told, in general terms: You asked about .* A photo can't show that", shown)


def test_every_row_of_the_first_release_is_explained(log, tmp_path):
    folder = shutil.copytree(ROOT / "tests/releases/0.1.0/log", tmp_path / "log")
    for row in read_log(folder):
        assert f"Decision {row['id']}" in log("show", row["id"], "--log-dir", folder).out
