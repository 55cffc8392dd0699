"""Reloads, signals, the log's upkeep and the admin routes, on a running gate."""

import asyncio
import os
import resource
import shutil
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from fastapi import HTTPException, Request

from gate import DecisionLog, LogError
from gate.log.folder import Retention, read_rows
from gate.log.writer import LogWriter
from gate.server.admin import authorize
from gate.server.settings import Settings
from tests.support import (
    AUTISM,
    CHAT,
    DESCRIBE,
    GATE,
    ROOT,
    chat,
    data_url,
    eventually,
    photo,
    run,
    serving_gate,
    write_policy,
)

CHECK = "/gate/v1/check"
TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"


def ids(folder):
    return {row["id"] for row in read_rows(folder)}


def test_a_changed_policy_is_reloaded_and_a_broken_one_is_not(tmp_path, upstream):
    base = write_policy(tmp_path, "always_refuse: [apple]", "base.yaml")
    policy = write_policy(tmp_path, "extends: base.yaml")
    statuses = set()

    def refuses(word):
        reply = server.call(CHAT, chat(f"Describe the {word}."))
        statuses.add(reply.status)
        return reply.headers["x-gate-action"] == "refuse"

    with serving_gate(tmp_path, "--upstream", upstream.url, "--policy", policy) as server:
        first = server.call("/gate/ready").json()["fingerprints"]["policy"]
        write_policy(tmp_path, "always_refuse: [pear]", "draft").replace(base)
        eventually(lambda: refuses("pear"))
        assert not refuses("apple")
        assert server.call("/gate/ready").json()["fingerprints"]["policy"] != first

        for broken, cause in (
            ("extends: base.yaml\non_eror: allow", "line 2"),
            ("route: {upstream: 'http://a.invalid', api_key_env: NOT_SET}", "NOT_SET"),
            ("heads: {edit: later.safetensors}\nalways_refuse: [plum]", "later.safetensors"),
        ):
            policy.write_text(broken)
            eventually(lambda cause=cause: cause in server.output.read_text())
            assert refuses("pear")
            assert server.metric("gate_policy_broken") == 1

        shutil.copy(
            ROOT / "classifiers" / "weights" / "edit.safetensors", tmp_path / "later.safetensors"
        )
        eventually(lambda: refuses("plum"))
        eventually(lambda: server.metric("gate_policy_broken") == 0)
    assert statuses == {200}


def test_sigterm_lets_a_request_finish_and_flushes_the_log(tmp_path, upstream):
    stopped = threading.Event()
    upstream.behaviour = lambda handler: stopped.wait(60) and handler.reply(b"late")
    arguments = ("--upstream", upstream.url, "--log-sample", "1")
    with serving_gate(tmp_path, *arguments) as server, ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(server.call, CHAT, chat("What colour is the cat?"))
        eventually(lambda: upstream.received)
        server.process.terminate()
        eventually(lambda: "Shutting down" in server.output.read_text())
        stopped.set()
        assert waiting.result().body == b"late"
        server.process.wait(60)
    assert ids(server.log_dir) == {waiting.result().headers["x-gate-decision-id"]}


def test_a_full_disk_is_counted_and_after_sigkill_the_log_opens(tmp_path):
    with serving_gate(tmp_path) as server:

        def decide():
            return server.call(CHECK, {"prompt": AUTISM, "task": "detect"}).json()["id"]

        unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (8000, unlimited[1]))
        made = {decide() for _ in range(30)}
        eventually(
            lambda: len(ids(server.log_dir)) + server.metric("gate_log_rows_dropped_total") == 30
        )
        kept = ids(server.log_dir)
        assert set() < kept < made
        assert "not reaching the log" in server.output.read_text()

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
        kept.add(server.row(decide())["id"])
        server.process.send_signal(signal.SIGKILL)
    [file] = server.log_dir.glob("*.jsonl")
    with file.open("ab") as torn:
        torn.write(b'{"v":1,"id":"a')
    assert ids(server.log_dir) == kept


