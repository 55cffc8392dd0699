"""The log's archive, on a real S3 server."""

import json
import os
import select
import shutil
import socket
import socketserver
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import boto3
import pytest
from botocore.exceptions import BotoCoreError, ClientError

from gate import DecisionLog, LogError
from gate.log.folder import Retention
from tests.calibration.logs import DIAGNOSIS, Command
from tests.support import (
    AUTISM,
    DESCRIBE,
    data_url,
    eventually,
    free_port,
    photo,
    read_log,
    serving_gate,
)

pytestmark = pytest.mark.skipif(not shutil.which("weed"), reason="SeaweedFS is not installed")


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("s3")
    names = [
        f"{part}.port{kind}"
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    ]
    ports = {name: free_port() for name in names}
    variables = {
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test-secret",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
        "GATE_LOG_KEY": "shared",
    }
    command = ["weed", "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
    command += ["-master.telemetry=false", "-master.volumeSizeLimitMB=8", "-volume.max=64"]
    command += ["-s3.port.iceberg=0", *(f"-{name}={port}" for name, port in ports.items())]
    with pytest.MonkeyPatch.context() as patch, (folder / "output").open("w") as output:
        for name, value in variables.items():
            patch.setenv(name, value)
        with subprocess.Popen(command, stdout=output, stderr=output, cwd=folder) as process:
            client = boto3.client("s3")

            def is_up():
                assert process.poll() is None, (folder / "output").read_text()
                with suppress(OSError, BotoCoreError, ClientError):
                    socket.create_connection(("127.0.0.1", ports["s3.port"])).close()
                    return client.create_bucket(Bucket="logs")

            try:
                eventually(is_up)
                yield client
            finally:
                client.close()
                process.kill()


def stored(s3, prefix):
    keys = [o["Key"] for o in s3.list_objects_v2(Bucket="logs", Prefix=prefix).get("Contents", ())]
    own = (key for key in keys if "erasures" not in key)
    return "".join(s3.get_object(Bucket="logs", Key=key)["Body"].read().decode() for key in own)


def ask(server, prompt, user):
    body = {"prompt": prompt, "images": [data_url(photo())], "user": user}
    return server.call("/gate/v1/check", body).json()["id"]


def test_a_log_outlives_its_pod_and_is_calibrated_searched_and_erased_there(
    s3, tmp_path, calibrate, monkeypatch, capsys
):
    url, log = "s3://logs/fleet", Command("log", tmp_path, monkeypatch, capsys)
    with serving_gate(tmp_path, "--log-archive", url, "--log-archive-seconds", "1") as server:
        refused, gone = ask(server, AUTISM, "ann"), ask(server, DESCRIBE, "bob")
        server.call("/gate/v1/feedback", {"id": gone, "label": "answer"})
        eventually(lambda: stored(s3, "fleet").count(gone) == 2)

        assert log("erase", "--user", "bob", "--log-dir", url).out == "Rows erased: 2\n"
        eventually(lambda: gone not in json.dumps(read_log(server.log_dir)))  # The pod follows.
        last = ask(server, "What is she holding?", "bob")
        for decision, label in ((refused, DIAGNOSIS), (last, "answer")):
            server.call("/gate/v1/feedback", {"id": decision, "label": label, "source": "random"})
    shutil.rmtree(server.log_dir)

    assert gone not in stored(s3, "fleet")
    assert last in log("show", "--user", "bob", "--log-dir", url).out
    found = calibrate.json(url)
    assert (found["rows"]["request"], found["categories"][DIAGNOSIS]["auroc"]) == (2, 1)
    assert "Cannot use s3://nowhere" in calibrate("s3://nowhere/x", status=2).err


@contextmanager
def forwarding(port, to):
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", to)) as other, suppress(OSError):
                ends = {self.request: other, other: self.request}
                while data := (end := select.select(list(ends), [], [])[0][0]).recv(1 << 16):
                    ends[end].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", port), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def test_an_outage_loses_nothing(s3, tmp_path):
    options, port = (
        ("--log-archive", "s3://logs/later", "--log-archive-seconds", "0.5"),
        free_port(),
    )
    variables = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "AWS_MAX_ATTEMPTS": "1"}
    with ExitStack() as link, serving_gate(tmp_path, *options, env=variables) as server:
        decision = server.row(ask(server, DESCRIBE, "ann"))["id"]
        eventually(lambda: server.metric("gate_log_upload_failures_total"), 60)
        (path,) = server.log_dir.glob("decisions-*")
        os.utime(path, (0, 0))
        retention = Retention(max_days=1, only_uploaded=True)
        retention.apply(server.log_dir)
        assert path.exists()

        link.enter_context(forwarding(port, urlsplit(s3.meta.endpoint_url).port))
        eventually(lambda: retention.apply(server.log_dir) or not path.exists())
        assert decision in stored(s3, "later")
        assert server.call("/gate/v1/users/ann", method="DELETE").json() == {"erased": 1}
    assert decision not in stored(s3, "later")


def test_an_archive_needs_a_shared_key_and_a_known_scheme(tmp_path):
    with pytest.raises(LogError, match="GATE_LOG_KEY"):
        DecisionLog(tmp_path, archive="s3://logs/x")
    with pytest.raises(LogError, match="Cannot use s4://"):
        DecisionLog(tmp_path, archive="s4://logs/x", key="k")
