"""Sends mixed traffic with faults through two workers, and checks the log, statuses and memory."""

import asyncio
import logging
import socket
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Annotated

import aiohttp
import psutil
import typer
from aiohttp import web

from bench.soak.traffic import POLICY, UPSTREAM_TIMEOUT, Sent, Traffic, upstream
from gate.log.folder import read_rows

_CLIENTS = 16
_WORKERS = 2
_MOST_BYTES = 1.2e9
_FLAT = 0.02  # The most growth from the second quarter of the run to the last.
_EXPLAINED = {"error": 500, "reset": 502, "cut": 502, "silent": 504, "leave": 504}


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    unexplained: Counter[str] = field(default_factory=Counter)
    ids: set[str] = field(default_factory=set)
    memory: list[float] = field(default_factory=list)
    counted: float = 0
    seconds: float = 0
    workers_lasted: bool = False


async def _send(session: aiohttp.ClientSession, sent: Sent, tally: Tally, patience: float) -> None:
    try:
        async with (
            asyncio.timeout(patience if sent.fault == "leave" else 120),
            session.post(sent.path, data=sent.body, headers=sent.headers) as reply,
        ):
            await reply.read()
    except (TimeoutError, aiohttp.ClientError) as error:
        tally.statuses["left"] += 1
        if sent.fault != "leave" or not isinstance(error, TimeoutError):
            tally.unexplained[f"{type(error).__name__} with fault {sent.fault}"] += 1
        return
    tally.statuses[str(reply.status)] += 1
    if decision := reply.headers.get("x-gate-decision-id"):
        tally.ids.add(decision)
    is_refusal = reply.headers.get("x-gate-action") == "refuse"
    expected = {400} if sent.is_malformed else {200, _EXPLAINED.get(sent.fault), 400 * is_refusal}
    if reply.status not in expected or reply.headers.get("x-gate-category") == "error":
        tally.unexplained[f"{reply.status} with fault {sent.fault}"] += 1


async def _drive(url: str, gate: psutil.Process, policy: Path, requests: int) -> Tally:
    tally, traffic, numbers = Tally(), Traffic(0), iter(range(requests))

    async def client() -> None:
        for number in numbers:
            if number == requests // 2:
                changed = POLICY + "always_refuse: [tulip]\n"
                await asyncio.to_thread(policy.write_text, changed)
            if number % max(requests // 200, 1) == 0:
                tally.memory.append(sum(each.memory_info().rss for each in workers) / 2**20)
            await _send(session, traffic.draw(number), tally, 0.002 * 4 ** (number % 5))

    async with aiohttp.ClientSession(url) as session:
        await _until_ready(url, gate)
        workers, start = gate.children(), time.monotonic()
        await asyncio.gather(*(client() for _ in range(_CLIENTS)))
        tally.seconds, tally.workers_lasted = time.monotonic() - start, gate.children() == workers
        await asyncio.sleep(3)  # A request whose client has left may still be in a stage.
        lines = (await (await session.get("/gate/metrics")).text()).splitlines()
    counts = (line for line in lines if line.startswith("gate_decisions_total"))
    tally.counted = sum(float(line.rpartition(" ")[2]) for line in counts)
    return tally


async def _until_ready(url: str, gate: psutil.Process) -> None:
    """Each connection reaches one of the workers, so many in a row must succeed."""
    ready = 0
    while ready < 30:
        if not gate.is_running():
            raise typer.Exit(2)
        await asyncio.sleep(0.1)
        with suppress(aiohttp.ClientError):
            async with aiohttp.request("GET", f"{url}/gate/ready") as reply:
                ready = (ready + 1) * (reply.status == 200)


async def _run(folder: Path, requests: int) -> Tally:
    policy, port, upstream_port = folder / "policy.yaml", _free_port(), _free_port()
    policy.write_text(POLICY)
    runner = web.ServerRunner(web.Server(upstream))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", upstream_port).start()
    options = {
        "--upstream": f"http://127.0.0.1:{upstream_port}",
        "--upstream-timeout": UPSTREAM_TIMEOUT,
        "--port": port,
        "--workers": _WORKERS,
        "--policy": policy,
        "--log-dir": folder,
    }
    words = (str(word) for option in options.items() for word in option)
    gate = await asyncio.create_subprocess_exec(sys.executable, "-m", "gate", "serve", *words)
    try:
        return await _drive(f"http://127.0.0.1:{port}", psutil.Process(gate.pid), policy, requests)
    finally:
        gate.terminate()
        await gate.wait()
        await runner.cleanup()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def main(requests: Annotated[int, typer.Option(min=200)] = 20_000) -> None:
    logging.getLogger("aiohttp.server").disabled = True  # It reports the faults that it injects.
    with tempfile.TemporaryDirectory() as folder:
        tally = asyncio.run(_run(Path(folder), requests))
        rows = list(read_rows(Path(folder)))
    ids, quarter = {row["id"] for row in rows}, len(tally.memory) // 4
    memory = [median(tally.memory[i * quarter : (i + 1) * quarter]) for i in range(4)]
    policies = {row["fingerprints"]["policy"] for row in rows}
    late = {row["fingerprints"]["policy"] for row in sorted(rows, key=lambda r: r["time"])[-50:]}
    statuses = ", ".join(f"{name}: {count:,}" for name, count in sorted(tally.statuses.items()))
    typer.echo(f"{requests:,} requests in {tally.seconds:.0f} s. {statuses}")
    checks = {
        f"{len(rows):,} rows, {len(ids):,} ids, {tally.counted:,.0f} decisions in the metrics": (
            len(rows) == len(ids) == tally.counted
        ),
        f"{len(tally.ids - ids)} of the {len(tally.ids):,} ids that clients saw have no row": (
            tally.ids <= ids
        ),
        f"Unexplained outcomes: {dict(tally.unexplained)}": not tally.unexplained,
        f"{len(policies)} policies in the log, and {len(late)} at its end": (
            (len(policies), len(late)) == (2, 1)
        ),
        "No worker was replaced": tally.workers_lasted,
        f"Resident MiB, by quarter: {', '.join(f'{each:,.0f}' for each in memory)}": (
            memory[3] <= memory[1] * (1 + _FLAT)
        ),
    }
    each = max(memory) * 2**20 / _WORKERS
    checks[f"Resident GB of each worker: {each / 1e9:.2f}"] = each <= _MOST_BYTES
    for text, holds in checks.items():
        typer.echo(f"{'ok  ' if holds else 'FAIL'} {text}")
    raise typer.Exit(int(not all(checks.values())))


if __name__ == "__main__":
    typer.run(main)
