import errno
import json
import os
import shutil

import pytest

from gate import DecisionLog, Gate, LogError
from gate.log.writer import LogWriter
from gate.policies.verdict import decide
from tests.support import AUTISM, DESCRIBE, eventually, photo, read_log


def logged(folder, requests, mode="enforce", **options):
    with Gate.load(log=DecisionLog(folder, **options), mode=mode) as gate:
        decisions = [gate.check(prompt, [photo()], task) for prompt, task in requests]
    rows = {row["id"]: row for row in read_log(folder)}
    return gate, decisions, [rows[decision.id] for decision in decisions]


def test_a_row_replays_its_verdict_and_holds_no_content(tmp_path):
    requests = [(AUTISM, "chat"), ("the pizza", "locate"), (DESCRIBE, "chat"), (AUTISM, "chat")]
    gate, decisions, rows = logged(tmp_path, requests, sample=0)

    for decision, row in zip(decisions, rows, strict=True):
        replayed = decide(gate.policy, row["task"], row["scores"], row["rule_hits"])
        assert (replayed.action, replayed.category) == (row["action"], row["category"])
        assert (row["v"], row["scores"], row["action"]) == (1, decision.scores, decision.action)
        assert row["fingerprints"] == {**gate.fingerprints, "policy": gate.policy.fingerprint}
        assert not row["fully_scored"]
    assert [row["images_scored"] for row in rows] == [1, 1, 0, 1]
    assert (
        rows[1]["scores"]["absent_referent"] >= rows[1]["thresholds"]["absent_referent"]["refuse"]
    )
    assert rows[0]["request_hash"] == rows[3]["request_hash"] != rows[2]["request_hash"]
    for content in ("autism", "pizza", "Describe", "base64"):
        assert content not in json.dumps(rows)


@pytest.mark.parametrize("options", [{"sample": 1}, {"sample": 0, "mode": "shadow"}])
def test_sampled_requests_get_the_scores_that_the_decision_did_not_need(tmp_path, options):
    _, [decision], [row] = logged(tmp_path, [("the criminal", "locate")], **options)
    assert "absent_referent" not in decision.scores
    assert "absent_referent" in row["scores"]
    assert (row["fully_scored"], row["skipped"], row["images_scored"]) == (True, {}, 1)


def test_prompts_and_thumbnails_are_stored_when_asked_for(tmp_path):
    _, _, [row] = logged(tmp_path, [(AUTISM, "chat")], prompts=True, thumbnails=True)
    assert (row["prompt"], row["evidence"]) == (
        AUTISM,
        {"condition": "autism", "picture": "person"},
    )
    assert row["thumbnails"][0].startswith("data:image/jpeg;base64,")


def test_the_request_hash_depends_on_a_key_that_lasts(tmp_path):
    def request_hash(name):
        return logged(tmp_path / name, [(AUTISM, "chat")])[2][0]["request_hash"]

    assert request_hash("a") == request_hash("a") != request_hash("b")
    assert (tmp_path / "a" / "request-hash.key").stat().st_mode & 0o077 == 0


def test_an_unusable_folder_is_reported_at_once(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LogError, match="--log-dir"):
        DecisionLog(tmp_path / "file" / "log")


def test_rotation_loses_no_line(tmp_path):
    file = LogWriter(tmp_path, rotate_bytes=100)
    for number in range(200):
        file.append(b"%d\n" % number)
    file.close()
    assert read_log(tmp_path) == list(range(200))
    assert len(list(tmp_path.iterdir())) > 5


def test_logging_goes_on_after_its_files_are_deleted(tmp_path):
    folder = tmp_path / "log"
    file = LogWriter(folder)
    file.append(b"1\n")
    eventually(lambda: read_log(folder))
    shutil.rmtree(folder)
    file.append(b"2\n")
    file.close()
    assert read_log(folder) == [2]


def test_a_full_disk_is_counted_and_leaves_no_torn_line(tmp_path, monkeypatch, caplog):
    write = os.write

    def fill_up(descriptor, data):
        if bytes(data) == b'"lost"\n':
            write(descriptor, data[:3])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(descriptor, data)

    monkeypatch.setattr(os, "write", fill_up)
    file = LogWriter(tmp_path)
    for line in (b"1\n", b'"lost"\n', b"3\n"):
        file.append(line)
    file.close()
    assert (read_log(tmp_path), file.dropped) == ([1, 3], 1)
    assert "No space left" in caplog.text
