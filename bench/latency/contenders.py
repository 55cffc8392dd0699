"""Starts each contender on loopback, in a process of its own."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psutil
import yaml

DIRECT, NGINX, LITELLM, GATE, PYTORCH = "direct", "nginx", "LiteLLM", "gate", "plain PyTorch"
KEY = "k"

_ROOT = Path(__file__).parents[2]
_START_SECONDS = 600
# Beside the default policy, under prefixes: two that check every reply.
_CHECKING: dict[str, Any] = {
    name: {"replies": {"check": "all", "streams": name}} for name in ("live", "held")
}
_NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off; client_max_body_size 64m; client_body_buffer_size 16m;
    client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; uwsgi_temp_path d;
    scgi_temp_path e; keepalive_requests 1000000;
    upstream model {{ server 127.0.0.1:{upstream}; keepalive 32; }}
    server {{
        listen 127.0.0.1:{port};
        location / {{
            proxy_pass http://model; proxy_http_version 1.1; proxy_set_header Connection "";
            proxy_buffering off;
        }}
    }}
}}
"""


class MissingError(Exception):
    """A peer is not installed, or does not start."""


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process
    ready_seconds: float

    def resident_bytes(self) -> int:
        family = (self.process, *self.process.children(recursive=True))
        return sum(each.memory_info().rss for each in family)

    def cpu_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    async def settle(self) -> None:
        """Waits out its work in the background, which the next contender would otherwise share."""
        for _ in range(100):
            before = self.cpu_seconds()
            await asyncio.sleep(0.05)
            if self.cpu_seconds() - before < 0.015:
                return


@contextmanager
def _serving(
    command: Sequence[object], port: int, ready: str, folder: Path, env: Mapping[str, str] = {}
) -> Iterator[Server]:
    output, start = folder / f"{port}.out", time.perf_counter()
    environment = {**os.environ, "PYTHONPATH": str(_ROOT), **env}
    with output.open("wb") as file:
        words = [str(word) for word in command]
        process = subprocess.Popen(words, stdout=file, stderr=file, env=environment, cwd=folder)  # noqa: S603
    try:
        while not _answers(port, ready):
            if process.poll() is not None or time.perf_counter() - start > _START_SECONDS:
                said = output.read_text(errors="replace").strip().splitlines() or ["no output"]
                raise MissingError(f"it did not start: {said[-1][:200]}")
            time.sleep(0.02)
        yield Server(port, psutil.Process(process.pid), time.perf_counter() - start)
    finally:
        process.terminate()
        process.wait()


def _answers(port: int, path: str) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    with suppress(OSError):
        connection.request("GET", path)
        return connection.getresponse().status == 200
    return False


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@contextmanager
def direct(folder: Path) -> Iterator[Server]:
    command = (sys.executable, "-m", "bench.latency.upstream", port := _free_port())
    with _serving(command, port, "/", folder) as server:
        yield server


@contextmanager
def nginx(folder: Path, upstream: Server) -> Iterator[Server]:
    if not (program := shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        raise MissingError("nginx is not on PATH")
    port, config = _free_port(), folder / "nginx.conf"
    config.write_text(_NGINX.format(port=port, upstream=upstream.port))
    with _serving(
        (program, "-p", folder, "-c", config, "-e", "stderr"), port, "/", folder
    ) as server:
        yield server


@contextmanager
def litellm(folder: Path, upstream: Server) -> Iterator[Server]:
    if not (program := _ROOT / ".venv" / "litellm" / "bin" / "litellm").exists():
        raise MissingError("`make .venv/.litellm` installs it")
    base = f"http://127.0.0.1:{upstream.port}/v1"
    model = {"model": "openai/m", "api_base": base, "api_key": KEY}
    config = {
        "model_list": [{"model_name": "m", "litellm_params": model}],
        "general_settings": {"master_key": KEY},
    }
    (folder / "litellm.yaml").write_text(yaml.safe_dump(config))
    port = _free_port()
    command = (program, "--config", "litellm.yaml", "--host", "127.0.0.1", "--port", port)
    env = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_LOG": "ERROR", "PYTHONPATH": ""}
    with _serving(command, port, "/health/liveliness", folder, env) as server:
        yield server


@contextmanager
def gate(folder: Path, upstream: Server, device: str, backend: str) -> Iterator[Server]:
    port = _free_port()
    tenants = {name: {"prefix": f"/{name}", "policy": f"{name}.yaml"} for name in _CHECKING}
    for name, content in (_CHECKING | {"gate": {"tenants": tenants}}).items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(content))
    options = (
        "--upstream",
        f"http://127.0.0.1:{upstream.port}",
        "--port",
        port,
        "--policy",
        "gate.yaml",
    )
    command = (sys.executable, "-m", "gate", "serve", *options)
    env = {"GATE_DEVICE": device, "GATE_BACKEND": backend}
    with _serving(command, port, "/gate/ready", folder, env) as server:
        yield server


@contextmanager
def pytorch(folder: Path, device: str) -> Iterator[Server]:
    command = (sys.executable, "-m", "bench.latency.reference", port := _free_port(), device)
    with _serving(command, port, "/gate/ready", folder) as server:
        yield server