def test_traceparent_is_passed_on_and_logged_if_it_is_one(sidecar, upstream):
    for sent, logged in ((TRACE, TRACE), ("my password", None)):
        reply = sidecar.call(CHAT, chat(DESCRIBE), {"traceparent": sent})
        assert upstream.received[-1].headers["traceparent"] == sent
        assert sidecar.row(reply.headers["x-gate-decision-id"]).get("traceparent") == logged


def test_a_decision_and_its_replys_row_are_erased_while_the_gate_runs(sidecar):
    def decide(**more):
        body = {"prompt": DESCRIBE, "images": [data_url(photo())], **more}
        return sidecar.row(sidecar.call(CHECK, body).json()["id"])

    reply, second, kept = decide(reply="A cat."), decide(), decide()
    path = f"/gate/v1/decisions/{reply['request_id']}"
    sidecar.row(reply["request_id"])
    assert sidecar.call(path, headers={"Host": "rebound.invalid"}, method="DELETE").status == 403
    assert sidecar.call(path, method="DELETE").json() == {"erased": 2}
    assert sidecar.call(path, method="DELETE").status == 404

    erase = (*GATE, "log", "erase", "--log-dir", sidecar.log_dir)
    result = run(*erase, "-", input=f"\ufeff{second['id'].upper()}\r\n{reply['id']}\r\n")
    assert (result.returncode, result.stdout) == (1, "Rows erased: 1\n")
    assert reply["id"] in result.stderr
    assert run(*erase, "*").returncode == 2

    later, left = decide(), ids(sidecar.log_dir)
    assert {kept["id"], later["id"]} <= left
    assert left.isdisjoint({reply["id"], reply["request_id"], second["id"]})


@pytest.mark.parametrize(
    ("settings", "sent", "status"),
    [
        ({"host": "0.0.0.0"}, None, 403),  # noqa: S104
        ({"admin_token": "right"}, None, 401),
        ({"admin_token": "right"}, "wröng", 401),
        ({"host": "0.0.0.0", "admin_token": "right"}, "right", None),  # noqa: S104
        ({}, None, None),
    ],
)
def test_admin_routes_need_a_token_away_from_loopback(settings, sent, status):
    headers = [(b"host", b"localhost:8080"), (b"authorization", f"Bearer {sent}".encode())]
    services = SimpleNamespace(settings=Settings(**settings))
    scope = {"type": "http", "path": "/", "headers": headers, "state": {"services": services}}
    try:
        found = asyncio.run(authorize(Request(scope)))
    except HTTPException as error:
        found = error.status_code
    assert found == status


def test_retention_deletes_the_old_and_then_the_oldest(tmp_path):
    files = [tmp_path / f"decisions-{days}.jsonl" for days in (0, 1, 2, 40)]
    for file in (*files, tmp_path / "notes.jsonl"):
        file.write_bytes(b"x" * 100)
        age = 86400 * int(file.stem.partition("-")[2] or 99)
        os.utime(file, (time.time() - age,) * 2)
    DecisionLog(tmp_path, max_days=30).close()
    assert [file.exists() for file in files] == [True, True, True, False]
    DecisionLog(tmp_path, max_bytes=250).close()
    assert [file.exists() for file in files] == [True, True, False, False]
    assert (tmp_path / "notes.jsonl").exists()


def test_a_busy_log_stays_near_its_size(tmp_path):
    file = LogWriter(tmp_path, retention=Retention(max_bytes=3200))
    for number in range(500):
        file.append(b'{"id": %d, "pad": "%s"}\n' % (number, b"x" * 70))
    file.close()
    assert 2900 < sum(path.stat().st_size for path in tmp_path.iterdir()) < 3200 + 300
    assert 499 in ids(tmp_path)


def test_damage_before_the_last_line_is_reported(tmp_path):
    (tmp_path / "decisions-a.jsonl").write_bytes(b'{"id": 1}\n{"id\n{"id": 2}\n')
    with pytest.raises(LogError, match="line 2"):
        ids(tmp_path)
